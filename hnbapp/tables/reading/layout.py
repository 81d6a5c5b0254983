"""TableWarning the header and the first row of data among a file's opening rows."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from hnbapp.tables.reading.cells import category, loosely, number
from hnbapp.tables.reading.text import Record, parse_number

LABEL_NAMES = ("class", "label", "target", "classlabel", "classes", "species", "diagnosis", "outcome",
               "variety", "cultivar", "vowel", "survived", "churn")  # fmt: skip
"""Usual names of a label column, the likeliest first."""

_MOST_OPENING_ROWS = 30
_MOST_FURTHER_HEADERS = 3
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%°]|°[CF]|[kcmµμnd]?(m|g|s|l|L|Hz|Pa|V)[23²³]?(/\w+)?|min|h|dB|years?|mmHg"
)


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    """The header, if there is one."""
    width: int
    first_data: int
    """An index into the opening rows."""
    skipped: list[int]
    """The numbers of the rows that are titles, comments, units or further headers."""


def find_layout(head: list[Record], header: bool | None) -> Layout:
    """``header`` says whether there is one, or None to judge from the cells."""
    rows = [cells for _, cells in head]
    body = rows[len(rows) // 2 :] if len(rows) > 2 * _MOST_OPENING_ROWS else rows[1:] or rows
    width = max(Counter(map(len, body)).items(), key=lambda item: (item[1], item[0] == len(rows[0])))[0]
    body = [row for row in body if len(row) == width]
    numeric = [index for index in range(width) if _holds_numbers([row[index] for row in body])]
    usual = median(len(_filled(row)) for row in body)

    opening = 0
    for row in rows[:_MOST_OPENING_ROWS]:
        sparse = _is_remark(row) or 2 * len(_filled(row)) <= usual or (not numeric and len(row) != width)
        worded = bool(numeric) and not _has_numbers(row, numeric, width)
        if not sparse and not worded:
            break
        opening += 1
    if opening == len(rows):
        opening = 1

    found = None if header is False else _best_header(rows[:opening], rows[opening:], width, usual, numeric)
    first_data = opening if found is None else found + 1
    first, rest = rows[min(opening, len(rows) - 1)], rows[opening + 1 :]
    if opening < len(rows) and header is not False and (found is None or len(rows[found]) != width):  # noqa: SIM102
        if (header and found is None) or _names_columns(first, rest, numeric):
            found, first_data = opening, opening + 1
    if found is None:
        # With no header, a row that merely has gaps is data.
        while first_data and _is_gappy_data(rows[first_data - 1], width, numeric):
            first_data -= 1
    else:
        first_data += first_data < opening and _gives_units(rows[first_data], rows[opening:])
        data = rows[found + 1 + _MOST_FURTHER_HEADERS :]
        while first_data <= found + _MOST_FURTHER_HEADERS and len(data) >= 10:
            if not _describes_columns(rows[first_data], data, numeric, follows_one=first_data > found + 1):
                break
            first_data += 1
    skipped = [head[index][0] for index in range(first_data) if index != found]
    return Layout(None if found is None else _names(rows[found], body), width, first_data, skipped)


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_remark(row: list[str]) -> bool:
    return row[0].startswith(("# ", "% ")) or (row[0] in ("#", "%") and len(row) == 1)


def _holds_numbers(column: list[str]) -> bool:
    numbers = sum(parse_number(cell) is not None for cell in column)
    return numbers > 0 and numbers >= sum(number(cell, ".") is None for cell in column)


def _has_numbers(row: list[str], numeric: list[int], width: int) -> bool:
    """Whether the columns of numbers hold more numbers than words in this row."""
    if len(row) != width:
        found = [parse_number(cell) is not None for cell in row]
        return 2 * sum(found) > len(numeric) or (found[0] and 0 in numeric)
    numbers = sum(parse_number(row[index]) is not None for index in numeric)
    return numbers > sum(number(row[index], ".") is None for index in numeric)


def _is_gappy_data(row: list[str], width: int, numeric: list[int]) -> bool:
    wordless = all(number(row[index], ".") is not None for index in numeric if index < len(row))
    return len(row) == width and wordless and (len(_filled(row)) > 1 or not row[0].strip())


def _gives_units(row: list[str], data: list[list[str]]) -> bool:
    """An "m" under the header is metres, unless its column goes on with "f" and "m"."""
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    recurs = all(any(other[index : index + 1] == [row[index]] for other in data) for index in filled)
    return not recurs and all(_UNIT.fullmatch(row[index].strip()) for index in filled)


def _describes_columns(
    row: list[str], data: list[list[str]], numeric: list[int], *, follows_one: bool
) -> bool:
    """Whether a row under the header is more header, such as types or a survey's questions.

    None of its cells is like the data below: each is a word, and one that its column never holds again.
    """
    below = {
        at: [other[at] for other in data if at < len(other)] for at, cell in enumerate(row) if cell.strip()
    }
    below = {at: column for at, column in below.items() if len(set(column)) > 1}
    if not below or any(
        number(row[at], ".") is not None or row[at] in column for at, column in below.items()
    ):
        return False
    out_of_place = [at for at, column in below.items() if at in numeric or 4 * len(set(column)) < len(column)]
    return follows_one or len(out_of_place) >= (2 if set(out_of_place) & set(numeric) else 3)


def _best_header(
    opening: list[list[str]], data: list[list[str]], width: int, usual: float, numeric: list[int]
) -> int | None:
    """Of the rows above the data, the one that names the most columns; the highest, if several do."""
    ranks: dict[int, tuple[bool, bool, bool, int, int]] = {}
    seen = {cell for row in data for cell in _filled(row)}
    for index, row in enumerate(opening):
        names = _filled(row)
        if _is_remark(row) and len(row) != width:
            continue
        enough = 2 * len(names) > usual or (len(row) == width == 2 and not row[0].strip())
        units = bool(ranks) and _gives_units(row, data)
        if enough and not units and numeric and not _is_gappy_data(row, width, numeric):
            fits = len(row) == width or len(names) == width
            # A first row of data with a word among its numbers gives itself away by its other cells.
            own = not any(parse_number(cell) is not None or cell in seen for cell in names)
            ranks[index] = (fits, not _is_remark(row), own, len(set(names)), -index)
    return max(ranks, key=ranks.__getitem__, default=None)


def _names_columns(row: list[str], rest: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row is a header, though it is of the same kind as the data: all words, or 0, 1, 2."""
    columns = [{category(other[index]) for other in rest if index < len(other)} for index in range(len(row))]
    unique = [index for index, cell in enumerate(row) if category(cell) not in columns[index]]
    if any(loosely(row[index]) in LABEL_NAMES for index in unique):
        return True
    if not numeric:
        repeating = [index for index, column in enumerate(columns) if len(column) < len(rest)]
        return not repeating or 2 * len(set(unique) & set(repeating)) > len(repeating)
    if len(unique) == len(row) == len((rest or [row])[-1]) and any(
        number(row[index], ".") is None for index in numeric if index < len(row)
    ):
        return True
    values = [parse_number(row[index]) for index in numeric if index < len(row)]
    if len(values) > 2 and values[0] in (0, 1) and values == [values[0] + n for n in range(len(values))]:
        return len(rest) > 10 and 2 * len(unique) >= len(row)
    # Years or wavelengths as names: they rise, and each column of categories starts with a word of its own.
    worded = [
        index for index, column in enumerate(columns) if index not in numeric and 4 * len(column) < len(rest)
    ]
    known = [value for value in values if value is not None]
    rising = len(known) > 1 and known == sorted(set(known))
    return rising and bool(worded) and len(unique) == len(row)


def _names(row: list[str], body: list[list[str]]) -> list[str]:
    names = [category(cell) for cell in row]
    width = len(body[0])
    if len(names) == width + 1 and names[0] == "#":
        return names[1:]
    names[0] = names[0].removeprefix("# ")
    # R writes no name over its row names, which are words or count from 1.
    first = [other[0].strip() for other in body]
    counting = all(map(str.isdecimal, first)) and all(len(cell) < 10 for cell in first)
    counting = counting and [int(cell) - int(first[0]) for cell in first] == list(range(len(first)))
    row_names = len(set(first)) == len(first) > 2 and (counting or not _holds_numbers(first))
    if len(names) == width - 1 and row_names and any(other[-1].strip() for other in body):
        return ["", *names]
    return names
