"""The ``X``, ``y`` and ``groups`` of a Python call, as one table."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hnbapp.bayes.data_frames import (
    ColumnValues,
    as_array,
    column_at,
    column_place,
    is_data_frame,
    take_rows,
    without_columns,
)
from hnbapp.bayes.groups import one_for_each_row
from hnbapp.errors import InputError
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.in_memory import table_of_columns

Columns = str | int | Iterable[str | int] | None
"""The name or position of a column of X, or several."""


class GivenTable:
    def __init__(self, X: Any, y: Any, groups: Any, missing: Sequence[str]) -> None:
        if isinstance(X, str | os.PathLike):
            raise InputError("X must be a data frame or an array. Read a file with pandas.read_csv first.")
        self._frame = X if is_data_frame(X) else as_array(X)
        shape = self._frame.shape
        if len(shape) != 2 or 0 in shape:
            raise InputError(
                f"X has the shape {shape}. Give a row for each example, and a column for each feature."
            )
        self._columns = [column_at(self._frame, place) for place in range(shape[1])]
        self.label = self._place_of(y, "y")
        self.group = None if groups is None else self._place_of(groups, "groups")
        self.table = table_of_columns(self._columns, missing)

    def places(self, columns: Columns, argument: str) -> list[int] | None:
        if columns is None:
            return None
        several = columns if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
        return [column_place(self._frame, column, argument) for column in several]

    def own_rows(self, data: Dataset, ignored: Sequence[int]) -> tuple[Any, NDArray[Any]]:
        """The user's own X and y for the rows of ``data``, without the label, the group and ``ignored``."""
        rows = data.row_numbers - 1
        hidden = [place for place, role in enumerate(data.roles) if role in (Role.LABEL, Role.GROUP)]
        frame = without_columns(self._frame, [*hidden, *ignored])
        return take_rows(frame, rows), self._columns[self.label].values[rows]

    def _place_of(self, given: Any, argument: str) -> int:
        """A column of X that is given by its name or position, or else a new column of the values given."""
        if isinstance(given, str | Integral):
            return column_place(self._frame, given, argument)
        values = one_for_each_row(given, self._frame.shape[0], argument)
        name = getattr(given, "name", None)
        # With groups=X["tree"], that column must not stay behind as a feature.
        for place, column in enumerate(self._columns):
            if column.name == name and np.array_equal(column.values.astype(str), values.astype(str)):
                return place
        self._columns.append(ColumnValues(name if name and isinstance(name, str) else argument, values))
        return len(self._columns) - 1
