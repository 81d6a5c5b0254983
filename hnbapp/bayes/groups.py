"""Which rows belong together, as a scikit-learn estimator is told: by ``groups``, or by a column of X."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from hnbapp.arrays import Ints
from hnbapp.bayes.data_frames import (
    as_array,
    column_at,
    column_place,
    is_absent,
    is_data_frame,
    without_columns,
)
from hnbapp.errors import InputError


def split_off_groups(table: Any, group_column: str | int) -> tuple[Any, NDArray[Any]]:
    """The features, and each row's group."""
    if issparse(table):
        raise InputError("A sparse X cannot hold the group_column. Pass X.toarray(), or use groups instead.")
    if not is_data_frame(table):
        table = as_array(table)
    if len(table.shape) != 2:
        raise InputError("X must be a table of rows and columns, one of which is the group_column.")
    place = column_place(table, group_column, "group_column")
    return without_columns(table, [place]), column_at(table, place).values


def one_for_each_row(values: Any, rows: int, argument: str) -> NDArray[Any]:
    if isinstance(values, list | tuple) and values and isinstance(values[0], tuple):
        array = np.fromiter(values, dtype=object)
    else:
        array = as_array(values)
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"{argument} has the shape {array.shape}. Give one value for each of the {rows} rows."
        )
    if len(array) != rows:
        raise InputError(f"{argument} has {len(array)} values for {rows} rows. Give one for each row.")
    return array


def group_numbers(groups: Any, rows: int) -> Ints:
    """Each row's group, numbered from 0. A row with no group stands alone."""
    if isinstance(groups, str):
        raise InputError(
            f"groups is the text {groups!r}, but must hold one value for each row. To take the groups from "
            f"that column of X, make the estimator with group_column={groups!r}."
        )
    names = one_for_each_row(groups, rows, "groups")
    if names.dtype.kind in "iu" and names.min() >= 0 and names.max() < 10 * rows:
        # Small whole numbers need no sorting: a name's number is how many smaller names are in use.
        places = names.astype(np.intp, copy=False)
        return (np.cumsum(np.bincount(places) > 0) - 1).take(places)
    if names.dtype.kind in "iuf":
        return np.unique(names, return_inverse=True, equal_nan=False)[1]
    values = names.tolist()
    number_of = dict.fromkeys(values, -1)
    present = [name for name in number_of if isinstance(name, str) or not is_absent(name)]
    number_of.update(zip(present, range(len(present)), strict=True))
    numbers = np.fromiter(map(number_of.__getitem__, values), np.intp, rows)
    alone = np.flatnonzero(numbers < 0)
    numbers[alone] = len(present) + np.arange(len(alone))
    return numbers


def warn_of_mixed_groups(groups: Any, labels: NDArray[Any]) -> None:
    """A group that suits cross-validation, such as all of one speaker's vowels, may not share a class."""
    numbers = group_numbers(groups, len(labels))
    one_label = np.empty(numbers.max() + 1, dtype=labels.dtype)
    one_label[numbers] = labels
    mixed = np.unique(numbers[one_label[numbers] != labels])
    if len(mixed):
        warnings.warn(
            f"{len(mixed):,} of the {len(one_label):,} groups hold rows with different labels. A group gets "
            "one answer, so some of its rows must be wrong. Group only rows that share a class.",
            stacklevel=3,
        )
