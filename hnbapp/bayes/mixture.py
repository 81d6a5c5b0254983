"""The paper's rival: a diagonal Gaussian mixture for each class, fitted by EM and scored in one batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats

COMPONENTS = 32
_ROWS_PER_COMPONENT = 10
_MOST_ROWS = 8000
_PIECE_VALUES = 100_000
# float32 exp is slow where it underflows, and such terms add nothing.
_NEGLIGIBLE = -60.0


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    means: Floats
    variances: Floats
    """``[component, feature]``, as are the means."""


def fit_mixture(rows: Floats) -> Mixture:
    """Fit one class, with fewer components if its rows are few."""
    from sklearn.mixture import GaussianMixture  # slow to import

    rows = rows[:: -(-len(rows) // _MOST_ROWS)].astype(float)
    count = int(np.clip(len(np.unique(rows[:, 0])) // _ROWS_PER_COMPONENT, 1, COMPONENTS))
    model = GaussianMixture(
        count, covariance_type="diag", reg_covar=1e-4, tol=0.01, max_iter=500, random_state=0
    )
    model.fit(rows)
    return Mixture(model.weights_, model.means_, model.covariances_)


class MixtureBank:
    """Every class's mixture. A component's log density is linear in (x², x, 1), so one product scores all."""

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        # Centring keeps float32 accurate.
        self._centre = np.mean([mixture.weights @ mixture.means for mixture in mixtures], axis=0)
        components = max(len(mixture.weights) for mixture in mixtures)
        table = np.zeros((components, len(mixtures), 2 * len(self._centre) + 1), np.float32)
        table[..., -1] = -1e30
        for index, mixture in enumerate(mixtures):
            means, variances = mixture.means - self._centre, mixture.variances
            constant = (
                np.log(mixture.weights) - (np.log(2 * np.pi * variances) + means**2 / variances).sum(1) / 2
            )
            table[: len(means), index] = np.column_stack([-0.5 / variances, means / variances, constant])
        self._shape = table.shape[:2]
        self._table = table.reshape(-1, table.shape[-1])

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        x = (rows - self._centre).T
        powers = np.vstack([x * x, x, np.ones(len(rows))], dtype=np.float32)
        result = np.empty((self._shape[1], len(rows)))
        step = max(32, _PIECE_VALUES // len(self._table))
        for start in range(0, len(rows), step):
            terms = (self._table @ powers[:, start : start + step]).reshape(*self._shape, -1)
            top = terms.max(axis=0)
            terms -= top
            np.exp(np.maximum(terms, _NEGLIGIBLE, out=terms), out=terms)
            result[:, start : start + step] = np.log(terms.sum(axis=0)) + top
        return result.T
