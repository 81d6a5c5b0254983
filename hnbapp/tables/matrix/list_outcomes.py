"""The ways in which a list's columns could say who won, once its two sides are known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations

from hnbapp.tables.matrix import words as known
from hnbapp.tables.matrix.list_layout import ListLayout, Names
from hnbapp.tables.matrix.list_sides import Sample, side_words
from hnbapp.tables.matrix.words import Words, amount, says_draw, says_no_result, value_key, words

_MOST_CODES = 8


@dataclass(frozen=True)
class Sides:
    sample: Sample
    titles: Names
    in_order: bool
    """Where "away" stands before "home", a bare 2-1 could be either way round."""

    @cached_property
    def kind(self) -> tuple[Words, Words] | None:
        return side_words(*map(self.sample.words, self.titles))

    def split(self, found: Words) -> tuple[int | None, Words]:
        """The side that these words point to, 0 or 1, and the other words that mean something."""
        first, second = map(self.sample.words, self.titles)
        filler = known.FILLER | (first & second)
        marks = [first - filler, second - filler]
        if self.kind:
            marks = [marks[0] | self.kind[0], marks[1] | self.kind[1]]
        if self.in_order and self.kind is not known.WINNER_AND_LOSER:
            marks = [marks[0] | {"1", "first"}, marks[1] | {"2", "second"}]
        pointed = [side for side in (0, 1) if found & marks[side]]
        if len(pointed) == 1:
            return pointed[0], found - marks[pointed[0]] - filler
        return None, (found - filler) or (found & {"ft"})

    def column(self, title: str, given: ListLayout) -> "Column":
        side, rest = self.split(self.sample.words(title))
        place = self.sample.titles.index
        beside = [abs(place(title) - place(each)) == 1 for each in self.titles]
        return Column(title, self.sample.columns[title], side, rest, beside, title in given.outcome)


@dataclass(frozen=True)
class Column:
    title: str
    cells: list[str]
    side: int | None
    """The side that the title points to."""
    words: Words
    """The title's other words."""
    beside: list[bool]
    """For each side, whether its column is next to this one."""
    chosen: bool
    """The user named it as the outcome."""

    def says(self, meanings: Words) -> bool:
        """Whether the title has no other words than these. So "toss winner" does not say "winner"."""
        return bool(self.words) and self.words <= meanings

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.cells) if not says_no_result(cell)]

    @cached_property
    def amounts(self) -> set[float]:
        """Its numbers, or none if most of its values are words."""
        found = [value for cell in self.values if (value := amount(cell)) is not None]
        return set(found) if 2 * len(found) > len(self.values) else set()

    @property
    def counts(self) -> bool:
        """Whether its numbers could be counts. Draws give halves."""
        return bool(self.amounts) and all(each >= 0 and each % 0.5 == 0 for each in self.amounts)

    @property
    def may_be_dates(self) -> bool:
        """Whether its numbers could be a spreadsheet's dates, and its title does not say otherwise."""
        if self.chosen or self.words & (known.ABOUT_RESULTS | known.PERHAPS_COUNT | known.PAIR_VALUE):
            return False
        return bool(self.amounts) and all(map(known.may_be_serial_date, self.amounts))


@dataclass(frozen=True)
class Candidate:
    outcome: Names
    holds: str
    sure: bool = False
    """The titles say so, and not only the values."""
    first: Names = ()
    second: Names = ()
    draw: Names = ()
    reversed_sides: bool = False
    blind: bool = False
    """Not even the values suggest it. It is merely possible."""


def from_two_columns(columns: list[Column], sides: Sides) -> Iterator[Candidate]:
    """A number for each side: their scores in one game, or their wins in many."""
    numeric = [column for column in columns if column.amounts]
    for first, second in permutations(numeric, 2):
        outcome = first.title, second.title
        if first.words == second.words and _belong_to_sides(first, second, sides):
            is_wins = first.says(known.WIN | known.COUNT)
            if not is_wins:
                yield Candidate(outcome, "score", first.says(known.SCORE | known.RESULT))
            if is_wins or first.words <= known.PERHAPS_COUNT:
                yield Candidate(outcome, "wins", is_wins and first.counts and second.counts)
        elif first.side == second.side and first.says(known.WIN) and second.says(known.LOSS):
            yield Candidate(outcome, "wins", sides.in_order and first.side != 1)
    untitled = [each for each in numeric if each.counts and each.side is None and not each.may_be_dates]
    for outcome in pairwise(column.title for column in untitled):
        yield from (Candidate(outcome, holds, blind=True) for holds in ("score", "wins"))


def _belong_to_sides(first: Column, second: Column, sides: Sides) -> bool:
    if second.side == 1:
        return first.side == 0 or (first.side is None and sides.kind is known.TEAM_AND_OPPONENT)
    # One title twice, each beside its side, as in "Visitor, PTS, Home, PTS".
    return first.side is second.side is None and bool(first.words) and first.beside[0] and second.beside[1]


def from_one_column(column: Column, sides: Sides, given: ListLayout) -> Iterator[Candidate]:
    """The winner's or loser's name, a score such as 2-1, the first side's wins, or a code."""
    outcome, values = (column.title,), column.values
    is_bare = not sides.sample.extent.names
    says_loser = column.says(known.LOSS) and column.side is None
    says_winner = column.says(known.WIN | known.RESULT) or column.chosen or is_bare
    says_winner = says_winner and not column.words & known.LOSS
    named = _names_a_side(column, sides)
    coded = _decode(column, sides, given)
    explained = len(coded.first + coded.second + coded.draw)
    is_decoded = explained >= len(values) and explained > len(coded.draw)
    told = set(map(value_key, given.first + given.second))
    if (
        2 * sum(named) > len(named)
        and (all(named) or not is_decoded)
        and not told >= set(map(value_key, values))
    ):
        yield Candidate(outcome, "winner", says_winner)
        yield Candidate(outcome, "loser", says_loser)
    elif 2 * sum(known.score(cell) is not None for cell in values) > len(values):
        may_be_times = is_bare and ":" in "".join(values)
        says_score = says_winner or column.says(known.SCORE | known.RESULT)
        yield Candidate(outcome, "score", says_score and sides.in_order and not may_be_times)
        yield Candidate(outcome, "score", reversed_sides=True)
    elif told.intersection(map(value_key, values)):
        yield replace(coded, sure=True)
    elif _is_tally(column, sides):
        yield Candidate(outcome, "wins", sides.in_order and column.side != 1)
    elif is_decoded or (coded.first and coded.second and not column.amounts):
        is_points = column.says(known.SCORE) and column.amounts <= {0, 0.5, 1}
        may_be_wins = is_bare and bool(column.amounts)
        yield replace(coded, sure=(says_winner or is_points) and not may_be_wins)
        yield replace(coded, sure=says_loser, first=coded.second, second=coded.first)
    elif 2 <= len(codes := [cell for cell in values if not says_draw(cell)]) <= 3:
        for first, *draw, second in permutations(sorted(codes, reverse=True)):
            yield Candidate(outcome, "winner", first=(first,), second=(second,), draw=(*draw,), blind=True)
    if column.amounts:
        yield Candidate(outcome, "margin" if min(column.amounts) < 0 else "wins", blind=True)


def _names_a_side(column: Column, sides: Sides) -> list[bool]:
    """For each row with a winner, whether the cell is one of the row's two names."""
    keys = (sides.sample.keys[title] for title in (column.title, *sides.titles))
    rows = zip(column.cells, *keys, strict=True)
    return [
        key in pair
        for cell, key, *pair in rows
        if key and (key in pair or not (says_no_result(cell) or says_draw(cell)))
    ]


def _is_tally(column: Column, sides: Sides) -> bool:
    """Whether each row gives a pair's one number: the first side's wins, or its probability."""
    if column.amounts and column.says(known.PAIR_VALUE):
        return True
    if column.amounts <= {0, 0.5, 1} or min(column.amounts) < 0 or column.may_be_dates:
        return False
    if column.says(known.TALLY):
        return True
    pairs = list(zip(*(sides.sample.keys[side] for side in sides.titles), strict=True))
    is_once_each = not sides.sample.extent.names and len(set(pairs)) == len(pairs)
    is_alone = sides.sample.titles[2:] == (column.title,)
    return is_alone and (max(column.amounts) < 1 or column.says(known.COUNT) or is_once_each)


def _decode(column: Column, sides: Sides, given: ListLayout) -> Candidate:
    """The values that mean a win for each side, or a draw. What the user said comes first."""
    wins, draw = [list(given.first), list(given.second)], list(given.draw)
    told = set(map(value_key, given.first + given.second + given.draw + given.unplayed))
    # Whose view "won" or 1 takes: the side in the title, or the first where only that makes sense.
    side = column.side
    is_points = 0.5 in column.amounts or column.says(known.SCORE)
    if side is None and sides.in_order and (is_points or sides.kind is known.TEAM_AND_OPPONENT):
        side = 0
    for cell in column.values if len(set(map(value_key, column.values))) <= _MOST_CODES else ():
        key = value_key(cell)
        points_to, rest = sides.split(words(cell.partition("(")[0] if amount(cell) is None else key))
        won = amount(cell) if column.amounts <= {0, 0.5, 1} else None
        if key in known.WIN | known.LOSS:
            won = key in known.WIN
        if key in told:
            continue
        if side is not None and won in (0, 1):
            wins[side if won else 1 - side].append(cell)
        elif points_to is not None and rest <= known.WIN and column.amounts <= {1, 2}:
            wins[points_to].append(cell)
        elif says_draw(cell):
            draw.append(cell)
    return Candidate((column.title,), "winner", False, tuple(wins[0]), tuple(wins[1]), tuple(draw))
