"""The earlier methods, and two baselines. Each returns unnormalised log scores, ``[..., class]``."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.elimination import batch_last, least_squares, log_balance
from hnbapp.errors import InputError

# Log-odds are limited to this, so that a product of two probabilities cannot underflow.
_LARGEST_LOGIT = 300.0
_MOST_NEWTON_STEPS = 2000
# Newton's error is about the square of its last step.
_LAST_STEP = 1e-6
_TIE = 1e-9


def bradley_terry(logits: Floats, games: Floats | None = None) -> Floats:
    """Hastie and Tibshirani's maximum likelihood: ``Σ_j n_ij (r_ij - p_i / (p_i + p_j)) = 0`` for each ``i``.

    ``games`` is ``n_ij``, ``[class, class]``. Without it, every pair counts alike.
    """
    weights = 1.0 if games is None else games[..., None] / games.max()
    return batch_last(lambda chunk: _newton(chunk, weights), logits)


def _newton(logits: Floats, weights: Floats | float) -> Floats:
    """Newton's method on ``[class, class, matrix]``. Each matrix drops out once its steps are small."""
    r = weights * _probabilities_within(logits, _LARGEST_LOGIT)
    scores = log_balance(r)  # This start is near the answer, even for pairs close to 0 or 1.
    unsettled = np.arange(r.shape[-1])
    for _ in range(_MOST_NEWTON_STEPS):
        now = scores.take(unsettled, axis=-1)
        fitted = _probabilities_within(now[:, None] - now, 2 * _LARGEST_LOGIT)
        # r_ij - fitted_ij, written so that it stays exact when both are close to 1.
        residual = r * fitted.swapaxes(0, 1)
        step = least_squares(weights * fitted * fitted.swapaxes(0, 1), residual - residual.swapaxes(0, 1))
        size = np.ptp(step, axis=0) + 1e-300
        # A full step overshoots near 0 and 1; one scaled by log(1 + d) / d always gains likelihood.
        scores[:, unsettled] = now + step * (np.log1p(size) / size)
        moving = size > _LAST_STEP
        if not moving.any():
            return scores
        if not moving.all():
            unsettled = unsettled[moving]
            r = r.compress(moving, axis=-1)
    raise InputError("Bradley-Terry finds no answer for pairs this close to 0 and 1. Clip the matrix.")


def _probabilities_within(logits: Floats, limit: float) -> Floats:
    """The probabilities of logits that are first clipped to ±``limit``."""
    odds_against: Floats = np.exp(-logits.clip(-limit, limit))
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


def wu_lin_weng_1(logits: Floats) -> Floats:
    """Wu, Lin and Weng's first method: ``Σ_j r_ij p_j = p_i Σ_j r_ji``."""
    return batch_last(lambda chunk: log_balance(_probabilities_within(chunk, _LARGEST_LOGIT)), logits)


def wu_lin_weng_2(logits: Floats) -> Floats:
    """Their second, which libsvm uses: the ``p`` that minimises ``Σ (r_ji p_i - r_ij p_j)²``."""
    classes = logits.shape[-1]
    r = _wins(logits)
    # The quadratic form is singular on consistent input; adding the equation Σ p = 1 mends that.
    system = np.ones((*logits.shape[:-2], classes + 1, classes + 1))
    system[..., :-1, :-1] = np.eye(classes) * (r**2).sum(axis=-2)[..., None] - r * r.swapaxes(-1, -2)
    system[..., -1, -1] = 0
    return _log(np.linalg.solve(system, np.eye(classes + 1)[-1])[..., :-1])


def price(logits: Floats) -> Floats:
    """Price, Knerr, Personnaz and Dreyfus: ``1 / (Σ_j 1 / r_ij - (K - 2))``, or ``1 / Σ_j exp(-L_ij)``."""
    return np.asarray(-np.logaddexp.reduce(-logits, axis=-1))


def row_average(logits: Floats) -> Floats:
    """Each class's share of ``Σ_j r_ij``."""
    return _log(_wins(logits).sum(axis=-1))


def voting(logits: Floats) -> Floats:
    """Each class's share of the pairs won; a drawn pair counts half for each side."""
    votes = np.where(np.abs(logits) <= _TIE, 0.5, logits > 0)
    return _log(votes.sum(axis=-1) - 0.5)  # without the class's draw with itself


def _wins(logits: Floats) -> Floats:
    """``r_ij``, with zeros on the diagonal."""
    return _probabilities_within(logits, _LARGEST_LOGIT) * (1 - np.eye(logits.shape[-1]))


def _log(shares: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.maximum(shares, 0.0)))
