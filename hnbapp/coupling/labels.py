"""Matching labelled input, such as a dict or a pandas object, to the classes by label and not by position."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hnbapp.arrays import Floats
from hnbapp.errors import InputError

Priors = ArrayLike | Mapping[Any, float]


def numbers(given: Any, what: str) -> Floats:
    try:
        return np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {what} must be numbers in rows of equal length: {error}") from None


def labelled_matrix(matrix: Any) -> tuple[Floats, list[Any] | None]:
    """The cells, with a data frame's columns in the order of its rows, and its classes if it names any."""
    cells = numbers(matrix, "matrix")
    if not hasattr(matrix, "columns"):
        return cells, None
    across = list(matrix.columns)
    down = list(getattr(matrix, "index", across))
    order = _places(across, down)
    if order is not None:
        return cells[:, order], None if _counts_from_zero(down) else down
    for labels in (down, across):
        if not _counts_from_zero(labels):
            return cells, labels
    return cells, None


def in_class_order(priors: Any, classes: Sequence[Any] | None, what: str = "prior") -> Floats | None:
    """The priors, if any, as ``[..., class]``. ``classes`` is None where they have only positions."""
    if priors is None:
        return None
    if isinstance(priors, Mapping):
        labels = list(priors)
        values = numbers(list(priors.values()), f"{what}s")
    else:
        values = numbers(priors, f"{what}s")
        if not hasattr(priors, "keys"):  # Only a pandas object has labels.
            return values
        labels = list(priors.keys())
    order = _places(labels, range(len(labels)) if classes is None else classes)
    if order is not None:
        return values[..., order]
    if not isinstance(priors, Mapping) and _counts_from_zero(labels):
        return values
    if classes is not None:
        raise InputError(
            f"The {what}s are labelled {_listed(labels)}, but the classes are {_listed(classes)}. "
            f"Give one {what} for each class."
        )
    if labels != sorted(labels, key=lambda label: (isinstance(label, str), label)):
        warnings.warn(
            f"The {what}s have labels but the matrix has none, so they are taken in the order given: "
            f"{_listed(labels)}. Pass the matrix as a labelled data frame to match them by label.",
            stacklevel=3,
        )
    return values


def _places(labels: Sequence[Any], wanted: Sequence[Any]) -> list[int] | None:
    """Where each of ``wanted`` stands among ``labels``, or ``None`` if the two differ."""
    # A frame read from CSV has the class 1 in its index, and "1" among its columns.
    for key in (lambda label: label, str):
        place = {key(label): index for index, label in enumerate(labels)}
        if len(labels) == len(wanted) == len(place) and place.keys() == set(map(key, wanted)):
            return [place[key(label)] for label in wanted]
    return None


def _counts_from_zero(labels: Sequence[Any]) -> bool:
    """Whether these are the labels that pandas gives when nobody has chosen any."""
    return list(labels) == list(range(len(labels)))


def _listed(labels: Sequence[Any]) -> str:
    return ", ".join(map(str, labels))
