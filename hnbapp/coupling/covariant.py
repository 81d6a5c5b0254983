"""The Bayes covariant methods, and the contradiction in a matrix that no priors can change."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.elimination import batch_last, least_squares
from hnbapp.coupling.logits import differences

# A fixed count: a stopping rule could end at different rounds in the two orders, and open a gap.
_ROBUST_ROUNDS = 10
# A pair has half its weight once its residual is this many times the median one.
_MEDIANS_TO_HALF_WEIGHT = 1.5
_LEAST_SCALE = 0.25


def covariant(logits: Floats) -> Floats:
    """Šuch and Barreda: ``log p_i = Σ_j L_ij / K``, the least-squares fit of ``s_i - s_j`` to ``L_ij``."""
    classes = logits.shape[-1]
    # As a product, because numpy sums along a short axis several times slower.
    means: Floats = logits.reshape(-1, classes) @ np.full(classes, 1 / classes)
    return means.reshape(logits.shape[:-1])


def residuals(logits: Floats) -> Floats:
    """What is left of each logit after the covariant fit. All are zero when the matrix is consistent."""
    return logits - differences(covariant(logits))


def inconsistency(logits: Floats) -> Floats:
    """The root mean square of the pairs' residuals."""
    classes = logits.shape[-1]
    return np.asarray(np.sqrt((residuals(logits) ** 2).sum(axis=(-1, -2)) / (classes * (classes - 1))))


def covariant_robust(logits: Floats) -> Floats:
    """Refit with weights ``1 / (scale² + residual²)``, so that a pair that contradicts the rest counts less.

    The correction sees only the residuals, which priors do not move, so the method stays covariant.
    """
    if logits.shape[-1] <= 3:
        return covariant(logits)  # one cycle: its three residuals are equal, and so are their weights
    return covariant(logits) + batch_last(_robust_correction, residuals(logits))


def _robust_correction(left_over: Floats) -> Floats:
    correction: Floats = np.zeros(left_over.shape[1:])
    pairs = np.triu_indices(len(left_over), 1)
    for _ in range(_ROBUST_ROUNDS):
        misfit = np.abs(left_over - (correction[:, None] - correction))
        scale = np.hypot(_LEAST_SCALE, _MEDIANS_TO_HALF_WEIGHT * np.median(misfit[pairs], axis=0))
        weights = 1 / (scale**2 + misfit**2)
        correction = least_squares(weights, weights * left_over)
    return correction
