"""Naive Bayes on binned or categorical features. It counts first and smooths later, so rows can be added."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.bins import Bins, EqualWidthBins

# Rows are binned in pieces small enough to stay in the processor's cache.
_PIECE_VALUES = 50_000


class Counts:
    """How often each class fell in each bin of each feature.

    One table holds all the features, one below another. A row of that table is a *slot*. Each feature has a
    slot for its missing values, followed by one for each bin.
    """

    def __init__(self, bins: Bins, class_count: int, *, weighted: bool = False) -> None:
        self.bins = bins
        ends = np.cumsum(bins.sizes + 1)
        self.first_bin_slots: Ints = ends - bins.sizes
        # Adding arrays of one narrow type is several times quicker than widening one of them on the way.
        # ``slots`` stays wide, as its callers go on to compute with it.
        fits = ends.max(initial=0) <= np.iinfo(np.int16).max
        self._narrow_first_slots: Ints = self.first_bin_slots.astype(np.int16 if fits else np.int64)
        self.table: NDArray[Any] = np.zeros(
            (int((bins.sizes + 1).sum()), class_count), float if weighted else np.int64
        )
        """``[slot, class]``."""

    def slots(self, rows: Floats) -> Ints:
        """The slot of each value of ``[row, feature]``."""
        return self.bins.encode(rows) + self.first_bin_slots

    def histogram(self, rows: Floats) -> Ints:
        """How many of the rows' values fall in each slot."""
        if len(rows) > 1 and rows.size > _PIECE_VALUES:
            return self.histogram(rows[: len(rows) // 2]) + self.histogram(rows[len(rows) // 2 :])
        slots = self.bins.encode(rows) + self._narrow_first_slots
        return np.bincount(slots.ravel("K"), minlength=len(self.table))

    def add(self, rows: Floats, class_index: int) -> None:
        """Count more rows of one class."""
        self.table[:, class_index] += self.histogram(rows)


class DiscreteNaiveBayes:
    """Equation 2: p(bin | c) = (smoothing + y_cj) / (k smoothing + n_c). A missing value is skipped."""

    def __init__(self, counts: Counts, *, smoothing: float = 1.0) -> None:
        self.counts = counts
        self._smoothed = smoothing > 0
        self._missing_slots = counts.first_bin_slots - 1
        sizes = counts.bins.sizes
        smoothed = counts.table + float(smoothing)
        smoothed[self._missing_slots] = 0
        totals = np.repeat(np.add.reduceat(smoothed, self._missing_slots), sizes + 1, axis=0)
        # With no smoothing, a class that never had a value for a feature gives its bins equal shares.
        even = np.repeat(1 / np.maximum(sizes, 1), sizes + 1)[:, None] * np.ones_like(smoothed)
        with np.errstate(divide="ignore"):
            self._log_table: Floats = np.log(np.divide(smoothed, totals, out=even, where=totals > 0))
        self._log_table[self._missing_slots] = 0

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        total = np.zeros((len(rows), self._log_table.shape[1]))
        for slots in self.counts.slots(rows).T:
            total += self._log_table.take(slots, axis=0)
        return total

    def feature_log_likelihood(self, rows: Floats) -> Floats:
        """log p(value | class), ``[row, feature, class]``, NaN where the value is missing."""
        slots = self.counts.slots(rows)
        terms: Floats = self._log_table.take(slots, axis=0)
        terms[slots == self._missing_slots] = np.nan
        return terms

    def feature_likelihood(self, rows: Floats) -> Floats:
        """p(value | class), ``[row, feature, class]``, 0 where the value is missing."""
        return self._table.take(self.counts.slots(rows), axis=0)

    @cached_property
    def _table(self) -> Floats:
        table = np.exp(self._log_table)
        table[self._missing_slots] = 0
        return table

    @cached_property
    def least_term(self) -> float:
        """The log of the least probability of any bin."""
        return float(self._log_table.min())

    def set_log_likelihood(self, rows: Floats) -> Floats:
        """The sum of ``log_likelihood`` over the rows, from their histogram alone."""
        histogram = self.counts.histogram(rows)
        # Without smoothing an empty slot would add 0 × -∞.
        table = self._log_table if self._smoothed else np.where(histogram[:, None], self._log_table, 0)
        total: Floats = histogram.astype(float).dot(table)
        return total

    def bin_counts(self, feature: int) -> Ints:
        """How many training rows fell in each bin of one feature, ``[bin, class]``."""
        first = self.counts.first_bin_slots[feature]
        return self.counts.table[first : first + self.counts.bins.sizes[feature]]

    def bin_probabilities(self, feature: int) -> Floats:
        """p(bin | class) for one feature, ``[bin, class]``."""
        first = self.counts.first_bin_slots[feature]
        return np.exp(self._log_table[first : first + self.counts.bins.sizes[feature]])


def train_equal_width(classes: Sequence[Floats]) -> DiscreteNaiveBayes:
    """The paper's model, from each class's ``[row, feature]``: ten equal bins and Laplace smoothing."""
    spans = [EqualWidthBins.spanning(rows) for rows in classes]
    bins = EqualWidthBins.spanning(np.array([edge for span in spans for edge in (span.low, span.high)]))
    counts = Counts(bins, len(classes))
    for index, rows in enumerate(classes):
        counts.add(rows, index)
    return DiscreteNaiveBayes(counts)
