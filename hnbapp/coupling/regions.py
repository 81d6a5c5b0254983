"""Where on the vowel plane each class wins under a combining method, with the priors before and after."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from contourpy import contour_generator

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.methods import compare, winner_differs
from hnbapp.coupling.plane import VowelPlane

# Log probabilities change smoothly over the plane. So few matrices are combined, and the rest is
# interpolated, which is quick enough to follow a slider.
_COARSE_POINTS = 32
_FINE_POINTS = 160
_LEAST_PROBABILITY = 1e-12
_STRIP_BORDER = _FINE_POINTS // 8
Outlines = list[Floats]
"""Closed outlines, each ``[corner, 2]``. A place is inside unless their turns around it add up to 0."""


@dataclass(frozen=True, eq=False)
class Regions:
    before: list[Outlines]
    """Where each class wins with the priors before combining."""
    strips: list[Outlines]
    """Together, these cover the places where the other order has another winner. Empty if there are none."""
    strip_middle: Floats | None
    """A place well inside a strip, and away from the plane's edges."""


def regions_of(plane: VowelPlane, method: str, log_q: Floats) -> Regions:
    answer = compare(method, plane.logits(_grid(plane, _COARSE_POINTS)), log_q)
    places = _grid(plane, _FINE_POINTS)
    leads_before = _leads(answer.before)
    before = [_where_positive(lead, places) for lead in leads_before]
    if np.allclose(answer.before, answer.after):
        return Regions(before, [], None)
    leads_after = _leads(answer.after)
    after = [_where_positive(lead, places) for lead in leads_after]
    # An outline that runs backwards cancels the other where they overlap. What is left is in one region only.
    strips = [
        [*ours, *(outline[::-1] for outline in theirs)] for ours, theirs in zip(before, after, strict=True)
    ]

    depth = np.minimum(leads_before, -leads_after).max(axis=0)
    inner = np.s_[_STRIP_BORDER:-_STRIP_BORDER, _STRIP_BORDER:-_STRIP_BORDER]
    deepest = places[inner].reshape(-1, 2)[depth[inner].argmax()]
    there = compare(method, plane.logits(deepest), log_q)
    return Regions(before, strips, deepest if winner_differs(there.before, there.after) else None)


def _grid(plane: VowelPlane, count: int) -> Floats:
    """``[row, column, 2]``"""
    return np.stack(np.meshgrid(*np.linspace(plane.low, plane.high, count).T), axis=-1)


def _leads(p: Floats) -> Floats:
    """From ``[row, column, class]`` on the coarse grid to each class's log-odds against its best rival.

    The result is ``[class, row, column]``, on the fine grid.
    """
    coarse = np.log(np.maximum(np.moveaxis(p, -1, 0), _LEAST_PROBABILITY))
    distances = np.linspace(0, _COARSE_POINTS - 1, _FINE_POINTS)[:, None] - np.arange(_COARSE_POINTS)
    interpolation = np.maximum(0, 1 - np.abs(distances))
    fine = interpolation @ coarse @ interpolation.T
    return np.array([fine[index] - np.delete(fine, index, axis=0).max(axis=0) for index in range(len(fine))])


def _where_positive(values: Floats, places: Floats) -> Outlines:
    tracer = contour_generator(places[..., 0], places[..., 1], values, fill_type="OuterOffset")
    corners, starts = cast(tuple[list[Floats], list[Ints]], tracer.filled(0, np.inf))
    return [outline for each, at in zip(corners, starts, strict=True) for outline in np.split(each, at[1:-1])]
