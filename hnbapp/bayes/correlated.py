"""A row model that keeps the correlations between features, trained in one pass with no EM.

Each class is a mixture of Student-t densities, one for each *cell* into which the caller has sorted the
class's rows. With their heavy tails, one outlier cannot outweigh a hundred ordinary rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lgamma
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.bayes.model import log_sum

_LEAST_VARIANCE = 1e-6
_PIECE_ROWS = 256


@dataclass(frozen=True)
class CellMoments:
    """All that training keeps of one class: for each cell, its rows' count, mean and scatter."""

    counts: Floats
    means: Floats
    scatters: Floats

    @classmethod
    def of(cls, cells: Sequence[Floats]) -> Self:
        """From each cell's ``[row, feature]``. The scatter is Σ (x - mean)(x - mean)'."""
        means = [rows.sum(axis=0) / max(1, len(rows)) for rows in cells]
        centred = (rows - mean for rows, mean in zip(cells, means, strict=True))
        scatters = [rows.T @ rows for rows in centred]
        return cls(np.array([len(rows) for rows in cells], float), np.array(means), np.array(scatters))


def average_covariances(
    classes: Sequence[CellMoments], prior: Floats | float = 0, prior_rows: float = 0
) -> Floats:
    """``[cell, feature, feature]``: how a row scatters about its own class's mean, over all the classes.

    The ``prior`` covariance counts as ``prior_rows`` more rows.
    """
    rows = np.maximum(1, prior_rows + sum(moments.counts for moments in classes))
    scatter = prior_rows * prior + sum(moments.scatters.astype(float) for moments in classes)
    return np.asarray(scatter / rows[:, None, None])


def regularised(covariances: Floats, usual: Floats, ridge: float) -> Floats:
    """Add ``ridge`` times each feature's usual variance, in place, so that no covariance is singular."""
    covariances += np.diag(ridge * usual.mean(axis=0).diagonal() + _LEAST_VARIANCE)
    return covariances


def average_cells(classes: Sequence[CellMoments]) -> tuple[Floats, Floats]:
    """The cells' weights ``[cell]`` and means ``[cell, feature]``, with every class counting alike."""
    shares = np.array([moments.counts / moments.counts.sum() for moments in classes])
    return _average(shares, np.array([moments.means for moments in classes]))


def _average(weights: Floats, means: Floats) -> tuple[Floats, Floats]:
    """The mean over the classes of each cell's weight and mean. An empty cell's mean does not count."""
    present = (weights > 0) / np.maximum(1, (weights > 0).sum(axis=0))
    return weights.mean(axis=0), np.einsum("kc,kcf->cf", present, means)


@dataclass(frozen=True)
class Cells:
    """The classes' cells: ``[class, cell]`` weights, with a mean and a covariance for each."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def estimated(
        cls, classes: Sequence[CellMoments], usual: Floats, *, borrowed_rows: float, ridge: float
    ) -> Self:
        """Covariance = (scatter + m × usual) / (rows + m), with m ``borrowed_rows``, to steady small classes.

        ``usual`` is ``[cell, feature, feature]``.
        """
        counts = np.array([moments.counts for moments in classes])
        covariances = np.array([moments.scatters for moments in classes], float)
        covariances += borrowed_rows * usual
        covariances /= (counts + borrowed_rows)[..., None, None]
        means = np.array([moments.means for moments in classes], float)
        return cls(counts / counts.sum(axis=1, keepdims=True), means, regularised(covariances, usual, ridge))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """All their classes, one after another."""
        return cls(
            weights=np.concatenate([part.weights for part in parts]),
            means=np.concatenate([part.means for part in parts]),
            covariances=np.concatenate([part.covariances for part in parts]),
        )

    def only(self, cells: Bools) -> "Cells":
        return Cells(self.weights[:, cells], self.means[:, cells], self.covariances[:, cells])

    def average(self) -> "Cells":
        """A single class, to which all of these contribute alike."""
        weights, means = _average(self.weights, self.means)
        return Cells(weights[None], means[None], self.covariances.mean(axis=0, keepdims=True))


class StudentMixture:
    """p(x | class) = Σ_cell weight × t(x; mean, covariance), where t ∝ (1 + d / ν)^(-(ν + features) / 2).

    d = (x - mean)' P (x - mean) is the squared Mahalanobis distance, and P is the covariance's inverse.
    """

    def __init__(self, cells: Cells, *, nu: float) -> None:
        """``nu`` is ν, the degrees of freedom: the fewer, the heavier the tails."""
        classes, cell_count, features = cells.means.shape
        self.nu = nu
        self.exponent = (nu + features) / 2
        # Centring keeps float32 accurate.
        self.centre: Floats = np.einsum("kc,kcf->f", cells.weights, cells.means) / classes
        self.precisions: Floats = np.empty(cells.covariances.shape, np.float32)
        log_determinants = np.empty((classes, cell_count))
        # d is linear in the products of the entries of (x, 1), so one matrix product serves every cell.
        first, second = np.triu_indices(features + 1)
        self._pairs = (first, second)
        self._quadratic = np.empty((classes, cell_count, len(first)), np.float32)
        # A class at a time, so that there is never a second copy of all the matrices.
        for own, (means, covariances) in enumerate(zip(cells.means, cells.covariances, strict=True)):
            precisions = np.linalg.inv(covariances)
            self.precisions[own] = precisions
            log_determinants[own] = 2 * np.log(np.linalg.cholesky(covariances).diagonal(0, 1, 2)).sum(axis=1)
            form = _upper_form(precisions, self.centre - means).reshape(cell_count, -1)
            self._quadratic[own] = form.take(first * (features + 1) + second, axis=1)
        self._quadratic *= np.where(first == second, 1, 2).astype(np.float32)
        normaliser = lgamma(self.exponent) - lgamma(nu / 2) - features / 2 * np.log(nu * np.pi)
        heights = np.log(np.maximum(cells.weights, 1e-300)) - log_determinants / 2 + normaliser
        self.log_heights: Floats = heights.astype(np.float32)
        """``[class, cell]``: log p(x, cell | class) at the cell's mean."""

    def extended(self, rows: Floats) -> Floats:
        """``[..., feature + 1]``: the rows minus the centre, with a 1 after each."""
        return np.concatenate([rows - self.centre, np.ones((*rows.shape[:-1], 1))], axis=-1, dtype=np.float32)

    def distances(self, rows: Floats) -> Floats:
        """d, from ``[row, feature]`` to ``[class, cell, row]``."""
        x = self.extended(rows)
        products = x.take(self._pairs[0], axis=1) * x.take(self._pairs[1], axis=1)
        table = self._quadratic.reshape(-1, products.shape[1])
        return np.reshape(table @ products.T, (*self.log_heights.shape, len(rows)))

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        totals = []
        for start in range(0, max(1, len(rows)), _PIECE_ROWS):
            distances = self.distances(rows[start : start + _PIECE_ROWS]).transpose(2, 0, 1)
            totals.append(log_sum(self.log_heights - self.exponent * np.log1p(distances / self.nu)))
        return np.concatenate(totals, dtype=float)


def _upper_form(precisions: Floats, shifts: Floats) -> Floats:
    """For each cell, the upper triangle of the M for which (x + s)' P (x + s) = (x, 1)' M (x, 1)."""
    count, size = shifts.shape
    linear_terms = (precisions @ shifts[..., None])[..., 0]
    form = np.zeros((count, size + 1, size + 1), np.float32)
    form[:, :size, :size] = precisions
    form[:, :size, size] = linear_terms
    form[:, size, size] = np.vecdot(linear_terms, shifts)
    return form
