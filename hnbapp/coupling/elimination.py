"""The two linear problems behind the iterative methods, solved for many matrices at once.

Both use Gaussian elimination: they remove one class at a time, and pass its pairs' weights on to the others.
No weight is ever summed into a diagonal, so one of 1e-100 keeps its precision beside one of 0.5. A general
solver would lose it.

Arrays here are ``[class, class, matrix]``. With the batch last, each step is one long vector operation.
"""

from collections.abc import Callable

import numpy as np

from hnbapp.arrays import Floats

CELLS_IN_CACHE = 40_000
# Only counts of games have more classes, and their weights are not so far apart.
_MOST_ELIMINATED = 60


def batch_last(solve: Callable[[Floats], Floats], logits: Floats) -> Floats:
    """Apply ``solve``, from ``[class, class, matrix]`` to ``[class, matrix]``, to ``[..., class, class]``."""
    classes = logits.shape[-1]
    flat = logits.reshape(-1, classes, classes)
    scores = np.empty((len(flat), classes))
    size = max(64, CELLS_IN_CACHE // classes**2)
    for start in range(0, len(flat), size):
        chunk = slice(start, start + size)
        scores[chunk] = solve(flat[chunk].transpose(1, 2, 0).copy()).T
    return scores.reshape(logits.shape[:-1])


def least_squares(weights: Floats, weighted_targets: Floats) -> Floats:
    """The ``s`` that minimises ``Σ w_ij (t_ij - (s_i - s_j))²``, with ``s_0 = 0``.

    ``weights`` is ``w`` and ``weighted_targets`` is ``w * t``.
    Both are overwritten, and their diagonals are ignored.
    """
    classes = len(weights)
    if classes > _MOST_ELIMINATED:
        return _by_general_solver(weights, weighted_targets)
    for k in range(classes - 1, 0, -1):
        links = weights[k, :k].copy()
        total = links.sum(axis=0)
        weights[k, :k] /= total
        weights[:k, :k] += links[:, None] * weights[k, :k]
        passed_on = weights[k, :k, None] * weighted_targets[k, :k]
        weighted_targets[:k, :k] += passed_on - passed_on.swapaxes(0, 1)
        weighted_targets[k, k] = weighted_targets[k, :k].sum(axis=0) / total
    scores = np.zeros(weights.shape[1:])
    for k in range(1, classes):
        scores[k] = weighted_targets[k, k] + (weights[k, :k] * scores[:k]).sum(axis=0)
    return scores


def _by_general_solver(weights: Floats, weighted_targets: Floats) -> Floats:
    others = 1 - np.eye(len(weights))
    links = np.moveaxis(weights, -1, 0) * others
    targets = np.moveaxis(weighted_targets, -1, 0) * others
    laplacian = np.eye(len(weights)) * links.sum(axis=-1, keepdims=True) - links
    solved = np.linalg.solve(laplacian[:, 1:, 1:], targets.sum(axis=-1, keepdims=True)[:, 1:])
    return np.pad(solved[..., 0].T, ((1, 0), (0, 0)))


def log_balance(r: Floats) -> Floats:
    """The ``log p`` for which ``Σ_j r_ij p_j = p_i Σ_j r_ji``, with ``p_0 = 1``.

    This is a Markov chain's stationary distribution, by Grassmann, Taksar and Heyman's elimination.
    """
    r = r.copy()
    classes = len(r)
    for k in range(classes - 1, 0, -1):
        r[k, :k] /= r[:k, k].sum(axis=0)
        r[:k, :k] += r[:k, k, None] * r[k, :k]
    scores = np.zeros(r.shape[1:])
    for k in range(1, classes):
        top = scores[:k].max(axis=0)
        scores[k] = top + np.log((r[k, :k] * np.exp(scores[:k] - top)).sum(axis=0))
    return scores
