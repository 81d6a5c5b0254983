"""Naive Bayes on sets of rows, as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_array, check_X_y, validate_data

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.data_frames import CategoryCoder, as_array, column_place, is_data_frame
from hnbapp.bayes.fitting import checked_weights, unchanged_on_error
from hnbapp.bayes.groups import warn_of_mixed_groups
from hnbapp.bayes.learner import Learner, TableModel
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.bayes.set_estimator import SetEstimator
from hnbapp.bayes.sets import score_by_rule, score_groups
from hnbapp.errors import InputError

_MOST_OUTSIDE = 0.4


class HomologousNB(SetEstimator):
    """Classifies rows one by one, or in groups that are known to share a class (Huang and Hsu 2002).

    Parameters
    ----------
    model : "naive" or "aode"
    binning : "width", "frequency", "mdl", "gaussian" or None
        How continuous features are modelled. None, here and below, takes the model's own default.
    bins : int or None
    smoothing : float or None
        Added to every count; 0 is none.
    discrete : sequence of int or str, or None
        The positions or names of the features that hold category codes. Columns of words, and a data
        frame's categorical and boolean ones, are discrete anyway. All other features are continuous.
    rule : "hnb", "voting", "avg", "local_avg", "max" or "local_max"
        How the rows of a group are combined.
    priors : sequence of float, mapping from class to float, or None
        The classes' priors, in the order of ``classes_`` or by label. None takes their shares of the rows.
    group_column : str, int or None
        The name or position of the column of ``X`` that names each row's group. It is then no feature.

    NaN, or a category that training never saw, adds no evidence.
    """

    def __init__(
        self,
        *,
        model: str = "naive",
        binning: str | None = None,
        bins: int | None = None,
        smoothing: float | None = None,
        discrete: Sequence[int | str] | None = None,
        rule: str = "hnb",
        priors: ArrayLike | Mapping[Any, float] | None = None,
        group_column: str | int | None = None,
    ) -> None:
        self.model = model
        self.binning = binning
        self.bins = bins
        self.smoothing = smoothing
        self.discrete = discrete
        self.rule = rule
        self.priors = priors
        self.group_column = group_column

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from ``X [row, feature]``. A row of weight 2 counts as two rows."""
        with unchanged_on_error(self):
            rows, labels = self._training_rows(X, y, first=True)
            self._start(unique_labels(labels), rows)
            self._add(rows, labels, sample_weight)
        return self

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from more rows. The first call fixes the bins' edges, and must name all the ``classes``."""
        first = not hasattr(self, "classes_")
        if first and classes is None:
            raise InputError("classes must be passed on the first call to partial_fit.")
        with unchanged_on_error(self):
            rows, labels = self._training_rows(X, y, first=first)
            if first:
                self._start(unique_labels(classes), rows)
            elif classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
                raise InputError(
                    f"classes must stay as they were on the first call: {self.classes_.tolist()}."
                )
            self._add(rows, labels, sample_weight)
        self._edges.watch(rows, first=first)
        return self

    def score_runs(self, features: Any, starts: Ints, sizes: Ints) -> Floats:
        return score_by_rule(self._trained, self._rows(features), starts, sizes, self.rule)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "class_count_")

    def _score_groups(self, features: Any, groups: Ints | None) -> Floats:
        rows = self._rows(features)
        if groups is None:
            return self._trained.log_prior + self._trained.log_likelihood(rows)
        return score_groups(self._trained, rows, groups, self.rule)

    def _training_rows(self, X: ArrayLike, y: ArrayLike, *, first: bool) -> tuple[Floats, NDArray[Any]]:
        whole = _as_table(X)
        features, groups = self._features_and_groups(whole)
        validate_data(self, features, y, reset=first, skip_check_array=True)
        if first:
            self._named_discrete = self._discrete_places(whole)
            self._coder = CategoryCoder(features, self._named_discrete)
        rows, labels = check_X_y(self._coder.encode(features, learn=True), y, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        if groups is not None:
            warn_of_mixed_groups(groups, labels)
        return rows, labels

    def _rows(self, features: Any) -> Floats:
        table = validate_data(self, _as_table(features), reset=False, skip_check_array=True)
        rows: Floats = check_array(self._coder.encode(table), ensure_all_finite="allow-nan")
        return rows

    def _discrete_places(self, whole: Any) -> list[int]:
        """Where the ``discrete`` columns stand once the group's column has been taken out of X."""
        named = [] if self.discrete is None else self.discrete
        places = [column_place(whole, column, "discrete") for column in named]
        if self.group_column is None:
            return places
        group = column_place(whole, self.group_column, "group_column")
        return [place if place < group else place - 1 for place in places if place != group]

    def _start(self, classes: NDArray[Any], rows: Floats) -> None:
        recipe = Recipe.of(self.model, self.binning, self.bins, self.smoothing)
        if self.rule not in list(RULES) or (RULES[self.rule].needs_features and self.model == "aode"):
            raise InputError(f"rule must be one of {', '.join(RULES)}; the local ones need naive Bayes.")
        discrete = np.zeros(rows.shape[1], dtype=bool)
        discrete[[*self._coder.codes, *self._named_discrete]] = True
        self._learner = Learner(recipe, discrete, len(classes))
        self._edges = _FirstEdges(rows, discrete, recipe)
        self.classes_ = classes

    def _add(self, rows: Floats, labels: NDArray[Any], sample_weight: ArrayLike | None) -> None:
        unknown = np.setdiff1d(labels, self.classes_)
        if len(unknown):
            raise InputError(f"y holds {unknown.tolist()}, which the first call's classes did not.")
        priors = self._given_priors()
        weights = checked_weights(sample_weight, labels)
        if weights is not None:
            has_weight = weights > 0
            rows = rows[has_weight]
            labels = labels[has_weight]
            weights = weights[has_weight]
        trained = self._learner.add(rows, np.searchsorted(self.classes_, labels), weights=weights)
        self._trained: TableModel = trained if priors is None else trained.with_priors(priors)
        counts = self._learner.class_sizes
        self.class_count_: Floats | Ints = (
            counts.astype(np.int64) if (counts % 1 == 0).all() else counts.copy()
        )
        self.class_prior_: Floats = np.exp(self._trained.log_prior)


def _as_table(X: Any) -> Any:
    """A data frame as it is, or else a two-dimensional array."""
    return X if is_data_frame(X) else check_array(as_array(X), dtype=None, ensure_all_finite=False)


class _FirstEdges:
    """Warns, once, when the rows that fixed the bins' edges are too few, or unlike those that follow."""

    def __init__(self, first_rows: Floats, discrete: Bools, recipe: Recipe) -> None:
        self._binned = ~discrete
        self._is_watching = recipe.binning != "gaussian" and bool(self._binned.any())
        self._first_count = len(first_rows)
        self._too_few = len(first_rows) < recipe.bins
        self._low = np.fmin.reduce(first_rows, axis=0)
        self._high = np.fmax.reduce(first_rows, axis=0)
        self._seen = len(first_rows)
        self._outside = np.zeros(len(discrete))

    def watch(self, rows: Floats, *, first: bool) -> None:
        if not first:
            self._seen += len(rows)
            inside = (rows >= self._low) & (rows <= self._high)
            self._outside += (~inside & ~np.isnan(rows)).sum(axis=0)
        have_moved = (self._outside[self._binned] > _MOST_OUTSIDE * self._seen).any()
        if self._is_watching and (self._too_few or have_moved):
            self._is_watching = False
            warnings.warn(
                f"The bins' edges were fixed by the first call, whose rows ({self._first_count:,}) do not "
                "span the features' range, so the bins tell later rows apart poorly. Begin with a larger, "
                "shuffled batch, or use binning='gaussian', which has no bins.",
                stacklevel=3,
            )
