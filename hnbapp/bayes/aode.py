"""Averaged one-dependence estimators (Webb, Boughton and Wang 2005), made class-conditional.

p(x | c) is the mean over parent features i of p(x_i | c) Π_j p(x_j | c, x_i). The prior stays outside, so
that it still counts once for a set.
"""

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.discrete import Counts
from hnbapp.limits import MAX_AODE_COUNTS, require_within


class PairCounts:
    """How often each class fell in each pair of slots, laid out as in ``Counts``."""

    def __init__(self, singles: Counts) -> None:
        self.singles = singles
        slot_count, class_count = singles.table.shape
        require_within(
            slot_count**2 * class_count,
            MAX_AODE_COUNTS,
            "pairs of bins times classes in AODE",
            "Use naive Bayes, fewer bins or fewer columns.",
        )
        self.table: Floats = np.zeros((slot_count, slot_count, class_count))
        """``[parent's slot, child's slot, class]``."""

    def add(self, slots: Ints, labels: Ints, weights: Floats | None = None) -> None:
        """Count more rows, given as their slots ``[row, feature]``. ``weights`` go feature by feature."""
        children = slots * self.table.shape[2] + labels[:, None]
        sizes = self.singles.bins.sizes
        for parent, first in enumerate(self.singles.first_bin_slots - 1):
            block = self.table[first : first + sizes[parent] + 1]
            cells = children + ((slots[:, parent] - first) * block[0].size)[:, None]
            block += np.bincount(cells.ravel("F"), weights, minlength=block.size).reshape(block.shape)


class Aode:
    def __init__(self, pairs: PairCounts, *, smoothing: float, blur: float, ordered: Bools) -> None:
        """A count also goes, with weight ``blur``, to the bins on either side in each ``ordered`` feature."""
        singles = pairs.singles
        self._singles = singles
        sizes = singles.bins.sizes
        self._starts = singles.first_bin_slots - 1
        feature_of_slot = np.repeat(np.arange(len(sizes)), sizes + 1)
        # A feature with one bin says nothing, and as a parent it would only add plain naive Bayes.
        self._informative = sizes[feature_of_slot] > 1
        self._informative[self._starts] = False
        blurred = self._informative & (ordered & (sizes > 2))[feature_of_slot]
        # The weight with which each slot shares its count with the next one.
        links = blur * (blurred[:-1] & blurred[1:])

        joint = _blur(_blur(pairs.table, links).swapaxes(0, 1), links).swapaxes(0, 1)
        log_parent = self._log_shares(_blur(singles.table, links)[None] + smoothing, feature_of_slot)[0]
        self._log_table = self._log_shares(joint + smoothing, feature_of_slot)
        # The parent's own slot carries p(x_i | c), so one sum over features gives the whole product.
        slot = np.arange(len(feature_of_slot))
        self._log_table[slot, slot] = log_parent

    def _log_shares(self, counts: Floats, feature_of_slot: Ints) -> Floats:
        """Normalise ``[..., slot, class]`` within each feature. With no counts, its bins are equal."""
        counts[:, ~self._informative] = 0
        empty = np.add.reduceat(counts, self._starts, axis=1) == 0
        counts += empty[:, feature_of_slot] * self._informative[:, None]
        totals = np.add.reduceat(counts, self._starts, axis=1)
        counts[:, ~self._informative] = np.inf
        with np.errstate(divide="ignore"):
            shares: Floats = np.log(counts / totals[:, feature_of_slot])
        shares[:, ~self._informative] = 0
        return np.ascontiguousarray(shares)

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        slots = np.ascontiguousarray(self._singles.slots(rows).T)
        slot_count, _, class_count = self._log_table.shape
        table = self._log_table.reshape(-1, class_count)
        by_parent = np.zeros((*slots.shape, class_count))
        for child in slots:
            by_parent += table.take(slots * slot_count + child, axis=0)
        parents = self._informative[slots]
        by_parent[~parents] = -np.inf
        parent_count = parents.sum(axis=0)[:, None]
        mean = np.logaddexp.reduce(by_parent, axis=0) - np.log(np.maximum(parent_count, 1))
        return np.where(parent_count > 0, mean, 0.0)


def _blur(counts: Floats | Ints, links: Floats) -> Floats:
    """Share each count along the first axis with its linked neighbours. No count is lost or gained."""
    shape = (-1,) + (1,) * (counts.ndim - 1)
    kept: Floats = counts / (1 + np.append(links, 0) + np.append(0, links)).reshape(shape)
    shared = kept.copy()
    shared[1:] += links.reshape(shape) * kept[:-1]
    shared[:-1] += links.reshape(shape) * kept[1:]
    return shared
