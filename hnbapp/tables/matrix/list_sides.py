"""The opening rows of a list of games, and the two columns that name its sides."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations
from statistics import fmean

from hnbapp.errors import InputError
from hnbapp.tables.matrix import words as known
from hnbapp.tables.matrix.list_layout import ListLayout, Names
from hnbapp.tables.matrix.words import Words, name_key, words
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.grid import Grid
from hnbapp.tables.reading.layout import Layout, Reading, propose_layout
from hnbapp.tables.reading.question import Question
from hnbapp.tables.reading.reader import distinct_names
from hnbapp.tables.reading.text import Record

MOST_ANSWERS = 8
_MOST_COLUMNS_OF_NAMES = 40
# A square may have two rows of priors under it.
_SPARE_ROWS = 2


@dataclass(frozen=True, eq=False)
class Sample:
    """The opening rows, from which a list's layout is proposed."""

    head: list[Record]
    extent: Layout
    """Which row is the header, and which rows are data."""

    @cached_property
    def titles(self) -> Names:
        return tuple(distinct_names(self.extent.names or [""] * self.extent.width, []))

    @cached_property
    def rows(self) -> list[list[str]]:
        extent, header = self.extent, dict(self.head).get(self.extent.header_row or 0)
        data = (cells for line, cells in self.head if extent.first_row <= line <= (extent.last_row or line))
        return [(cells + [""] * extent.width)[: extent.width] for cells in data if cells != header]

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        return {title: [row[place].strip() for row in self.rows] for place, title in enumerate(self.titles)}

    @cached_property
    def keys(self) -> dict[str, list[str]]:
        return {title: list(map(name_key, cells)) for title, cells in self.columns.items()}

    def words(self, title: str) -> Words:
        return words(self.extent.names[self.titles.index(title)] if self.extent.names else "")

    def find(self, name: str) -> str:
        """The title of the column with this name, or else with this number, counting from 1."""
        alike = [title for title in self.titles if loosely(title) == loosely(name)]
        if name in self.titles or len(alike) == 1:
            return name if name in self.titles else alike[0]
        if re.fullmatch(r"\d{1,6}", name) and 1 <= int(name) <= len(self.titles):
            return self.titles[int(name) - 1]
        raise InputError(f"There is no column {quoted(name)}. Name one of {listed(list(self.titles), 12)}.")


def take_sample(head: list[Record], grid: Grid, reading: Reading, given: ListLayout) -> Sample:
    """A table's header is judged column by column. Here the top row is a game if its names recur."""

    def with_header(header: bool | None) -> Sample:
        return Sample(head, propose_layout(grid.head, grid.tail, replace(reading, header=header)))

    sample = with_header(reading.header)
    if reading.header is not None or reading.header_row:
        return sample
    bare = with_header(False) if sample.extent.names else sample
    pairs = _possible_sides(bare, replace(given, ignore=()))
    if not pairs or bare.extent.first_row > (sample.extent.header_row or bare.extent.first_row):
        return sample
    top, *below = zip(*(bare.keys[title] for title in pairs[0]), strict=True)
    if any(key in top for names in below if names != top for key in names) or set(below) <= {top}:
        return bare
    return sample if sample.extent.names else with_header(True)


def propose_sides(sample: Sample, given: ListLayout) -> Names:
    """The titles of the two sides, or none if no two columns can be the sides."""
    if given.sides:
        return tuple(map(sample.find, given.sides))
    pairs = _possible_sides(sample, given)
    # Pairs that name as many competitors are the same sides again: by number, or as winner and loser.
    if len({len({*sample.keys[first], *sample.keys[second]} - {""}) for first, second in pairs}) > 1:
        answers = [given.answer(" and ".join(pair), sides=pair) for pair in pairs[:MOST_ANSWERS]]
        raise Question("Which two columns name the sides of each game?", answers)
    return pairs[0] if pairs else ()


def side_words(first: Words, second: Words) -> tuple[Words, Words] | None:
    """The two lists by which these titles differ: those of "home" and "away", for "home team" and so on."""
    ours, theirs = first - second - known.FILLER, second - first - known.FILLER
    for kind in known.SIDES:
        is_first = bool(ours) or (kind is known.TEAM_AND_OPPONENT and bool(first & known.COMPETITOR))
        if is_first and theirs and ours <= kind[0] and theirs <= kind[1]:
            return kind
    return None


def _possible_sides(sample: Sample, given: ListLayout) -> list[Names]:
    """Pairs of columns that hold the same names, but not in the same row. Plain titles settle it."""
    keys = {title: cells for title, cells in sample.keys.items() if title not in given.ignore}
    named = [title for title in keys if _holds(keys[title], r".*[^\W\d_].*")][:_MOST_COLUMNS_OF_NAMES]
    numbered = [title for title in keys if _holds(keys[title], r"\d+")][:_MOST_COLUMNS_OF_NAMES]

    def kind(pair: Names) -> tuple[Words, Words] | None:
        return side_words(*map(sample.words, pair))

    def is_plain(pair: Names) -> bool:
        return bool(kind(pair)) and sample.words(pair[0]) & sample.words(pair[1]) <= known.FILLER

    def share_equal(pair: Names) -> float:
        return fmean(bool(a) and a == b for a, b in zip(keys[pair[0]], keys[pair[1]], strict=True))

    def are_rivals(pair: Names) -> bool:
        ours, theirs = set(keys[pair[0]]) - {""}, set(keys[pair[1]]) - {""}
        is_full = all(2 * keys[title].count("") < len(sample.rows) for title in pair)
        return is_full and 3 * len(ours & theirs) >= len(ours | theirs) and share_equal(pair) <= 0.1

    def is_numbered(pair: Names) -> bool:
        """A square's columns hold whole numbers too, and its classes may be called A and B."""
        is_long = len(sample.rows) > len(keys) + _SPARE_ROWS
        if not sample.extent.names:
            return is_long and len(keys) == 2 and pair == sample.titles and are_rivals(pair)
        is_clear = is_long or kind(pair) is known.WINNER_AND_LOSER or pair == ("i", "j")
        return is_clear and is_plain(pair) and share_equal(pair) == 0

    found = [pair for pair in permutations(named, 2) if is_plain(pair) and share_equal(pair) <= 0.5]
    if not found:
        found = [
            pair[::-1] if kind(pair[::-1]) else pair for pair in combinations(named, 2) if are_rivals(pair)
        ]
        found += filter(is_numbered, permutations(numbered, 2))
    return sorted(found, key=lambda pair: (pair[0] in numbered, kind(pair) is known.WINNER_AND_LOSER))


def _holds(cells: list[str], pattern: str) -> bool:
    """Whether most of the cells that are filled match."""
    counts = Counter(filter(None, cells))
    return 2 * sum(count for cell, count in counts.items() if re.fullmatch(pattern, cell)) > counts.total()
