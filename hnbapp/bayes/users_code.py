"""Calling a user's own function or model, so that an error message says that the fault lies there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.errors import InputError

T = TypeVar("T")


class WrongTypeError(InputError, TypeError):
    """Still a ``TypeError``, which is what scikit-learn's callers expect."""


def name_of(code: object) -> str:
    """The name of a function, or that of a model's class."""
    return str(getattr(code, "__name__", type(code).__name__))


def has_method(model: object, name: str) -> bool:
    """Whether a user's model has this method. The app's own models declare theirs, and are never asked.

    scikit-learn decides at run time which methods a model has: a pipeline has those of its last step.
    """
    return hasattr(model, name)


@dataclass(frozen=True)
class UsersCode:
    title: str
    """How a sentence about it begins, as in "The model 'kde'"."""
    expected: str
    """A sentence that says what it should do."""

    def call(self, function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
        """The user's own error stays attached as the cause, so that a traceback shows their line."""
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            reason = f": {str(error).rstrip('.')}" if str(error) else ""
            kind = WrongTypeError if isinstance(error, TypeError) else InputError
            raise self.fault(f"raised {type(error).__name__}{reason}", kind) from error

    def numbers(self, answer: object, shape: tuple[int | None, ...], *, logs: bool = False) -> Floats:
        """The answer as finite floats. None in ``shape`` is any length. ``logs`` may be minus infinity."""
        try:
            values = np.asarray(answer)
            if values.dtype.kind == "O" and values.ndim:
                values = values.astype(float)
        except (TypeError, ValueError):
            raise self.fault("returned rows of different lengths, or values that are not numbers") from None
        if values.dtype.kind not in "fiub":
            kind = f"values of type {values.dtype.name}" if values.ndim else repr(answer)
            raise self.fault(f"returned {kind}, and not an array of real numbers")
        if not _has_shape(values, shape):
            wanted = str(shape).replace("None", "any")
            raise self.fault(f"returned the shape {values.shape}, and not {wanted}")

        values = values.astype(float)
        if values.max() < np.inf and (logs or values.min() > -np.inf):
            return values
        is_infinite = np.isposinf(values) if logs else np.isinf(values)
        for what, is_bad in (("NaN", np.isnan(values)), ("infinity", is_infinite)):
            if is_bad.any():
                rows = np.unique(np.nonzero(is_bad)[0])
                raise self.fault(
                    f"returned {what} in {len(rows)} of {len(values)} rows, first in row {rows[0]}"
                )
        return values

    def fault(self, what: str, kind: type[InputError] = InputError) -> InputError:
        return kind(f"{self.title} {what}. {self.expected}")


def _has_shape(values: np.ndarray, shape: tuple[int | None, ...]) -> bool:
    if values.ndim != len(shape) or not values.size:
        return False
    return all(wanted in (None, length) for length, wanted in zip(values.shape, shape, strict=True))
