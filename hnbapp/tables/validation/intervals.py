"""How far a cross-validated accuracy, or the gap between two, could be from the truth.

The independent *units* are the groups if there are any, and otherwise the sets. Repeats use the same rows
again, so they add no units.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.wilson import Z_95, wilson

SHARED_TRAINING = 1 + 2 / np.pi
"""How much cross-validation can multiply a variance, as each row helps to train the other folds' models.

Two rows in different folds each sway the other's answer, and in the same direction. That doubles the variance
of the part of a right-or-wrong answer that is linear in the evidence, which on pure noise is 2/π of it.
"""


def unit_moments(right: Bools, groups: Ints | None, places: Ints, size_count: int) -> Floats:
    """For each set size, Σ v vᵀ over the units, where v is (sets that each rule got right..., sets, 1).

    ``right`` is ``[set, rule]``. Each set has its group, and its size's place, which must not decrease.
    The moments of several folds add up.
    """
    counts = np.ones((len(right), right.shape[1] + 2))
    counts[:, :-2] = right
    if groups is not None and len(groups):
        _, firsts, units = np.unique(
            places * (int(groups.max()) + 1) + groups, return_index=True, return_inverse=True
        )
        counts, places = np.column_stack([np.bincount(units, each) for each in counts.T]), places[firsts]
        counts[:, -1] = 1
    return np.array([each.T @ each for each in np.split(counts, places.searchsorted(range(1, size_count)))])


@dataclass(frozen=True)
class Comparison:
    """One rule's accuracy minus another's on the same sets, with its 95 % interval."""

    difference: float
    low: float
    high: float
    p_value: float

    @property
    def differs(self) -> bool:
        return self.p_value < 0.05


@dataclass(frozen=True)
class Spread:
    moments: Floats
    """``unit_moments`` of one repeat, or their mean over the repeats."""
    grouped: bool

    @property
    def units(self) -> float:
        return float(self.moments[-1, -1])

    def interval(self, rule: int) -> tuple[float, float]:
        """Wilson's interval, for as many independent trials as would give the variance that was seen."""
        share, variance = self._mean_and_variance(np.eye(len(self.moments))[rule])
        trials = float(self.moments[-2, -1])
        if self.grouped:
            # With no mistake at all, nothing shows that a group's sets can differ.
            trials = min(trials, share * (1 - share) / variance) if variance > 1e-15 else self.units
            trials *= (Z_95 / self._critical_value) ** 2
        return wilson(share, trials / SHARED_TRAINING)

    def compare(self, rule: int, other: int) -> Comparison:
        """A paired t test, with each unit's difference as one observation."""
        weights = np.eye(len(self.moments))
        gap, variance = self._mean_and_variance(weights[rule] - weights[other])
        # A few units may all agree by luck, so the error is never less than one differing unit would give.
        error = sqrt(SHARED_TRAINING * max(variance, 1 / self.units**2))
        reach = self._critical_value * error
        p_value = 2 * float(stdtr(self._freedom, -abs(gap) / error))
        return Comparison(gap, max(-1.0, gap - reach), min(1.0, gap + reach), p_value)

    @property
    def _freedom(self) -> float:
        return max(1.0, self.units - 1)

    @property
    def _critical_value(self) -> float:
        return float(stdtrit(self._freedom, 0.975))

    def _mean_and_variance(self, weights: Floats) -> tuple[float, float]:
        """The mean over sets of a weighted sum of the rules' marks, and that mean's variance."""
        sets = self.moments[-2, -1]
        mean = float(weights @ self.moments[:, -1] / sets)
        residual = weights - mean * np.eye(len(weights))[-2]
        return mean, float(residual @ self.moments @ residual / sets**2 * self.units / self._freedom)
