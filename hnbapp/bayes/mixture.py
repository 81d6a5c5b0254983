"""The paper's rival: a diagonal Gaussian mixture for each class, fitted by EM and scored in one batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import log_sum

COMPONENTS = 32
_ROWS_PER_COMPONENT = 10
_MOST_ROWS = 8000
_K_MEANS_ROUNDS = 15
_ADDED_VARIANCE = 1e-4
_LEAST_GAIN = 0.01
_PIECE_VALUES = 100_000
# float32 holds exp of -87 to 88. Each class's highest peak is moved near the top of that range.
_PEAK, _LEAST_SUM = 80.0, 1e-30


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    means: Floats
    variances: Floats
    """``[component, feature]``, as are the means."""


def fit_mixture(rows: Floats) -> Mixture:
    """Fit one class, with fewer components if its rows are few.

    Importing scikit-learn for this would add 100 MB or more to the live window, and stall it for a second.
    """
    rows = rows[:: -(-len(rows) // _MOST_ROWS)].astype(float)
    count = int(np.clip(len(np.unique(rows[:, 0])) // _ROWS_PER_COMPONENT, 1, COMPONENTS))
    return expectation_maximisation(rows, _k_means(rows, count))


def expectation_maximisation(rows: Floats, shares: Floats) -> Mixture:
    """Climb from each row's shares in the components, ``[row, component]``, until the gain is small."""
    # With the rows along the last axis, numpy's sums over the components are several times quicker.
    powers, shares, last_fit = np.hstack([rows, rows**2]), np.ascontiguousarray(shares.T), -np.inf
    while True:
        sizes = shares.sum(axis=1) + 1e-12
        means, squares = np.hsplit(shares @ powers / sizes[:, None], 2)
        weights, variances = sizes / len(rows), np.maximum(squares - means**2, 0) + _ADDED_VARIANCE
        heights = np.log(weights) - (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1) / 2
        joint = np.hstack([means / variances, -0.5 / variances]) @ powers.T + heights[:, None]
        top = joint.max(axis=0)
        shares = np.exp(joint - top)
        totals = shares.sum(axis=0)
        fit = np.mean(top + np.log(totals))
        if not fit - last_fit >= _LEAST_GAIN:
            return Mixture(weights, means, variances)
        shares, last_fit = shares / totals, fit


def _k_means(rows: Floats, count: int) -> Floats:
    """Each row's cluster, one-hot, starting from rows spread through the recording."""
    centres = rows[np.linspace(0, len(rows) - 1, count).astype(int)]
    for _ in range(_K_MEANS_ROUNDS):
        nearest = ((centres**2).sum(axis=1) / 2 - rows @ centres.T).argmin(axis=1)
        members: Floats = np.eye(count)[nearest]
        sizes = np.bincount(nearest, minlength=count)[:, None]
        centres = np.where(sizes, members.T @ rows / np.maximum(sizes, 1), centres)
    return members[:, members.any(axis=0)]


class MixtureBank:
    """Every class's mixture. A component's log density is linear in (x², x, 1), so one product scores all."""

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        self.mixtures = mixtures
        # Centring keeps float32 accurate.
        self._centre = np.mean([mixture.weights @ mixture.means for mixture in mixtures], axis=0)
        components = max(len(mixture.weights) for mixture in mixtures)
        table = np.zeros((components, len(mixtures), 2 * len(self._centre) + 1), np.float32)
        table[..., -1] = -1e30
        self._shifts = np.zeros(len(mixtures))
        for index, mixture in enumerate(mixtures):
            means, variances = mixture.means - self._centre, mixture.variances
            peaks = np.log(mixture.weights) - np.log(2 * np.pi * variances).sum(axis=1) / 2
            self._shifts[index] = _PEAK - peaks.max()
            constant = peaks + self._shifts[index] - (means**2 / variances).sum(axis=1) / 2
            table[: len(means), index] = np.column_stack([-0.5 / variances, means / variances, constant])
        self._shape = table.shape[:2]
        self._table = table.reshape(-1, table.shape[-1])

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        x = (rows - self._centre).T
        powers = np.vstack([x * x, x, np.ones(len(rows))], dtype=np.float32)
        sums = np.empty((self._shape[1], len(rows)), np.float32)
        step = max(32, _PIECE_VALUES // len(self._table))
        for start in range(0, len(rows), step):
            terms = self._table @ powers[:, start : start + step]
            np.exp(terms, out=terms).reshape(*self._shape, -1).sum(axis=0, out=sums[:, start : start + step])
        result = np.log(np.maximum(sums, _LEAST_SUM))
        # The few rows that lie very far from some class are summed again, in logs.
        far = np.flatnonzero(sums.min(axis=0) < _LEAST_SUM)
        for start in range(0, len(far), step):
            some = far[start : start + step]
            terms = (self._table @ powers[:, some]).reshape(*self._shape, -1)
            result[:, some] = log_sum(np.moveaxis(terms, 0, -1))
        return result.T - self._shifts
