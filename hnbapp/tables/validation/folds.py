"""The protocol's random part: dealing rows into folds, and cutting a test fold into sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Ints
from hnbapp.errors import InputError
from hnbapp.tables.preparing.dataset import Dataset

FOLDS = 5
WHOLE_GROUP = 0
"""The set size that stands for all the rows of a group, however many."""


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    """Shuffled, and then gathered into blocks: the rows that share a class, and a group if there are any."""
    block_sizes: Ints

    @property
    def block_starts(self) -> Ints:
        return np.cumsum(self.block_sizes) - self.block_sizes

    def sets(self, sizes: Sequence[int]) -> tuple[Ints, Ints, Ints]:
        """Disjoint sets from each block, leftovers dropped: their starts, sizes and places in ``sizes``."""
        asked = np.array(sizes)[:, None]
        lengths = np.where(asked == WHOLE_GROUP, self.block_sizes, asked).ravel()
        counts = np.tile(self.block_sizes, len(sizes)) // lengths
        cut = np.repeat(np.arange(len(counts)), counts)
        nth = np.arange(len(cut)) - (np.cumsum(counts) - counts)[cut]
        place, block = np.divmod(cut, len(self.block_sizes))
        return self.block_starts[block] + nth * lengths[cut], lengths[cut], place


def deal(data: Dataset, rng: np.random.Generator) -> list[Split]:
    """Stratified folds that keep each group whole.

    scikit-learn's splitters refuse small classes, and take a step of Python for each group.
    """
    order = rng.permutation(len(data.labels))
    order = order[np.argsort(data.labels[order], kind="stable")]
    block = data.labels[order].astype(np.int64)
    if data.groups is None:
        fold = np.arange(len(order)) % FOLDS
    else:
        # Groups are dealt in turn, class by class, each counting for its first class.
        _, first, group = np.unique(data.groups[order], return_index=True, return_inverse=True)
        if len(first) < 2:
            raise InputError("All rows are in one group, which leaves none to test on. Choose another group.")
        turn = np.lexsort((rng.random(len(first)), block[first])).argsort()
        fold, block = turn[group] % FOLDS, block * len(first) + group
        gathered = np.argsort(block, kind="stable")
        order, fold, block = order[gathered], fold[gathered], block[gathered]
    fold_of_row = np.empty_like(fold)
    fold_of_row[order] = fold
    return [
        Split(
            np.flatnonzero(fold_of_row != k),
            order[fold == k],
            np.unique(block[fold == k], return_counts=True)[1],
        )
        for k in range(min(FOLDS, fold.max() + 1))
    ]


def with_intruders(test: Ints, labels: Ints, share: float, rng: np.random.Generator) -> Ints:
    """The test rows, each swapped with chance ``share`` for a test row of another class."""
    own = labels[test]
    counts = np.bincount(own)
    others = len(test) - counts[own]
    swapped = (rng.random(len(test)) < share) & (others > 0)
    # The rows are in order of class, so the other classes' rows are those that follow, wrapping round.
    places = (np.cumsum(counts)[own] + (rng.random(len(test)) * others).astype(np.intp)) % len(test)
    return np.where(swapped, test[places], test)
