"""Calibrating a product of n overlapping rows: its log is divided by a temperature that grows with n."""

import numpy as np

from hnbapp.arrays import Floats

# Log-odds beyond about this value grow only slowly, as a large lead is wrong more often than it claims.
SOFT_LIMIT = 8.0


def temper(sums: Floats, temperature: Floats) -> Floats:
    """Calibrated log scores from summed log-likelihoods ``[..., class]``. The classes keep their order."""
    behind = (sums.max(axis=-1, keepdims=True) - sums) / np.asarray(temperature)[..., None]
    scores: Floats = -SOFT_LIMIT * np.log1p(behind / SOFT_LIMIT)
    return scores
