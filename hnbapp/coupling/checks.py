"""From the numbers that people give to logits and priors. Every refusal names the cell and the remedy."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from string import ascii_uppercase

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.elimination import CELLS_IN_CACHE
from hnbapp.coupling.logits import clipped, mirrored
from hnbapp.errors import InputError
from hnbapp.limits import MAX_COMPETITORS, MAX_MATRIX_CLASSES, MAX_NAME_LENGTH, require_within

USUAL_CLIP = 0.001
"""For real classifiers, which are often sure about a row that is of neither of their two classes."""
# Two cells, each rounded to two places, can miss 1 by 0.01.
_ROUNDING = 0.01 + 1e-9
_LARGEST_LOGIT = 1e6
_WIDEST_PRIOR_RATIO = 1e30


class CertainPair(InputError):
    """A pair is exactly 0 or 1, which clipping would mend."""


def letters(count: int) -> tuple[str, ...]:
    """A, B, ... Z, AA, AB, ..."""
    two_letters = (first + second for first in ascii_uppercase for second in ascii_uppercase)
    return tuple(islice(chain(ascii_uppercase, two_letters), count))


def cell_name(names: Sequence[str], row: int, column: int) -> str:
    return f"Row {row + 1}, column {column + 1} ({names[row]} against {names[column]})"


def check_class_count(count: int, *, counts: bool = False) -> None:
    """Counts of wins can be ranked without showing their matrix, so they may have more classes."""
    if counts:
        require_within(count, MAX_COMPETITORS, "competitors", "Leave out those with the fewest games.")
    else:
        require_within(count, MAX_MATRIX_CLASSES, "classes in a matrix", "Leave some classes out.")
    if count < 2:
        raise InputError("A matrix needs at least two classes. Give it a row and a column for each.")


def check_names(names: Sequence[str], *, counts: bool = False) -> None:
    check_class_count(len(names), counts=counts)
    for index, name in enumerate(names):
        if not name.strip():
            raise InputError(f"Class {index + 1} has no name. Give it one.")
        require_within(len(name), MAX_NAME_LENGTH, "characters in a name", f"Shorten class {index + 1}'s.")
        if name in names[:index]:
            raise InputError(f"Two classes are called {name}. Give each its own name.")


def check_clip(clip: float | None) -> None:
    if clip is not None and not 0 < clip < 0.5:
        raise InputError(f"Cannot clip at {clip:g}. Choose a number above 0 and below 0.5, such as 0.001.")


def checked_probabilities(r: Floats, names: Sequence[str], *, clip: float | None = None) -> Floats:
    """The logits of ``r``, whose diagonal is ignored. NaN is a blank cell, to be filled from its mirror."""
    check_clip(clip)
    r = np.where(np.eye(len(names), dtype=bool), 0.5, r)
    mirror = r.swapaxes(-1, -2)
    _refuse((r < 0) | (r > 1), names, lambda at: f"is {r[at]:g}. Give a probability between 0 and 1.")
    _refuse_blank_pairs(r, names)
    _refuse(
        np.abs(r + mirror - 1) > _ROUNDING,
        names,
        lambda at: (
            f"is {r[at]:g} and the opposite cell is {mirror[at]:g}. They sum to {r[at] + mirror[at]:g}, "
            "not 1. Correct one of them, or leave one blank."
        ),
    )
    # Where one cell is rounded and the opposite one has more digits, use the more exact one.
    two_places = (r == r.round(2)) & (mirror != mirror.round(2)) & ~np.isnan(mirror)
    wins = np.where(np.isnan(r) | two_places, 1 - mirror, r)
    losses = wins.swapaxes(-1, -2)
    if clip is None:
        _refuse(
            ((wins == 0) | (losses == 0)) & ((r == 0) | (r == 1)),
            names,
            lambda at: (
                f"is {r[at]:g}, a certainty that no prior could move. Give a value between 0 and 1, "
                "clip the matrix (keep each cell away from 0 and 1), or remove the class that loses."
            ),
            CertainPair,
        )
    with np.errstate(divide="ignore"):
        return clipped(np.log(wins) - np.log(losses), clip)


def checked_logits(logits: Floats, names: Sequence[str], *, clip: float | None = None) -> Floats:
    """The same for a matrix that is given as logits."""
    check_clip(clip)
    if logits.max(initial=0) <= _LARGEST_LOGIT and _is_antisymmetric(logits):
        return clipped(logits, clip)
    given = clipped(np.where(np.eye(len(names), dtype=bool), 0.0, logits), clip)
    mirror = given.swapaxes(-1, -2)
    _refuse(
        np.abs(given) > _LARGEST_LOGIT,
        names,
        lambda at: f"is {given[at]:g}. Give a logit within ±{_LARGEST_LOGIT:,.0f}, or clip the matrix.",
    )
    _refuse_blank_pairs(given, names)
    _refuse(
        np.abs(given + mirror) > _ROUNDING,
        names,
        lambda at: f"is {given[at]:g} and the opposite cell is {mirror[at]:g}. They must sum to 0.",
    )
    return mirrored(np.where(np.isnan(given), -mirror, given))


def checked_priors(
    priors: Floats | Sequence[float] | None, names: Sequence[str], what: str = "prior"
) -> Floats:
    """Priors ``[..., class]`` that sum to 1; ``None`` means equal ones."""
    values = np.ones(len(names)) if priors is None else np.atleast_1d(np.asarray(priors, dtype=float))
    if values.shape[-1] != len(names):
        raise InputError(
            f"There are {len(names)} classes but {values.shape[-1]} {what}s. Give one for each class."
        )
    is_valid = np.isfinite(values) & (values > 0)
    if not is_valid.all():
        at = _first_place(~is_valid)
        raise InputError(
            f"The {what} of {names[at[-1]]} is {values[at]:g}. Give a number above 0, or remove the class."
        )
    values = values / values.max(axis=-1, keepdims=True)
    is_tiny = values < 1 / _WIDEST_PRIOR_RATIO
    if is_tiny.any():
        at = _first_place(is_tiny)
        raise InputError(
            f"The {what} of {names[at[-1]]} is under {1 / _WIDEST_PRIOR_RATIO:g} of the largest. "
            "Raise it, or remove the class."
        )
    return np.asarray(values / values.sum(axis=-1, keepdims=True))


def _is_antisymmetric(logits: Floats) -> bool:
    """This goes in pieces that fit the processor's cache, or it would take longer than the combining."""
    flat = logits.reshape(-1, *logits.shape[-2:])
    chunks = np.array_split(flat, flat.size // CELLS_IN_CACHE + 1)
    return all((chunk == -chunk.swapaxes(-1, -2)).all() for chunk in chunks)


def _first_place(mask: Bools) -> tuple[int, ...]:
    return tuple(int(index) for index in np.unravel_index(mask.argmax(), mask.shape))


def _refuse_blank_pairs(matrix: Floats, names: Sequence[str]) -> None:
    blank = np.isnan(matrix)
    _refuse(
        blank & blank.swapaxes(-1, -2),
        names,
        lambda at: (
            f"has no value: {names[at[-2]]} and {names[at[-1]]} were never compared. "
            "Give this pair a probability, or remove one of the two classes."
        ),
    )


def _refuse(
    wrong: Bools,
    names: Sequence[str],
    complaint: Callable[[tuple[int, ...]], str],
    kind: type[InputError] = InputError,
) -> None:
    """Raise an error about the first cell that is ``wrong``, if one is."""
    if wrong.any():
        at = _first_place(wrong)
        batch = f" of matrix {list(at[:-2])}" if at[:-2] else ""
        raise kind(f"{cell_name(names, *at[-2:])}{batch} {complaint(at)}")
