"""The model that the paper compares with HNB: a diagonal Gaussian mixture for each class, fitted by EM."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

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
_PEAK = 80.0
_LEAST_SUM = 1e-30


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
    stride = ceil(len(rows) / _MOST_ROWS)
    rows = rows[::stride].astype(float)
    count = int(np.clip(len(np.unique(rows[:, 0])) // _ROWS_PER_COMPONENT, 1, COMPONENTS))
    return expectation_maximisation(rows, _k_means(rows, count))


def expectation_maximisation(rows: Floats, responsibilities: Floats) -> Mixture:
    """Start from p(component | row), ``[row, component]``, and stop once the likelihood hardly rises."""
    powers = np.hstack([rows, rows**2])
    # With the rows along the last axis, numpy's sums over the components are several times quicker.
    responsibilities = np.ascontiguousarray(responsibilities.T)
    last_log_likelihood = -np.inf
    while True:
        # Maximisation: fit each component to the rows, weighted by its responsibility for them.
        sizes = responsibilities.sum(axis=1) + 1e-12
        weights = sizes / len(rows)
        means, mean_squares = np.hsplit(responsibilities @ powers / sizes[:, None], 2)
        variances = np.maximum(mean_squares - means**2, 0) + _ADDED_VARIANCE

        # Expectation: log p(row, component) is linear in x and x², and Bayes' rule gives p(component | row).
        constants = np.log(weights) - (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1) / 2
        log_joint = np.hstack([means / variances, -0.5 / variances]) @ powers.T + constants[:, None]
        top = log_joint.max(axis=0)
        scaled_joint = np.exp(log_joint - top)
        totals = scaled_joint.sum(axis=0)

        log_likelihood = np.mean(top + np.log(totals))
        has_risen = log_likelihood - last_log_likelihood >= _LEAST_GAIN
        if not has_risen:
            return Mixture(weights, means, variances)
        responsibilities = scaled_joint / totals
        last_log_likelihood = log_likelihood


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
        # A class with fewer components keeps this constant in the spare ones, whose density is then 0.
        table[..., -1] = -1e30
        self._shifts = np.zeros(len(mixtures))
        for index, mixture in enumerate(mixtures):
            means = mixture.means - self._centre
            variances = mixture.variances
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
