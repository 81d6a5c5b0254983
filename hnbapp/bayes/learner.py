"""Training a model of a table's rows. The app and the scikit-learn estimator both train through this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.aode import Aode, PairCounts
from hnbapp.bayes.bins import EqualWidthBins
from hnbapp.bayes.cuts import entropy_cuts, equal_frequency_cuts
from hnbapp.bayes.discrete import Counts, DiscreteNaiveBayes
from hnbapp.bayes.gaussian import GaussianNaiveBayes, Moments
from hnbapp.bayes.model import Answers
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.table_bins import CategoryBins, CutBins, TableBins
from hnbapp.limits import MAX_NAIVE_COUNTS, require_within
from hnbapp.progress import Progress, part, silent, steps

_COUNTING_VALUES = 60_000
_ANSWER_VALUES = 1_000_000


def pieces(count: int, step: int) -> list[slice]:
    """Slices of ``step`` items each, which together cover ``count`` items."""
    return [slice(start, start + max(1, step)) for start in range(0, count, max(1, step))]


@dataclass(frozen=True)
class TableModel:
    """A model of rows ``[row, feature]``, which hold codes for categories and NaN for missing values."""

    log_prior: Floats
    bins: TableBins
    naive: DiscreteNaiveBayes
    gaussian: GaussianNaiveBayes | None = None
    """Takes the measured features, which then have no bins."""
    aode: Aode | None = None

    @property
    def rows_at_once(self) -> int:
        """How many rows' answers, feature by feature, take a few megabytes."""
        return max(1, _ANSWER_VALUES // (len(self.bins.discrete) * len(self.log_prior)))

    def with_priors(self, priors: Floats) -> Self:
        """The same likelihoods under other priors, ``[class]``, which need not add up to 1."""
        with np.errstate(divide="ignore"):
            return replace(self, log_prior=np.log(priors / priors.sum()))

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        total = np.empty((len(rows), len(self.log_prior)))
        binned = self.aode or self.naive
        for piece in pieces(len(rows), self.rows_at_once):
            total[piece] = binned.log_likelihood(rows[piece])
            if self.gaussian:
                total[piece] += self.gaussian.log_likelihood(rows[piece, ~self.bins.discrete])
        return total

    def feature_log_likelihood(self, rows: Floats) -> Floats:
        """Each feature's own answer, ``[row, feature, class]``. AODE's answer is not the sum of these."""
        terms = self.naive.feature_log_likelihood(rows)
        if self.gaussian:
            measured = ~self.bins.discrete
            terms[:, measured] = self.gaussian.feature_log_likelihood(rows[:, measured])
        return terms

    def answers(self, rows: Floats, *, by_feature: bool = False) -> Answers:
        wanted = by_feature and not self.aode
        return Answers(self.log_likelihood(rows), self.feature_log_likelihood(rows) if wanted else None)


class Learner:
    """Counts rows as they come. The first rows fix the bins' edges; new categories are taken at any time."""

    def __init__(self, recipe: Recipe, discrete: Bools, class_count: int) -> None:
        self.recipe = recipe
        self.class_sizes: Floats = np.zeros(class_count)
        self._discrete = discrete
        self._moments = Moments(int((~discrete).sum()), class_count) if recipe.binning == "gaussian" else None
        self._counts: _BinCounts | None = None

    def add(
        self, rows: Floats, labels: Ints, progress: Progress = silent, weights: Floats | None = None
    ) -> TableModel:
        """Count more rows, and give the model of all rows so far. A row of weight 2 counts as two rows."""
        if self._counts:
            bins = self._counts.bins.including(rows)
        else:
            bins = self._first_bins(rows, labels, weights, part(progress, 0, 0.4))
        counts = _BinCounts(bins, len(self.class_sizes), self.recipe, earlier=self._counts)
        self._counts = counts
        self.class_sizes += np.bincount(labels, weights, minlength=len(self.class_sizes))
        step = max(_COUNTING_VALUES, counts.size) // rows.shape[1]
        for piece, _ in steps(pieces(len(rows), step), part(progress, 0.4, 1)):
            its_weights = None if weights is None else weights[piece]
            counts.add(rows[piece], labels[piece], its_weights)
            if self._moments:
                measured = rows[piece, ~self._discrete]
                for label in np.unique(labels[piece]):
                    own = labels[piece] == label
                    self._moments.add(measured[own], label, None if its_weights is None else its_weights[own])
        return self._model(counts)

    def _model(self, counts: "_BinCounts") -> TableModel:
        smoothing = self.recipe.smoothing
        with np.errstate(divide="ignore"):
            log_prior = np.log(self.class_sizes / self.class_sizes.sum())
        naive = DiscreteNaiveBayes(counts.singles, smoothing=smoothing)
        gaussian = GaussianNaiveBayes(self._moments) if self._moments else None
        aode = None
        if counts.pairs:
            aode = Aode(counts.pairs, smoothing=smoothing, blur=self.recipe.blur, ordered=~self._discrete)
        return TableModel(log_prior, counts.bins, naive, gaussian, aode)

    def _first_bins(
        self, rows: Floats, labels: Ints, weights: Floats | None, progress: Progress
    ) -> TableBins:
        def columns() -> Iterator[Floats]:
            return (rows[:, at] for at, _ in steps(np.flatnonzero(~self._discrete).tolist(), progress))

        measured: EqualWidthBins | CutBins
        match self.recipe.binning:
            case "width":
                every = EqualWidthBins.spanning(rows)
                measured = EqualWidthBins(
                    every.low[~self._discrete], every.high[~self._discrete], self.recipe.bins
                )
            case "frequency":
                measured = CutBins(
                    [equal_frequency_cuts(values, self.recipe.bins, weights) for values in columns()]
                )
            case "mdl":
                measured = CutBins([entropy_cuts(values, labels, weights) for values in columns()])
            case _:  # Gaussian features have no bins.
                measured = CutBins([np.empty(0) for _ in columns()])
        none_yet = CategoryBins([np.empty(0)] * int(self._discrete.sum()))
        return TableBins(self._discrete, measured, none_yet).including(rows)


class _BinCounts:
    """The counts for one set of bins, carried over from those of earlier, fewer bins."""

    def __init__(
        self, bins: TableBins, class_count: int, recipe: Recipe, earlier: "_BinCounts | None"
    ) -> None:
        self.bins = bins
        remedy = "Ignore the columns with the most categories."
        require_within(int(bins.sizes.sum()) * class_count, MAX_NAIVE_COUNTS, "bins times classes", remedy)
        self.singles = Counts(bins, class_count, weighted=True)
        self.pairs = PairCounts(self.singles) if recipe.model == "aode" else None
        self.size = self.pairs.table.size // len(bins.sizes) if self.pairs else self.singles.table.size
        """About how many cells each call of ``add`` must sweep for a feature, however few its rows."""
        if earlier:
            shifts = self.singles.first_bin_slots - earlier.singles.first_bin_slots
            moved = np.arange(len(earlier.singles.table)) + np.repeat(shifts, earlier.bins.sizes + 1)
            self.singles.table[moved] = earlier.singles.table
            if self.pairs and earlier.pairs:
                self.pairs.table[np.ix_(moved, moved)] = earlier.pairs.table

    def add(self, rows: Floats, labels: Ints, weights: Floats | None) -> None:
        slots = self.singles.slots(rows)
        table = self.singles.table
        slot_weights = None if weights is None else np.tile(weights, slots.shape[1])
        if self.pairs:
            self.pairs.add(slots, labels, slot_weights)
        # Each value's place in the flattened table [slot, class].
        slots *= table.shape[1]
        slots += labels[:, None]
        table += np.bincount(slots.ravel("F"), slot_weights, minlength=table.size).reshape(table.shape)
