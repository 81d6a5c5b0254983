"""Bins for a table, where each feature is measured or categorical and has bins of its own."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.bins import MISSING, EqualWidthBins


@dataclass(frozen=True)
class CutBins:
    """Bins between given cuts, the outer two open-ended. A feature with no cut gives no evidence."""

    cuts: list[Floats]

    @property
    def sizes(self) -> Ints:
        return np.array([len(cuts) + 1 for cuts in self.cuts], dtype=np.intp)

    def encode(self, rows: Floats) -> Ints:
        codes = np.full(rows.shape, MISSING, dtype=np.int16, order="F")
        for feature, (cuts, values) in enumerate(zip(self.cuts, rows.T, strict=True)):
            if len(cuts):
                codes[:, feature] = np.where(np.isnan(values), MISSING, cuts.searchsorted(values, "right"))
        return codes


@dataclass(frozen=True)
class CategoryBins:
    """One bin for each value that training saw. Any other value gives no evidence."""

    values: list[Floats]
    """For each feature, in the order of their bins."""

    def including(self, rows: Floats) -> Self:
        """These bins, followed by one for each new value in the rows."""
        values = []
        for known, column in zip(self.values, rows.T, strict=True):
            new = np.setdiff1d(column[~np.isnan(column)], known)
            values.append(np.append(known, new))
        return type(self)(values)

    @property
    def sizes(self) -> Ints:
        return np.array([len(values) for values in self.values], dtype=np.intp)

    def encode(self, rows: Floats) -> Ints:
        codes = np.full(rows.shape, MISSING, dtype=np.int32, order="F")
        for feature, (known, values) in enumerate(zip(self.values, rows.T, strict=True)):
            if len(known):
                order = np.argsort(known)
                nearest = order.take(known[order].searchsorted(values), mode="clip")
                codes[:, feature] = np.where(known[nearest] == values, nearest, MISSING)
        return codes


@dataclass(frozen=True)
class TableBins:
    """The bins of all of a table's features. ``discrete`` says, for each feature, which kind it has."""

    discrete: Bools
    measured: EqualWidthBins | CutBins
    categories: CategoryBins

    def including(self, rows: Floats) -> Self:
        """The same edges, with room for the rows' new categories."""
        return replace(self, categories=self.categories.including(rows[:, self.discrete]))

    @property
    def sizes(self) -> Ints:
        sizes = np.empty(len(self.discrete), dtype=np.intp)
        sizes[self.discrete] = self.categories.sizes
        sizes[~self.discrete] = self.measured.sizes
        return sizes

    def encode(self, rows: Floats) -> Ints:
        # A value far beyond the training range may overflow on its way to the outer bin.
        with np.errstate(over="ignore"):
            if not self.discrete.any():
                return self.measured.encode(rows)
            codes = np.empty(rows.shape, dtype=np.int32, order="F")
            codes[:, ~self.discrete] = self.measured.encode(rows[:, ~self.discrete])
        codes[:, self.discrete] = self.categories.encode(rows[:, self.discrete])
        return codes

    def cuts(self, feature: int) -> Floats:
        """The inner edges of a measured feature's bins."""
        place = int((~self.discrete[:feature]).sum())
        if isinstance(self.measured, CutBins):
            return self.measured.cuts[place]
        return self.measured.edges[place, 1:-1]

    def values(self, feature: int) -> Floats:
        """The values of a discrete feature's bins."""
        return self.categories.values[int(self.discrete[:feature].sum())]
