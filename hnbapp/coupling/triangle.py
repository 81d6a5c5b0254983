"""Three probabilities as a point in a triangle of side 1, with y running down from the first class."""

from functools import cache

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.sweeps import bradley_terry_flips

HEIGHT = float(np.sqrt(3) / 2)
CORNERS: Floats = np.array([[0.5, 0], [0, HEIGHT], [1, HEIGHT]])
"""Probabilities ``p`` lie at ``p @ CORNERS``."""
_TO_SHARES = np.linalg.inv(np.column_stack([CORNERS, np.ones(3)]))


def shares_at(places: Floats) -> Floats:
    """The probabilities at ``[..., 2]``; one is negative outside the triangle."""
    return np.asarray(places @ _TO_SHARES[:2] + _TO_SHARES[2])


def region(index: int) -> Floats:
    """The outline, as probabilities ``[corner, class]``, of the part in which one class wins."""
    corners = np.eye(3)
    one_midpoint = (corners[index] + corners[index - 1]) / 2
    other_midpoint = (corners[index] + corners[index - 2]) / 2
    return np.array([corners[index], one_midpoint, corners.mean(axis=0), other_midpoint])


def flip_map(problem: Problem, pixels: int) -> tuple[Bools, float]:
    """The priors at which the order changes Bradley-Terry's winner, ``[y, x]``, and their share of all."""
    inside, priors = _grid(pixels)
    flips = np.zeros(inside.shape, dtype=bool)
    flips[inside] = bradley_terry_flips(problem, priors)
    return flips, float(flips[inside].mean())


@cache
def _grid(pixels: int) -> tuple[Bools, Floats]:
    """Which pixels lie in the triangle, and the prior at each of those."""
    steps = (np.arange(pixels) + 0.5) / pixels
    shares = shares_at(np.stack(np.meshgrid(steps, steps * HEIGHT), axis=-1))
    inside = shares.min(axis=-1) > 0
    return inside, np.asfortranarray(shares[inside])
