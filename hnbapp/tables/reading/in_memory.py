"""A table from columns that are already in Python. From here on it is treated as one from a file is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hnbapp import limits
from hnbapp.bayes.data_frames import ColumnValues, is_absent
from hnbapp.bayes.learner import pieces
from hnbapp.tables.reading.grid import FEWER_ROWS
from hnbapp.tables.reading.reader import distinct_names
from hnbapp.tables.reading.spellings import blank_out
from hnbapp.tables.reading.table import Column, Table, pack, unpack
from hnbapp.tables.reading.units import shared_unit

_STRETCH_ROWS = 1000


def table_of_columns(given: Sequence[ColumnValues], missing: Sequence[str] = ()) -> Table:
    """``missing`` holds further values that mean "not known". Rows are numbered from 1."""
    rows = len(given[0].values)
    limits.require_within(rows, limits.MAX_TABLE_ROWS, "rows in a table", FEWER_ROWS)
    limits.require_within(len(given), limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
    limits.require_within(rows * len(given), limits.MAX_TABLE_CELLS, "cells in a table", FEWER_ROWS)
    notes: list[str] = []
    names = distinct_names([column.name for column in given], notes)
    packed = [
        [pack(_texts(column.values[piece])) for piece in pieces(rows, _STRETCH_ROWS)] for column in given
    ]
    blank_out(missing, ".", packed, names, notes)
    columns = [
        Column(name, stretches, ".", nominal=column.is_categorical, unit=shared_unit(unpack(stretches[0])))
        for name, stretches, column in zip(names, packed, given, strict=True)
    ]
    return Table("", "X", columns, np.arange(1, rows + 1), notes=notes)


def _texts(values: NDArray[Any]) -> list[str]:
    """Python spells a number with all the digits that are needed to read it back exactly."""
    if values.dtype.kind == "M":
        values = values.astype("datetime64[s]")
    elif values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    if values.dtype.kind in "biu" or (values.dtype.kind == "f" and not np.isnan(values).any()):
        return list(map(str, values.tolist()))
    return ["" if is_absent(value) else str(value) for value in values.tolist()]
