"""Lists with one pair of classes to a row: games, counts of wins, or probabilities."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import check_names
from hnbapp.errors import InputError
from hnbapp.tables.matrix.layout import Rows, is_name, number, padded, says_nothing
from hnbapp.tables.reading.cells import loosely
from hnbapp.tables.reading.text import Record

_SEARCHED_COLUMNS = 12
_SAMPLE_ROWS = 200
# Short names may differ by case alone, as the vowels i and I do.
_SHORT_NAME = 2
_OUTCOMES = [("winner", "loser"), ("winnername", "losername"), ("winningteam", "losingteam")]
_SIDES = [*_OUTCOMES, ("i", "j"), ("row", "column"), ("row", "col"), ("home", "away"),
          ("hometeam", "awayteam"),
          *((f"{word}1", f"{word}2") for word in ("class", "item", "player", "team"))]  # fmt: skip
_SCORES = re.compile(r"goal|score|point|pts|run|^ft[ha]g$")
_WINS = re.compile(r"win|won|loss|lost|count|games|freq|^n$")
_DRAWS = re.compile(r"draws?|drawn|ties?|tied")
_ASIDE = re.compile(r"date|year|season|round|week|day|game|match|id|no|index|")


@dataclass(frozen=True)
class PairList:
    header: list[str]
    """In lower case, without spaces. Every cell is empty if the file has no header."""
    rows: list[Record]
    sides: tuple[int, int]
    """The columns that name the two classes. Where one is headed "winner", it comes first."""

    def matrix(self) -> tuple[list[str], Floats, bool]:
        """The names, ``[class, class]`` with NaN where nothing is given, and whether the cells are wins."""
        names, pairs = self._pairs()
        numbers, winner = self._number_columns(), self._winner_column()
        if len(numbers) == 1 and winner is None and not self._names_the_loser:
            return names, self._one_number_each(names, pairs, numbers[0]), False
        wins = np.zeros((len(names), len(names)))
        for (i, j), record in zip(pairs, self.rows, strict=True):
            wins[[i, j], [j, i]] += self._wins(record, numbers, winner)
        return names, wins, True

    @property
    def _names_the_loser(self) -> bool:
        return tuple(self.header[side] for side in self.sides) in _OUTCOMES

    def _pairs(self) -> tuple[list[str], list[tuple[int, int]]]:
        """The names in the order in which they first appear, and each row's two places among them."""
        spelling: dict[str, str] = {}
        for line, cells in self.rows:
            first, second = (cells[side] for side in self.sides)
            if not first or not second or _key(first) == _key(second):
                raise InputError(f"Row {line} does not name two different classes. Correct it or remove it.")
            for name in (first, second):
                spelling.setdefault(_key(name), name)
        check_names(names := list(spelling.values()))
        place, (left, right) = {key: index for index, key in enumerate(spelling)}, self.sides
        return names, [(place[_key(cells[left])], place[_key(cells[right])]) for _, cells in self.rows]

    def _number_columns(self) -> list[int]:
        found = [
            column
            for column, title in enumerate(self.header)
            if column not in self.sides
            and not (any(self.header) and _ASIDE.fullmatch(title))
            and 2 * sum(number(cells[column]) is not None for _, cells in self.rows) >= len(self.rows)
        ]
        scores = [column for column in found if _SCORES.search(self.header[column])]
        counts = [column for column in found if _WINS.search(self.header[column]) and column not in scores]
        if self._names_the_loser:  # other numbers, such as a score or the winner's rank, are no counts
            return [column for column in counts if not self.header[column].startswith(("winner", "loser"))]
        unnamed = [column for column in found if not _DRAWS.fullmatch(self.header[column])]
        found = counts if len(counts) == 2 else scores if len(scores) == 2 else unnamed
        return found[::-1] if len(found) == 2 and self._is_reversed(found) else found

    def _is_reversed(self, numbers: list[int]) -> bool:
        """Whether the second side's number comes first, as in "home, away, away goals, home goals"."""
        ours, theirs = _differing(*(self.header[side] for side in self.sides))
        first, second = _differing(*(self.header[column] for column in numbers))

        def belongs(tag: str, side: str) -> bool:
            return bool(tag and side) and tag[0] == side[0]

        return first.startswith("los") or (belongs(first, theirs) and belongs(second, ours))

    def _winner_column(self) -> int | None:
        others = (column for column in range(len(self.header)) if column not in self.sides)
        for column in others:
            named = sum(_key(cells[column]) in [_key(cells[s]) for s in self.sides] for _, cells in self.rows)
            if 2 * named > len(self.rows):
                return column
        return None

    def _one_number_each(self, names: list[str], pairs: list[tuple[int, int]], column: int) -> Floats:
        values = np.full((len(names), len(names)), np.nan)
        for (i, j), record in zip(pairs, self.rows, strict=True):
            if not np.isnan(values[i, j]):
                raise InputError(
                    f"Row {record[0]} gives {names[i]} against {names[j]} a second time. Give each pair "
                    "once. If the rows are games, head the two columns of names “winner” and “loser”."
                )
            values[i, j] = np.nan if says_nothing(record[1][column]) else _number(record, column)
        return values

    def _wins(self, record: Record, numbers: list[int], winner: int | None) -> tuple[float, float]:
        """What one row adds to the wins of its first class and of its second."""
        line, cells = record
        if winner is not None:
            first, second = (_key(cells[winner]) == _key(cells[side]) for side in self.sides)
            if not (first or second or _DRAWS.fullmatch(loosely(cells[winner]))):
                raise InputError(
                    f"In row {line} the winner is neither of the two. Name one, or write “draw”."
                )
            return (1 + first - second) / 2, (1 + second - first) / 2
        if len(numbers) > 2:
            raise InputError(
                "This list has too many columns of numbers. Keep only the two names and each side's wins."
            )
        if not numbers and any(self.header) and not self._names_the_loser:
            raise InputError(
                "This list does not say who won each game. Head its two columns of names “winner” and "
                "“loser”, or add a column that names the winner."
            )
        if len(numbers) == 2 and all(says_nothing(cells[column]) for column in numbers):
            return 0, 0  # not played yet
        ours, theirs = [*([_number(record, column) for column in numbers] or [1.0]), 0.0][:2]
        if len(numbers) == 2 and _SCORES.search(self.header[numbers[0]]):
            lead = float(np.sign(ours - theirs))
            return (1 + lead) / 2, (1 - lead) / 2
        drawn = sum(_number(record, c) for c, title in enumerate(self.header) if _DRAWS.fullmatch(title))
        return ours + drawn / 2, theirs + drawn / 2


def find_list(records: list[Record]) -> PairList | None:
    """The list in these rows: two columns that hold the same names, but not in the same row."""
    if not (width := max((len(cells) for _, cells in records if sum(map(bool, cells)) > 1), default=0)):
        return None
    start = next(index for index, (_, cells) in enumerate(records) if sum(map(bool, cells)) > 1)
    rows = [(line, padded(cells, width)) for line, cells in records[start:] if not cells[0].startswith("# ")]
    if len(rows) < 2:
        return None
    top, sample = rows[0][1], [cells for _, cells in rows[1 : _SAMPLE_ROWS + 1]]
    header = [loosely(cell) for cell in top]
    if width > 2 and {cells[0].casefold() for cells in sample} >= {cell.casefold() for cell in top[1:3]}:
        return None  # a square, whose rows and columns bear the same names
    sides = _sides_by_header(header) or next(
        (
            pair
            for pair in combinations(range(min(width, _SEARCHED_COLUMNS)), 2)
            if _are_sides(top, sample, pair)
        ),
        None,
    )
    if sides is None:
        return None
    is_data = any(_key(top[side]) == _key(cells[s]) for side in sides for cells in sample for s in sides)
    if is_data or any(number(cell) is not None for cell in top):
        return PairList([""] * width, rows, sides)
    return PairList(header, rows[1:], sides)


def _sides_by_header(header: list[str]) -> tuple[int, int] | None:
    for first, second in _SIDES:
        if first in header and second in header:
            return header.index(first), header.index(second)
    return None


def _are_sides(top: list[str], sample: Rows, columns: tuple[int, int]) -> bool:
    first, second = ([cells[column] for cells in [top, *sample]] for column in columns)
    ours, theirs = set(map(_key, first[1:])), set(map(_key, second[1:]))
    if 3 * len({_key(first[0]), *ours} & {_key(second[0]), *theirs}) < len(ours | theirs):
        return False
    return sum(is_name(a) and is_name(b) and a != b for a, b in zip(first, second, strict=True)) >= 0.9 * len(
        first
    )


def _differing(first: str, second: str) -> tuple[str, str]:
    """Two titles without the start that they share: "win1" and "win2" give "1" and "2"."""
    shared = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)
    return first[shared:], second[shared:]


def _key(name: str) -> str:
    return loosely(name) if len(name := unicodedata.normalize("NFC", name)) > _SHORT_NAME else name


def _number(record: Record, column: int) -> float:
    line, cells = record
    if (value := number(cells[column])) is None or value < 0:
        raise InputError(
            f"Row {line}, column {column + 1} is not a number of 0 or more. Correct it or remove the row."
        )
    return value
