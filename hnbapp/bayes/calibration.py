"""Making a product of overlapping rows honest: its log is divided by a temperature that grows with n."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.model import posterior

# A lead beyond about this many nats grows only slowly: a large lead is wrong more often than it claims.
_SOFT_LIMIT = 8.0
_SHIFTS = np.linspace(-1, 1, 21)
_PRIOR_SD = 0.12
_EXPONENTS = (0.3, 0.85)
_BINS = 10


@dataclass(frozen=True)
class Temperature:
    """T = a n^b for a set of n rows."""

    a: float
    b: float

    def at(self, rows: Floats | Ints | int) -> Floats:
        result: Floats = self.a * np.maximum(rows, 1) ** self.b
        return result

    def shifted(self, shifts: dict[int, float]) -> Self:
        """The temperature whose log differs from this one's by the given amounts at two set sizes."""
        (small, low), (large, high) = sorted(shifts.items())
        b = float(np.clip(self.b + (high - low) / np.log(large / small), *_EXPONENTS))
        return type(self)(float(self.at(small) * np.exp(low) / small**b), b)


def temper(sums: Floats, temperature: Floats) -> Floats:
    """Calibrated log scores from summed log-likelihoods ``[..., class]``. The classes keep their order."""
    behind = (sums.max(axis=-1, keepdims=True) - sums) / np.asarray(temperature)[..., None]
    scores: Floats = -_SOFT_LIMIT * np.log1p(behind / _SOFT_LIMIT)
    return scores


def fit_shift(trials: Sequence[tuple[Floats, Ints]], temperature: Floats) -> float:
    """The change of log temperature that best predicts held-out ``(sums, true classes)``.

    A prior pulls it toward none, because a small class makes too few mistakes to learn from.
    """
    losses = _SHIFTS**2 / (2 * _PRIOR_SD**2)
    for sums, truth in trials:
        for index, shift in enumerate(_SHIFTS):
            shares = posterior(temper(sums, temperature * np.exp(shift)))
            losses[index] -= np.log(shares[np.arange(len(truth)), truth]).sum()
    weights = posterior(-losses)
    return float(weights @ _SHIFTS)


def calibration_error(confidence: Floats, correct: Bools) -> float:
    """The expected gap between confidence and accuracy, over ten equal bins of confidence."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
