"""Linear prediction by the autocorrelation method, for many frames at once (Makhoul 1975)."""

import numpy as np

from hnbapp.arrays import Floats


def autocorrelation(frames: Floats, order: int) -> Floats:
    """Lags 0 to ``order`` of ``[frame, sample]``."""
    length = frames.shape[1]
    return np.stack(
        [np.vecdot(frames[:, lag:], frames[:, : length - lag]) for lag in range(order + 1)], axis=1
    )


def levinson(lags: Floats) -> tuple[Floats, Floats]:
    """The predictor x[n] ≈ Σ a_k x[n - k] as ``[frame, order]``, and each frame's residual energy."""
    r = np.ascontiguousarray(lags.T, dtype=np.float64)
    a = np.zeros((len(r) - 1, r.shape[1]))
    # The tiny additions keep silence and pure tones from dividing by zero.
    error = r[0] * (1 + 1e-13) + 1e-30
    for m in range(len(a)):
        so_far = a[:m]
        reflection = (r[m + 1] - np.einsum("kf,kf->f", so_far, r[m:0:-1])) / error
        # On the few frames of a live block, np.clip costs more than these two.
        reflection = np.minimum(np.maximum(reflection, -1 + 1e-12), 1 - 1e-12)
        so_far -= reflection * so_far[::-1]
        a[m] = reflection
        error *= 1 - reflection * reflection
    return a.T, error


def cepstra(predictor: Floats) -> Floats:
    """The cepstrum c_1 … c_order of the all-pole filter: n c_n = n a_n + Σ_k k c_k a_(n-k)."""
    a = predictor.T
    n = np.arange(1, len(a) + 1)[:, None]
    weighted = n * a
    for m in range(1, len(a)):
        weighted[m] += np.einsum("kf,kf->f", weighted[:m], a[:m][::-1])
    result: Floats = (weighted / n).T
    return result


def envelope(lags: Floats, angles: Floats) -> Floats:
    """error / |1 - Σ a_k e^(-ikω)|² for one frame's ``[1, lag]``, at ``angles`` ω in radians per sample."""
    (predictor,), (error,) = levinson(lags)
    response = 1 - np.exp(-1j * np.outer(angles, np.arange(1, len(predictor) + 1))) @ predictor
    power: Floats = error / np.abs(response) ** 2
    return power
