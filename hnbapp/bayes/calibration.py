"""Making a product of overlapping rows honest: its log is divided by a temperature that grows with n."""

import numpy as np

from hnbapp.arrays import Bools, Floats

# A lead beyond about this many nats grows only slowly: a large lead is wrong more often than it claims.
SOFT_LIMIT = 8.0
_BINS = 10


def temper(sums: Floats, temperature: Floats) -> Floats:
    """Calibrated log scores from summed log-likelihoods ``[..., class]``. The classes keep their order."""
    behind = (sums.max(axis=-1, keepdims=True) - sums) / np.asarray(temperature)[..., None]
    scores: Floats = -SOFT_LIMIT * np.log1p(behind / SOFT_LIMIT)
    return scores


def calibration_error(confidence: Floats, correct: Bools) -> float:
    """The expected gap between confidence and accuracy, over ten equal bins of confidence."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
