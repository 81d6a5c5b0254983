"""The first step of reading: proposing which row is the header and which rows are data.

A row is judged by its values, against what the rest of each column holds, and by a few whole words.
"""

import re
from collections import Counter
from dataclasses import dataclass
from math import isnan
from statistics import median
from typing import NamedTuple

from hnbapp.errors import InputError
from hnbapp.tables.reading.cells import category, loosely
from hnbapp.tables.reading.question import Answer, Question
from hnbapp.tables.reading.text import Record, parse_number
from hnbapp.tables.reading.units import measurement, shared_unit

LABEL_NAMES = ("class", "label", "target", "classlabel", "classes", "species", "diagnosis", "outcome",
               "variety", "cultivar", "vowel", "survived", "churn")  # fmt: skip
"""Usual names of a label column, the likeliest first."""

_HEADER_OR_NOT = (
    Answer("It names the columns", "--header yes", {"header": True}),
    Answer("It is data", "--header no", {"header": False}),
)
HEAD_ROWS = 200
_MOST_OPENING_ROWS = 30
CLOSING_WORDS = re.compile(
    r"((grand|sub) ?)?(totals?|sum|summe|gesamt|mean|average|median|sd|std|stdev|min|max|count|n"
    r"|source|notes?)\s*(:.*)?|page( \d.*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. None leaves it to be proposed from the file."""

    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    """Further values that stand for a missing one: ``-999`` in any column, or ``age=0`` in that one."""
    separator: str | None = None
    quotes: bool | None = None
    header_row: int | None = None
    first_row: int | None = None
    last_row: int | None = None

    @property
    def head_length(self) -> int:
        return HEAD_ROWS + (self.first_row or self.header_row or 0)


@dataclass(frozen=True)
class Layout:
    """Rows are numbered as in the file, from 1."""

    names: list[str] | None
    width: int
    header_row: int | None
    first_row: int
    last_row: int | None
    """None if the data run to the end."""


def propose_layout(head: list[Record], tail: list[Record], reading: Reading) -> Layout:
    """The layout that a file's first and last rows suggest, keeping to what the user has said."""
    start, end = reading.first_row or reading.header_row or 0, reading.last_row or float("inf")
    inside = [record for record in head + tail if start <= record[0] <= end]
    if not inside:
        raise InputError(f"There are no rows from row {start or 1} on. Check the numbers of the rows.")
    sample = _Sample([cells for _, cells in inside])
    header = _find_header([record for record in head if record[0] <= end], sample, reading)
    below = [record for record in inside if header is None or record[0] > header[0]]
    names = None if header is None else _names(header[1], sample)
    while reading.first_row is None and len(below) > 1:
        row = below[0][1]
        if not (sample.is_further_header(row, names) if names else sample.is_title(row)):
            break
        if names and len(row) == len(names):
            # A heading that spans several columns leaves their names to the row below.
            names = [name or category(cell) for name, cell in zip(names, row, strict=True)]
        del below[0]
    if not below:
        raise InputError("There are no rows under the header. Add one row for each example.")
    last_row = reading.last_row
    while reading.last_row is None and len(below) > 1 and sample.is_footer(below[-1][1]):
        last_row = below.pop()[0] - 1
    width = len(names) if names else sample.width
    return Layout(names, width, header[0] if header else None, below[0][0], last_row)


def is_comment(row: list[str], width: int) -> bool:
    if len(row) < width:
        return row[0].startswith(("#", "%", "Page "))
    return len(row) > width and row[0].startswith(("# ", "% "))


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


class _Likeness(NamedTuple):
    """How many of a row's cells are like the rest of their columns."""

    numbers: int
    alike: int
    """Numbers among numbers, and names that recur."""
    unlike: int
    """Words among numbers, and new names where the same few recur."""


class _Sample:
    """What some of a table's rows show of each column, so that one row can be compared with the rest."""

    def __init__(self, rows: list[list[str]]) -> None:
        body = rows[_MOST_OPENING_ROWS:] if len(rows) > 2 * _MOST_OPENING_ROWS else rows[1:] or rows
        widths = Counter(map(len, body))
        self.width = max(widths, key=lambda width: (widths[width], width == len(rows[0])))
        self.body = [row for row in body if len(row) == self.width]
        self.usually_filled = median(len(_filled(row)) for row in self.body)
        self.units: dict[int, str] = {}
        """For each column of numbers, its unit."""
        for place, column in enumerate(zip(*self.body, strict=True)):
            unit = shared_unit(column)
            values = [measurement(cell, unit) for cell in column]
            if sum(value is not None and not isnan(value) for value in values) >= max(1, values.count(None)):
                self.units[place] = unit
        self._rows = [row for row in rows if len(row) == self.width]
        self._counts = [Counter(map(category, column)) for column in zip(*self._rows, strict=True)]

    def _recurs(self, row: list[str], place: int) -> bool:
        """Whether another row has the same cell. A few copies of this row, as of a header, do not count."""
        count = self._counts[place][category(row[place])] if place < self.width else 0
        copies = self._rows.count(row)
        return count > copies or (count > 1 and 5 * copies > len(self._rows))

    def compare(self, row: list[str]) -> _Likeness:
        numbers = names = unlike = 0
        for place, cell in enumerate(row[: self.width]):
            if place in self.units:
                value = measurement(cell, self.units[place])
                numbers += value is not None and not isnan(value)
                unlike += value is None
            elif category(cell) and self._recurs(row, place):
                names += len({other[place] for other in self.body}) > 1
            elif category(cell):
                unlike += 4 * len(self._counts[place]) < len(self._rows)
        return _Likeness(numbers, numbers + names, unlike)

    def is_sparse(self, row: list[str]) -> bool:
        return 2 * len(_filled(row)) <= self.usually_filled and not (len(row) == 2 and not row[0].strip())

    def has_label_name(self, row: list[str]) -> bool:
        return any(loosely(cell) in LABEL_NAMES and not self._recurs(row, at) for at, cell in enumerate(row))

    def is_header(self, row: list[str]) -> bool:
        _, alike, unlike = self.compare(row)
        if unlike > alike or self.has_label_name(row) or not (self.units or alike):
            return True
        # Numbers can be names too: 0, 1, 2, or rising years or wavelengths beside a word.
        values = [value for cell in row if (value := parse_number(cell)) is not None]
        new = sum(not self._recurs(row, place) for place in range(len(row)))
        if len(values) > 2 and values[0] in (0, 1) and values == [values[0] + n for n in range(len(values))]:
            return len(self.body) > 10 and 2 * new >= len(row)
        return unlike > 0 and new == len(row) and len(values) > 1 and values == sorted(set(values))

    def is_title(self, row: list[str]) -> bool:
        """Whether a row that opens a file with no header is a remark, and not a row with gaps."""
        is_short = len(row) != self.width or len(_filled(row)) == 1 < self.usually_filled
        return is_short and bool(row[0].strip()) and self._is_new_word(row, 0)

    def is_further_header(self, row: list[str], header: list[str]) -> bool:
        """Whether a row under the header gives units, types or a survey's questions."""
        numbers, alike, unlike = self.compare(row)
        if numbers or len(row) not in (self.width, len(header)):
            return False
        if self.units:
            return unlike >= (2 if alike else 1) or set(_filled(row)) == {"-"}
        return unlike >= (3 if all(header) and self.width > 2 else 2)

    def is_footer(self, row: list[str]) -> bool:
        """Whether a row at the end is a total, a comment, or a remark such as a source or a page number."""
        words = [cell.strip() for place, cell in enumerate(row) if self._is_new_word(row, place)]
        numbers, alike, _ = self.compare(row)
        starts_with_word = words[:1] == _filled(row)[:1]
        if words and CLOSING_WORDS.fullmatch(words[0]) and (starts_with_word or alike == numbers):
            return True
        if not starts_with_word or self.usually_filled < 2:
            return is_comment(row, self.width)
        is_prose = " " in words[0] or len(words) == len(row) > 2
        is_misshapen = len(row) != self.width or (bool(self.units) and not alike)
        return len(_filled(row)) == 1 or is_comment(row, self.width) or (is_prose and is_misshapen)

    def _is_new_word(self, row: list[str], place: int) -> bool:
        return measurement(row[place], self.units.get(place, "")) is None and not self._recurs(row, place)


def _find_header(head: list[Record], sample: _Sample, reading: Reading) -> Record | None:
    """Of the rows above the first that looks like data, the one that names the most columns."""
    if reading.header_row is not None:
        for record in head:
            if record[0] == reading.header_row:
                return record
        raise InputError(f"Row {reading.header_row} is empty or below the data, so it cannot be the header.")
    if reading.header is False:
        return None
    if reading.first_row is not None:
        head = [record for record in head if record[0] < reading.first_row][-_MOST_OPENING_ROWS:]
    ranks = {}
    doubtful = None
    for place, (number, row) in enumerate(head[:_MOST_OPENING_ROWS]):
        names = _filled(row[1:] if row[0] == "#" else row)
        fits = sample.width in (len(row), len(names))
        if sample.is_sparse(row) or (is_comment(row, sample.width) and not fits):
            continue
        _, alike, unlike = sample.compare(row)
        if sample.is_header(row) and (fits or sample.units or len(row) == sample.width - 1):
            is_plain = not row[0].startswith(("# ", "% "))
            ranks[place] = fits, is_plain, not alike, len(set(names)), sample.has_label_name(row), -place
        elif len(row) == sample.width and alike == unlike > 0:
            doubtful = doubtful or number
        elif len(row) == sample.width:
            break
    if ranks:
        return head[max(ranks, key=ranks.__getitem__)]
    if reading.header:
        return next((record for record in head if len(record[1]) == sample.width), None)
    if doubtful and reading.first_row is None:
        raise Question(
            f"Is row {doubtful} the header? Only half its cells are like the rest.", _HEADER_OR_NOT
        )
    return None


def _names(row: list[str], sample: _Sample) -> list[str]:
    names = [category(cell) for cell in row]
    if len(names) == sample.width + 1 and names[0] == "#":
        return names[1:]
    names[0] = names[0].removeprefix("# ")
    while len(names) > sample.width and not names[-1]:
        names.pop()
    # R writes no name over its row names, which are words or count upwards.
    first = [other[0].strip() for other in sample.body]
    counts = [parse_number(cell) for cell in first[:3]]
    row_names = len(set(first)) == len(first) > 2 and (
        0 not in sample.units or counts == [(counts[0] or 0) + n for n in range(3)]
    )
    if len(names) == sample.width - 1 and row_names and any(other[-1].strip() for other in sample.body):
        return ["", *names]
    return names
