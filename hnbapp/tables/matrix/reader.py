"""A matrix of pairwise probabilities from a file or pasted text, and back."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import cell_name, check_names, checked_probabilities, letters
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.errors import InputError, file_errors
from hnbapp.limits import MAX_MATRIX_BYTES, MAX_MATRIX_CLASSES, require_within
from hnbapp.tables.matrix.layout import Rows, find_layout, number, says_nothing
from hnbapp.tables.reading.text import decode, find_separator, records

# Room for titles, notes and priors around the largest matrix.
_MOST_ROWS = 3 * MAX_MATRIX_CLASSES
_MOST_QUOTED = 30
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def read_matrix(path: Path, *, clip: float | None = None) -> Problem:
    with file_errors(path, "read"), path.open("rb") as file:
        data = file.read(MAX_MATRIX_BYTES + 1)
    require_within(
        len(data), MAX_MATRIX_BYTES, "bytes in a matrix file", "Check that this is the right file."
    )
    if data.startswith(b"PK\x03\x04"):
        raise InputError("This is a workbook. Save the matrix as CSV, or copy its cells and paste them.")
    return parse_matrix(decode(data)[0], clip=clip)


def parse_matrix(text: str, *, clip: float | None = None) -> Problem:
    require_within(len(text), MAX_MATRIX_BYTES, "characters in a matrix", "Copy the matrix alone.")
    layout = find_layout(_rows(text.replace("\r\n", "\n").replace("\r", "\n")))
    names = [_FORMULA_GUARD.sub("", name) for name in layout.names or letters(len(layout.cells))]
    check_names(names)
    logits = checked_probabilities(_probabilities(layout.cells, names), names, clip=clip)
    priors = {kind: _numbers(cells, PRIOR_TITLES[kind]) for kind, cells in layout.priors.items()}
    return Problem.of(names, logits, **priors)


def parse_priors(text: str, what: str = "prior") -> list[float]:
    """``0.2,0.3,0.5`` or, with decimal commas, ``0,2;0,3;0,5``."""
    return _numbers(text.split(";") if ";" in text else re.split(r"\s*,\s*|\s+(?!%)", text.strip()), what)


def parse_typed(text: str, where: str) -> float:
    """One probability as it is typed into a cell."""
    if (value := number(text.strip())) is None:
        raise _not_a_number(where, text)
    return value


def _rows(text: str) -> Rows:
    found = [cells for _, cells in islice(records(text, find_separator(text)), _MOST_ROWS + 1)]
    if len(found) > _MOST_ROWS or any(any(cells[_MOST_ROWS:]) for cells in found):
        require_within(_MOST_ROWS, MAX_MATRIX_CLASSES, "classes in a matrix", "Leave some classes out.")
    return [[" ".join(cell.split()) for cell in cells[:_MOST_ROWS]] for cells in found]


def _probabilities(cells: Rows, names: Sequence[str]) -> Floats:
    values = np.array([[number(cell) for cell in row] for row in cells], dtype=float)
    np.fill_diagonal(values, np.nan)
    upper = np.triu(np.ones(values.shape, dtype=bool), 1)
    for side in (upper, upper.T):
        # A dash or NA may fill an unused triangle; among numbers it is more likely a slip.
        unused = np.isnan(values[side]).all()
        for row, column in np.argwhere(side & np.isnan(values)).tolist():
            if (cell := cells[row][column]) and not (unused and says_nothing(cell)):
                raise _not_a_number(cell_name(names, row, column), cell)
    signed = np.array([["%" in cell for cell in row] for row in cells])
    return values / 100 if not signed.any() and _are_percentages(values) else values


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
