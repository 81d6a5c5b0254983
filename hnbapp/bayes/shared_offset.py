"""An unknown offset that all the rows of a set share, integrated out once for the set.

The rows of a set share a class, and they may share more: one microphone adds one vector to every frame.
Write that vector U y, where the columns of U are known axes and y is standard normal. Then

    score(set | class) = (1 / w) log ∫ N(y) Π_t p(x_t - U y | class)^w dy

The weight w < 1 allows for rows that overlap. Each row's log-likelihood is replaced by a quadratic in y that
lies below it and touches it at the latest estimate of y. Quadratics add up, so the set needs only three
running sums, and the integral is a Gaussian one.
"""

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

    def plus(self, other: Self, sign: int = 1) -> Self:
        """For these rows and the other's, or with ``sign`` -1 for these rows without the other's."""
        combine = np.add if sign > 0 else np.subtract
        return type(self)(*map(combine, vars(self).values(), vars(other).values()))


class OffsetMixture(StudentMixture):
    def __init__(self, cells: Cells, axes: Floats, *, freedom: float, weight: float) -> None:
        """``axes`` is U, ``[class, cell, feature, axis]``; ``weight`` is w."""
        super().__init__(cells, freedom=freedom)
        self._weight, self._size = weight, axes.shape[-1]
        turned = axes.mT.astype(np.float32) @ self.precisions
        pulls = np.concatenate(
            [turned, turned @ (self.centre - cells.means)[..., None]], -1, dtype=np.float32
        )
        classes, count = self.log_heights.shape
        # U'P(x - mean) as a matrix on the extended row, and U'PU, with the cells laid end to end.
        self._pulls = pulls.swapaxes(1, 2).reshape(classes, self._size, count * pulls.shape[-1])
        self._curvatures = (turned @ axes).astype(np.float32).reshape(classes, count, self._size**2)

    def nothing(self, sets: int = 1) -> Quadratic:
        """The sums of sets that are still empty."""
        (classes, count), size = self.log_heights.shape, self._size
        return Quadratic(
            *(np.zeros((classes, sets, *more)) for more in ((), (size,), (size, size), (count,)))
        )

    def shift(self, offsets: Floats) -> Floats:
        """What offsets y, ``[class, set, axis]``, add to a cell's distance: y'U'PUy - 2 y'U'P(x - mean).

        That is linear in the extended row, and these are its slopes: ``[class, set, cell, feature + 1]``.
        """
        y = offsets.astype(np.float32)
        slopes: Floats = (-2 * y @ self._pulls).reshape(*y.shape[:2], self.log_heights.shape[1], -1)
        squares = (y[..., None] * y[..., None, :]).reshape(*y.shape[:2], self._size**2)
        slopes[..., -1] += squares @ self._curvatures.mT
        return slopes

    def weigh(self, extended: Floats, distances: Floats, shift: Floats) -> tuple[Floats, Floats]:
        """Score extended rows ``[set, row, feature + 1]`` at an offset, given their unshifted ``distances``.

        Gives log p(x - U y | class), ``[class, set, row]``, and what ``quadratic`` needs of each row.
        That and ``distances`` end ``[class, set, cell, row]``.
        """
        added = shift @ extended.mT
        base = 1 + np.maximum(distances + added, 0) / self.freedom
        terms = self.log_heights[:, None, :, None] - self.exponent * np.log(base)
        top = terms.max(axis=2, keepdims=True)
        shares = np.exp(np.maximum(terms - top, _LEAST_LOG))
        total = shares.sum(axis=2, keepdims=True)
        shares /= total
        # A row counts for less in a cell from which it lies far: that is what heavy tails do.
        counted = shares / base * (2 * self.exponent / self.freedom)
        return (np.log(total) + top)[:, :, 0].astype(float), np.stack([shares, counted, added])

    def quadratic(self, extended: Floats, log_likelihoods: Floats, working: Floats) -> Quadratic:
        """With g a row's count in a cell, from ``weigh``: b = Σ g U'P(x - mean), and A = Σ g U'PU."""
        shares, counted, added = working
        sums = counted @ extended
        leading = sums.shape[:2]
        return Quadratic(
            c=log_likelihoods.sum(axis=-1) + (counted * added).sum(axis=(2, 3), dtype=float) / 2,
            b=sums.reshape(*leading, -1) @ self._pulls.mT,
            a=(np.ascontiguousarray(sums[..., -1]) @ self._curvatures).reshape(*leading, *[self._size] * 2),
            cell_rows=shares.sum(axis=-1),
        )

    def likeliest(self, sums: Quadratic) -> Floats:
        """The most probable offset, y = (I / w + A)⁻¹ b, as ``[class, set, axis]``."""
        return np.linalg.solve(sums.a + np.eye(self._size) / self._weight, sums.b[..., None])[..., 0]

    def score(self, sums: Quadratic, likeliest: Floats) -> Floats:
        """The integral: c + b'y / 2 - log det(I + w A) / 2w, as ``[class, set]``."""
        root = np.linalg.cholesky(np.eye(self._size) + self._weight * sums.a)
        half_log_determinant = np.log(root.diagonal(0, -2, -1)).sum(axis=-1)
        return np.asarray(sums.c + np.vecdot(sums.b, likeliest) / 2 - half_log_determinant / self._weight)
