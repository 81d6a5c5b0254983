"""Tables as Python holds them (pandas, polars, arrays and lists), and their columns as numbers."""

import datetime
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from hnbapp.arrays import Floats
from hnbapp.bayes.users_code import WrongTypeError
from hnbapp.errors import InputError

_DATES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
_FEW_CODES = 10


def is_absent(value: object) -> bool:
    """None, NaN, or pandas' NA and NaT, none of which equals itself."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def is_data_frame(table: Any) -> bool:
    return hasattr(table, "columns") and hasattr(table, "dtypes")


def as_array(values: Any) -> NDArray[Any]:
    """numpy alone would turn the numbers and NaN of a list that also holds words into text."""
    if issparse(values):
        raise WrongTypeError("X is a sparse matrix, and a dense one is needed here. Pass X.toarray().")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("The rows differ in length. Give None for a value that is missing.") from None
    if array.dtype.kind in "US" and not hasattr(values, "dtype"):
        return np.array(values, dtype=object)
    return array


def column_place(table: Any, column: object, argument: str) -> int:
    """Where a column stands, from its name or its position. ``argument`` is for the message."""
    names = list(table.columns) if is_data_frame(table) else []
    width = table.shape[1]
    if isinstance(column, Integral) and not isinstance(column, bool) and -width <= int(column) < width:
        return int(column) % int(width)
    if isinstance(column, str) and column in names:
        return names.index(column)
    if names:
        remedy = f"Its columns are {', '.join(map(repr, names[:12]))}{' and more' if width > 12 else ''}."
    else:
        remedy = f"X has no column names, so give a position from 0 to {width - 1}."
    raise InputError(f"{argument} names {column!r}, which is not a column of X. {remedy}")


def without_columns(table: Any, places: Collection[int]) -> Any:
    """The same kind of table, without some columns."""
    kept = [place for place in range(table.shape[1]) if place not in places]
    return table.iloc[:, kept] if hasattr(table, "iloc") else table[:, kept]


def take_rows(table: Any, which: Any) -> Any:
    return table.iloc[which] if hasattr(table, "iloc") else table[which]


@dataclass(frozen=True)
class ColumnValues:
    name: str
    values: NDArray[Any]
    is_categorical: bool = False
    """The frame itself declares the values to be categories."""


def column_at(table: Any, place: int) -> ColumnValues:
    """An array's columns get the names that scikit-learn gives them: x0, x1 and so on."""
    if not is_data_frame(table):
        return ColumnValues(f"x{place}", table[:, place])
    series = table.iloc[:, place] if hasattr(table, "iloc") else table[:, place]
    name = f"x{place}" if series.name == place else str(series.name)
    return ColumnValues(name, np.asarray(series), str(series.dtype) == "category")


class CategoryCoder:
    """Turns words into category codes. Codes go by value, so two frames may list them in any order."""

    def __init__(self, table: Any, discrete: Collection[int]) -> None:
        """``table`` is a frame or a two-dimensional array. ``discrete`` are places that the user named."""
        self.codes: dict[int, dict[object, int]] = {}
        """For the position of each column of categories, its values' codes."""
        if _is_plain(table):
            return
        for place in range(table.shape[1]):
            column = column_at(table, place)
            if column.is_categorical or _holds_categories(column, is_data_frame(table), place in discrete):
                self.codes[place] = {}

    def encode(self, table: Any, *, learn: bool = False) -> Floats:
        """``[row, feature]``. Missing values become NaN, as do new categories unless we ``learn``."""
        if _is_plain(table) and not self.codes:
            return np.asarray(table, dtype=float)
        rows = np.empty(table.shape, order="F")
        for place in range(table.shape[1]):
            column = column_at(table, place)
            if place in self.codes:
                rows[:, place] = _coded(column, self.codes[place], learn)
            else:
                rows[:, place] = _numbers(column)
        return rows


def _is_plain(table: Any) -> bool:
    """Whether it is an array of booleans, integers or floats."""
    return not is_data_frame(table) and table.dtype.kind in "biuf"


def _holds_categories(column: ColumnValues, in_frame: bool, is_named_discrete: bool) -> bool:
    if column.values.dtype.kind in "iufc":
        return False
    present = [value for value in _cells(column) if not is_absent(value)]
    kinds = set(map(type, present))
    if any(issubclass(kind, _DATES) for kind in kinds) and not is_named_discrete:
        raise InputError(
            f"The column {column.name!r} holds dates or times. Leave it out, or turn it into numbers, "
            "such as the month or the days since the start."
        )
    are_numbers = bool not in kinds and all(issubclass(kind, Real | Decimal) for kind in kinds)
    if (present and are_numbers) or any(kind.__hash__ is None for kind in kinds):
        return False
    distinct = set(present)
    numbers = sum(map(_spells_a_number, distinct))
    # An array of text has no other way to hold numbers.
    if not in_frame and numbers == len(distinct):
        return False
    if numbers > max(_FEW_CODES, len(distinct) / 2) and not is_named_discrete:
        warnings.warn(
            f"The column {column.name!r} holds text, so each of its {len(distinct):,} values is a category, "
            "although most look like numbers. Convert it to numbers, with NaN for a missing value. "
            "If they are categories, name the column in discrete.",
            stacklevel=2,
        )
    return True


def _cells(column: ColumnValues) -> list[Any]:
    # tolist() would turn numpy's dates into whole numbers.
    return list(column.values) if column.values.dtype.kind in "mM" else list(column.values.tolist())


def _spells_a_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _coded(column: ColumnValues, codes: dict[object, int], learn: bool) -> list[float]:
    values = _cells(column)
    if learn:
        for value in dict.fromkeys(values):
            if not is_absent(value):
                codes.setdefault(value, len(codes))
    return [codes.get(value, np.nan) for value in values]


def _numbers(column: ColumnValues) -> Floats:
    if column.values.dtype.kind in "biuf":
        return column.values
    try:
        return np.array([np.nan if is_absent(value) else float(value) for value in _cells(column)])
    except (TypeError, ValueError) as error:
        kind = WrongTypeError if isinstance(error, TypeError) else InputError
        raise kind(f"The column {column.name!r} must hold numbers, with NaN for missing: {error}.") from None
