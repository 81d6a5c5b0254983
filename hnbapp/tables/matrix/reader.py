"""Pairwise probabilities or counts of wins, from a file or from pasted text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import cell_name, check_class_count, check_names, checked_probabilities, letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.errors import InputError, file_errors
from hnbapp.limits import MAX_MATRIX_BYTES, MAX_MATRIX_CLASSES, require_within
from hnbapp.tables.matrix.console import without_console_marks
from hnbapp.tables.matrix.layout import MatrixLayout, Rows, find_layout, number, says_nothing
from hnbapp.tables.matrix.lists import find_list
from hnbapp.tables.reading.arff import is_arff
from hnbapp.tables.reading.cells import loosely
from hnbapp.tables.reading.reader import file_records
from hnbapp.tables.reading.text import Record, decode, find_separator, records

# Room for titles, notes and priors around a matrix.
_SPARE_ROWS = 4
_MOST_ROWS = 3 * MAX_MATRIX_CLASSES
_MOST_QUOTED = 30
_TOTALS = ("total", "totals", "grandtotal", "sum", "all")
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class CountsFound(InputError):
    """The numbers are counts of wins, where probabilities were expected."""

    def __init__(self) -> None:
        super().__init__("This holds counts of wins, not probabilities.")


class TableFound(InputError):
    """The rows are examples to learn from, or are too many to be anything else."""

    def __init__(self, why: str = "This looks like a table of data, not a matrix of pairs.") -> None:
        super().__init__(why)


def read_matrix(path: Path, *, counts: bool = False, clip: float | None = None) -> Problem:
    with file_errors(path, "read"), path.open("rb") as file:
        data = file.read(MAX_MATRIX_BYTES + 1)
    if len(data) > MAX_MATRIX_BYTES:
        raise TableFound(f"hnbapp takes at most {MAX_MATRIX_BYTES:,} bytes in a matrix file.")
    if data.startswith(_WORKBOOK_STARTS):
        return _problem(file_records(path), counts, clip)
    return parse_matrix(decode(data)[0], counts=counts, clip=clip)


def parse_matrix(text: str, *, counts: bool = False, clip: float | None = None) -> Problem:
    require_within(len(text), MAX_MATRIX_BYTES, "characters in a matrix", "Copy the matrix alone.")
    text = without_console_marks(text.replace("\r\n", "\n").replace("\r", "\n"))
    if is_arff(text):
        raise TableFound
    return _problem(records(text, find_separator(text)), counts, clip)


def parse_priors(text: str, what: str = "prior", usual: Mapping[str, float] | None = None) -> list[float]:
    """``0.2,0.8``; with decimal commas, ``0,2;0,8``; or by name, as ``Elm=0.8``.

    Classes that are not named share what is left, in the proportions of their ``usual`` priors.
    """
    if usual is None or "=" not in text:
        cells = text.split(";") if ";" in text else re.split(r"\s*,\s*|\s+(?!%)", text.strip())
        return _numbers(cells, what)
    given: dict[str, float] = {}
    for name, _, value in (each.strip().rpartition("=") for each in text.split(";" if ";" in text else ",")):
        if (name := name.strip()) not in usual or name in given:
            raise InputError(f"Name each class at most once. The classes are {', '.join(usual)}.")
        given[name] = parse_typed(value, f"The {what} of {name}")
    left, others = 1 - sum(given.values()), sum(p for name, p in usual.items() if name not in given)
    if others and left <= 0:
        raise InputError(f"These {what}s leave nothing for the other classes. Name them all, or give less.")
    return [given[name] if name in given else left * p / others for name, p in usual.items()]


def parse_typed(text: str, where: str) -> float:
    """One probability as it is typed into a cell."""
    if (value := number(text.strip())) is None:
        raise _not_a_number(where, text)
    return value


def _problem(source: Iterable[Record], counts: bool, clip: float | None) -> Problem:
    rows = ((line, [" ".join(cell.split()) for cell in cells[: _MOST_ROWS + 1]]) for line, cells in source)
    found, priors = list(islice(rows, 2 * _MOST_ROWS)), {}
    if pairs := find_list(found) and find_list([*found, *rows]):
        names, values, are_wins = pairs.matrix()
        has_signs = any("%" in cell for _, cells in pairs.rows for cell in cells)
    else:
        layout = _square([cells for _, cells in found])
        names = layout.names or list(letters(len(layout.cells)))
        check_names(names)
        values, are_wins = _values(layout.cells, names, counts), False
        if len(names) > 2 and loosely(names[-1]) in _TOTALS and _are_counts(values):
            names, values = names[:-1], values[:-1, :-1]
        has_signs = any("%" in cell for row in layout.cells for cell in row)
        priors = {kind: _numbers(cells, PRIOR_TITLES[kind]) for kind, cells in layout.priors.items()}
    names = [_FORMULA_GUARD.sub("", name) for name in names]
    if counts:
        return Problem.of(names, WinCounts.of(values, names, clip), **priors)
    if not are_wins and not has_signs and _are_percentages(values):
        values = values / 100
    elif are_wins or _are_counts(values):
        raise CountsFound
    return Problem.of(names, checked_probabilities(values, names, clip=clip), **priors)


def _square(rows: Rows) -> MatrixLayout:
    """The layout of a square. Rows that make none, and far outnumber the columns or the reverse, are data."""
    lengths = [max(place + 1 for place, cell in enumerate(row) if cell) for row in rows if any(row)]
    height, width = sum(length > 1 for length in lengths), max(lengths, default=0)
    try:
        if max(len(rows), width) > _MOST_ROWS:
            check_class_count(_MOST_ROWS)
        return find_layout(rows)
    except InputError as error:
        # Past _MOST_ROWS, the rows were cut short and the true width is not known.
        if width <= _MOST_ROWS and height > _SPARE_ROWS and abs(height - width) > _SPARE_ROWS:
            raise TableFound from error
        if width > _MOST_ROWS and height > _SPARE_ROWS:
            raise TableFound(str(error)) from error
        raise


def _values(cells: Rows, names: Sequence[str], counts: bool) -> Floats:
    values = np.array([[number(cell) for cell in row] for row in cells], dtype=float)
    np.fill_diagonal(values, np.nan)
    upper, counts = np.triu(np.ones(values.shape, dtype=bool), 1), counts or _are_counts(values)
    for side in (upper, upper.T):
        unused = np.isnan(values[side]).all()
        for row, column in np.argwhere(side & np.isnan(values)).tolist():
            # A dash or NA may stand for no wins, or fill an unused triangle or pair. Elsewhere it is a slip.
            may_be_blank = counts or unused or np.isnan(values[column, row])
            if (cell := cells[row][column]) and not (may_be_blank and says_nothing(cell)):
                raise _not_a_number(cell_name(names, row, column), cell)
    return values


def _are_counts(values: Floats) -> bool:
    """Whole numbers, or halves for draws, that cannot all be probabilities."""
    given = values[np.isfinite(values)]
    return bool(len(given) and given.min() >= 0 and given.max() > 1 and not (given % 0.5).any())


def _are_percentages(values: Floats) -> bool:
    """Whether bare numbers are plainly out of 100: pairs sum to that, or a triangle lies wholly above 1."""
    sums, given = (each[~np.isnan(each)] for each in (values + values.T, values))
    if len(sums):
        return bool(np.mean(np.abs(sums - 100) <= 1.5) >= 0.5)
    return bool(len(given) and given.min() >= 1 and given.max() > 10)


def _numbers(cells: Sequence[str], what: str) -> list[float]:
    return [parse_typed(cell, f"{what.capitalize()} {index + 1}") for index, cell in enumerate(cells)]


def _not_a_number(where: str, cell: str) -> InputError:
    shown = cell if len(cell) <= _MOST_QUOTED else cell[:_MOST_QUOTED] + "…"
    return InputError(f"{where} is “{shown}”, which is not a number. Give one such as 0.75, 75% or 3/4.")
