"""Probabilities, logits, and the effect of new priors on them."""

import numpy as np

from hnbapp.arrays import Floats


def logit(r: Floats | float) -> Floats:
    return np.asarray(np.log(r) - np.log1p(-r))


def probabilities(logits: Floats) -> Floats:
    """``r_ij``, to full relative precision however small it is."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -logits)))


def differences(scores: Floats) -> Floats:
    """``s_i - s_j``: the logits that agree exactly with the log scores ``[..., class]``."""
    return scores[..., :, None] - scores[..., None, :]


def mirrored(matrix: Floats) -> Floats:
    """The logits whose upper triangle is that of ``matrix``."""
    upper = np.triu(matrix, 1)
    return upper - upper.swapaxes(-1, -2)


def clipped(logits: Floats, clip: float | None) -> Floats:
    """Keep every ``r_ij`` between ``clip`` and ``1 - clip``. Done after reweighting, it breaks covariance."""
    return logits if clip is None else np.clip(logits, logit(clip), -logit(clip))


def reweighted(logits: Floats, log_q: Floats) -> Floats:
    """Equation 6, for ``q`` = new prior / trained prior."""
    return logits + differences(log_q)


def normalised(scores: Floats) -> Floats:
    """The probabilities that are proportional to ``exp(scores)``."""
    # Class by class in memory, since numpy reduces slowly along a short last axis.
    weights = np.array(scores, dtype=float, order="F")
    weights -= weights.max(axis=-1, keepdims=True)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def total_variation(p: Floats, q: Floats) -> Floats:
    """``Σ |p - q| / 2``: the distance between two distributions, from 0 to 1."""
    return np.asarray(np.abs(p - q).sum(axis=-1) / 2)
