"""A row model that keeps the correlations between features, trained in one pass with no EM.

Each class is a mixture of Student-t densities, one for each *cell* into which the caller has sorted the
class's rows. Heavy tails keep one odd row from outvoting a hundred ordinary ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lgamma
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import log_sum

_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class CellMoments:
    """All that training keeps of one class: for each cell, its rows' count, mean and scatter."""

    counts: Floats
    means: Floats
    scatters: Floats

    @classmethod
    def of(cls, cells: Sequence[Floats]) -> Self:
        means = [rows.sum(axis=0) / max(1, len(rows)) for rows in cells]
        centred = (rows - mean for rows, mean in zip(cells, means, strict=True))
        scatters = [rows.T @ rows for rows in centred]
        return cls(np.array([len(rows) for rows in cells], float), np.array(means), np.array(scatters))


@dataclass(frozen=True)
class Cells:
    """The classes' cells: ``[class, cell]`` weights, with a mean and a covariance for each."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def estimated(cls, classes: Sequence[CellMoments], *, borrowed_rows: float, ridge: float) -> Self:
        """Each covariance borrows some rows' worth of the classes' average, which steadies small classes.

        ``ridge`` adds that share of each feature's variance, so that none is singular.
        """
        counts = np.array([moments.counts for moments in classes])
        covariances = np.array([moments.scatters for moments in classes], float)
        average = covariances.sum(axis=0) / np.maximum(1, counts.sum(axis=0))[:, None, None]
        covariances += borrowed_rows * average
        covariances /= (counts + borrowed_rows)[..., None, None]
        covariances += np.diag(ridge * average.mean(axis=0).diagonal() + _LEAST_VARIANCE)
        means = np.array([moments.means for moments in classes], float)
        return cls(counts / counts.sum(axis=1, keepdims=True), means, covariances)

    def joined(self, other: Self) -> Self:
        """These classes followed by the other's."""
        return type(self)(
            np.concatenate([self.weights, other.weights]),
            np.concatenate([self.means, other.means]),
            np.concatenate([self.covariances, other.covariances]),
        )

    def pooled(self, extra_variance: Floats) -> Self:
        """One broad class that covers all of these, cell by cell."""
        present = self.weights > 0
        share = present / np.maximum(1, present.sum(axis=0))
        mean = np.einsum("kc,kcf->cf", share, self.means)
        apart = (self.means - mean) * np.sqrt(share)[..., None]
        between = np.einsum("kcf,kcg->cfg", apart, apart)
        covariance = self.covariances.mean(axis=0) + between + np.diag(extra_variance)
        return type(self)(self.weights.mean(axis=0)[None], mean[None], covariance[None])


class StudentMixture:
    def __init__(self, cells: Cells, *, freedom: float) -> None:
        """``freedom`` is the t's degrees of freedom: the fewer, the heavier its tails."""
        weights, means, covariances = cells.weights, cells.means, cells.covariances
        self._shape, size = weights.shape, means.shape[-1]
        means, covariances = means.reshape(-1, size), covariances.reshape(-1, size, size)
        # (x - m)' P (x - m) is linear in the products x_i x_j, so one matrix product serves every cell.
        self._pairs = first, second = np.triu_indices(size)
        self._quadratic = np.empty((len(means), len(first)))
        pulls, half_log_dets = np.empty_like(means), np.empty(len(means))
        # A class at a time, so that there is never a second copy of all the matrices.
        for own in np.arange(len(means)).reshape(self._shape):
            precisions = np.linalg.inv(covariances[own])
            half_log_dets[own] = np.log(np.linalg.cholesky(covariances[own]).diagonal(0, 1, 2)).sum(axis=1)
            pulls[own] = np.einsum("cij,cj->ci", precisions, means[own])
            self._quadratic[own] = precisions[:, first, second] * np.where(first == second, 1, 2) / freedom
        self._linear = -2 * pulls / freedom
        self._constant = 1 + np.vecdot(pulls, means) / freedom
        self._exponent = (freedom + size) / 2
        normaliser = lgamma(self._exponent) - lgamma(freedom / 2) - size / 2 * np.log(freedom * np.pi)
        with np.errstate(divide="ignore"):
            self._log_heights = np.log(weights.ravel()) - half_log_dets + normaliser

    def cell_log_likelihood(self, rows: Floats) -> Floats:
        """log p(row, cell | class), ``[row, class, cell]``."""
        x = rows.astype(float)
        base = (
            x.take(self._pairs[0], axis=1) * x.take(self._pairs[1], axis=1)
        ) @ self._quadratic.T + x @ self._linear.T
        terms: Floats = self._log_heights - self._exponent * np.log(base + self._constant)
        return terms.reshape(len(rows), *self._shape)

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        return log_sum(self.cell_log_likelihood(rows))
