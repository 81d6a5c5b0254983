"""An unknown offset that all the rows of a set share, integrated out once for the set.

The rows of a set share a class, and they may share more: one microphone adds one vector to every frame.
Write that vector U y, where the columns of U are known axes and y is standard normal. Then

    score(set | class) = (1 / w) log ∫ N(y) Π_t p(x_t - U y | class)^w dy

The weight w < 1 allows for rows that overlap. Each row's log-likelihood is replaced by a quadratic in y that
lies below it and touches it at the latest estimate of y. Quadratics add up, so the set needs only three
running sums, and the integral is a Gaussian one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import Cells, StudentMixture

# Smaller numbers than exp of this are slow in float32, and count for nothing.
_LEAST_LOG = -40


@dataclass(frozen=True)
class Quadratic:
    """Σ_t log p(x_t - U y | class) ≥ c + b'y - y'A y / 2. Every field starts ``[class, set]``."""

    c: Floats
    b: Floats
    a: Floats
    cell_rows: Floats
    """How many of the rows each cell explains, ``[class, set, cell]``."""

    def plus(self, other: "Quadratic") -> "Quadratic":
        """For these rows and the other's."""
        return Quadratic(
            self.c + other.c, self.b + other.b, self.a + other.a, self.cell_rows + other.cell_rows
        )

    def minus(self, other: "Quadratic") -> "Quadratic":
        """For these rows without the other's."""
        return Quadratic(
            self.c - other.c, self.b - other.b, self.a - other.a, self.cell_rows - other.cell_rows
        )

    @classmethod
    def side_by_side(cls, sums: Sequence[Self]) -> Self:
        """All their sets, one after another."""
        if len(sums) == 1:
            return sums[0]
        return cls(
            c=np.hstack([each.c for each in sums]),
            b=np.hstack([each.b for each in sums]),
            a=np.hstack([each.a for each in sums]),
            cell_rows=np.hstack([each.cell_rows for each in sums]),
        )


@dataclass(frozen=True)
class ScoredRows:
    """Some rows, scored at one offset y. The last three fields are ``[class, set, cell, row]``."""

    extended: Floats
    """The rows themselves, ``[set, row, feature + 1]``."""
    log_likelihoods: Floats
    """log p(x - U y | class), ``[class, set, row]``."""
    shares: Floats
    """p(cell | row, class)."""
    weights: Floats
    """g: the row's weight in the cell. The tails are heavy, so a row that lies far out weighs less."""
    added_distances: Floats
    """What the offset added to the row's distance from the cell."""

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        """All their rows, one after another."""
        if len(pieces) == 1:
            return pieces[0]
        return cls(
            extended=np.concatenate([piece.extended for piece in pieces], axis=1),
            log_likelihoods=np.concatenate([piece.log_likelihoods for piece in pieces], axis=-1),
            shares=np.concatenate([piece.shares for piece in pieces], axis=-1),
            weights=np.concatenate([piece.weights for piece in pieces], axis=-1),
            added_distances=np.concatenate([piece.added_distances for piece in pieces], axis=-1),
        )


class OffsetMixture(StudentMixture):
    """A mixture that can score rows at any offset. P stands for the inverse of a cell's covariance."""

    def __init__(self, cells: Cells, axes: Floats, *, nu: float, weight: float) -> None:
        """``axes`` is U, ``[class, cell, feature, axis]``; ``weight`` is w."""
        super().__init__(cells, nu=nu)
        self._w = weight
        self._axis_count = axes.shape[-1]
        # U'P
        projections = axes.mT.astype(np.float32) @ self.precisions
        gradients = np.concatenate(
            [projections, projections @ (self.centre - cells.means)[..., None]], -1, dtype=np.float32
        )
        classes, cell_count = self.log_heights.shape
        # U'P(x - mean) as a matrix on the extended row, and U'PU, with the cells laid end to end.
        self._gradients = gradients.swapaxes(1, 2).reshape(
            classes, self._axis_count, cell_count * gradients.shape[-1]
        )
        self._curvatures = (
            (projections @ axes).astype(np.float32).reshape(classes, cell_count, self._axis_count**2)
        )

    def empty_sums(self, sets: int = 1) -> Quadratic:
        """The sums of sets that have no rows yet."""
        classes, cell_count = self.log_heights.shape
        return Quadratic(
            c=np.zeros((classes, sets)),
            b=np.zeros((classes, sets, self._axis_count)),
            a=np.zeros((classes, sets, self._axis_count, self._axis_count)),
            cell_rows=np.zeros((classes, sets, cell_count)),
        )

    def shift(self, offsets: Floats) -> Floats:
        """What offsets y, ``[class, set, axis]``, add to a cell's distance: y'U'PUy - 2 y'U'P(x - mean).

        That is linear in the extended row, and these are its slopes: ``[class, set, cell, feature + 1]``.
        """
        y = offsets.astype(np.float32)
        slopes: Floats = (-2 * y @ self._gradients).reshape(*y.shape[:2], self.log_heights.shape[1], -1)
        squares = (y[..., None] * y[..., None, :]).reshape(*y.shape[:2], self._axis_count**2)
        slopes[..., -1] += squares @ self._curvatures.mT
        return slopes

    def score_rows(self, extended: Floats, distances: Floats, shift: Floats) -> ScoredRows:
        """Score extended rows ``[set, row, feature + 1]`` at the offset that gave ``shift``.

        ``distances`` are those with no offset, ``[class, set, cell, row]``.
        """
        added = shift @ extended.mT
        base = 1 + np.maximum(distances + added, 0) / self.nu
        terms = self.log_heights[:, None, :, None] - self.exponent * np.log(base)
        top = terms.max(axis=2, keepdims=True)
        shares = np.exp(np.maximum(terms - top, _LEAST_LOG))
        total = shares.sum(axis=2, keepdims=True)
        shares /= total
        weights = shares / base * (2 * self.exponent / self.nu)
        return ScoredRows(extended, (np.log(total) + top)[:, :, 0].astype(float), shares, weights, added)

    def quadratic(self, rows: ScoredRows) -> Quadratic:
        """With g a row's weight in a cell: b = Σ g U'P(x - mean), and A = Σ g U'PU."""
        sums = rows.weights @ rows.extended
        leading = sums.shape[:2]
        # An extended row ends in 1, so the last of these sums is Σ g.
        counts = np.ascontiguousarray(sums[..., -1])
        return Quadratic(
            c=rows.log_likelihoods.sum(axis=-1)
            + (rows.weights * rows.added_distances).sum(axis=(2, 3), dtype=float) / 2,
            b=sums.reshape(*leading, -1) @ self._gradients.mT,
            a=(counts @ self._curvatures).reshape(*leading, self._axis_count, self._axis_count),
            cell_rows=rows.shares.sum(axis=-1),
        )

    def likeliest(self, sums: Quadratic) -> Floats:
        """The most probable offset, y = (I / w + A)⁻¹ b, as ``[class, set, axis]``."""
        return np.linalg.solve(sums.a + np.eye(self._axis_count) / self._w, sums.b[..., None])[..., 0]

    def score(self, sums: Quadratic, likeliest: Floats) -> Floats:
        """The integral: c + b'y / 2 - log det(I + w A) / 2w, as ``[class, set]``."""
        root = np.linalg.cholesky(np.eye(self._axis_count) + self._w * sums.a)
        half_log_determinant = np.log(root.diagonal(0, -2, -1)).sum(axis=-1)
        return np.asarray(sums.c + np.vecdot(sums.b, likeliest) / 2 - half_log_determinant / self._w)
