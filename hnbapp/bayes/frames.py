"""A data frame's text, categorical and boolean columns as the category codes that models take."""

from typing import Any

import numpy as np


def is_absent(value: object) -> bool:
    """None, NaN, or pandas' NA and NaT, none of which equals itself."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def _is_frame(table: Any) -> bool:
    return hasattr(table, "isetitem")


class FrameCoder:
    """Codes go by value, so two frames need not list their categories in the same order."""

    def __init__(self, table: Any) -> None:
        kinds = table.infer_objects().dtypes if _is_frame(table) else ()
        self.codes: dict[int, dict[object, int]] = {
            place: {} for place, dtype in enumerate(kinds) if dtype.kind in "ObSU"
        }
        """For the position of each such column, its values' codes."""
        self._width = len(kinds)

    def encode(self, table: Any, *, learn: bool = False) -> Any:
        """The same table in numbers. Missing values become NaN, as do new ones unless we ``learn``."""
        if not self.codes:
            return table
        coded: Any = table.copy() if _is_frame(table) else np.array(table, dtype=object)
        if coded.shape[1:] != (self._width,):
            return table  # scikit-learn will say what is wrong with its shape.
        for place, codes in self.codes.items():
            values = (coded.iloc if _is_frame(coded) else coded)[:, place].tolist()
            if learn:
                for value in dict.fromkeys(values):
                    if not is_absent(value):
                        codes.setdefault(value, len(codes))
            column = np.array([codes.get(value, np.nan) for value in values], dtype=float)
            if _is_frame(coded):
                coded.isetitem(place, column)
            else:
                coded[:, place] = column
        return coded
