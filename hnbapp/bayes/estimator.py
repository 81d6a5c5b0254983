"""Naive Bayes on sets of rows, as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, column_or_1d, validate_data

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.frames import FrameCoder, is_absent
from hnbapp.bayes.learner import Learner, Trained
from hnbapp.bayes.model import posterior
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.bayes.sets import score_groups
from hnbapp.errors import InputError

_NUMBERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class HomologousNB(ClassifierMixin, BaseEstimator):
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
        The positions or names of the features that hold category codes. A data frame's text, categorical
        and boolean columns are discrete without being named. All other features are continuous.
    rule : "hnb", "voting", "avg", "local_avg", "max" or "local_max"
        How the rows of a group are combined.
    priors : sequence of float, mapping from class to float, or None
        The classes' priors, in the order of ``classes_`` or by label. None takes their shares of the rows.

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
    ) -> None:
        self.model = model
        self.binning = binning
        self.bins = bins
        self.smoothing = smoothing
        self.discrete = discrete
        self.rule = rule
        self.priors = priors

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from ``X [row, feature]``. A row of weight 2 counts as two rows."""
        rows, labels = self._validate(X, y, first=True)
        self._start(unique_labels(labels))
        return self._add(rows, labels, sample_weight)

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
        rows, labels = self._validate(X, y, first=first)
        if first:
            self._start(unique_labels(classes))
        elif classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
            raise InputError(f"classes must stay as they were on the first call: {self.classes_.tolist()}.")
        return self._add(rows, labels, sample_weight)

    def predict(self, X: ArrayLike, groups: ArrayLike | None = None) -> NDArray[Any]:
        """A label for each row. Rows with the same value in ``groups`` are judged together."""
        best = self._scores(X, groups).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def predict_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """The posterior of each row, or of the group that it is in, ``[row, class]``."""
        return posterior(self._scores(X, groups))

    def predict_log_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """The log posterior, which stays exact where a large group's probabilities round to 0 and 1."""
        scores = self._scores(X, groups)
        scores[np.isneginf(scores).all(axis=1)] = 0
        logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return logs

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> float:
        """The share of rows that are labelled correctly."""
        return float(accuracy_score(y, self.predict(X, groups), sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "class_count_")

    def _validate(self, X: ArrayLike, y: ArrayLike, *, first: bool) -> tuple[Floats, NDArray[Any]]:
        if first:
            self._coder = FrameCoder(X)
        rows, labels = validate_data(self, self._coder.encode(X, learn=True), y, reset=first, **_NUMBERS)
        check_classification_targets(labels)
        return rows, labels

    def _start(self, classes: NDArray[Any]) -> None:
        recipe = Recipe.of(self.model, self.binning, self.bins, self.smoothing)
        if self.rule not in list(RULES) or (RULES[self.rule].needs_features and self.model == "aode"):
            raise InputError(f"rule must be one of {', '.join(RULES)}; the local ones need naive Bayes.")
        self._learner = Learner(recipe, self._discrete_mask(), len(classes))
        self.classes_ = classes

    def _discrete_mask(self) -> Bools:
        count = self.n_features_in_
        names = list(getattr(self, "feature_names_in_", ()))
        mask = np.zeros(count, dtype=bool)
        mask[list(self._coder.codes)] = True
        for feature in () if self.discrete is None else self.discrete:
            position = names.index(feature) if feature in names else feature
            if (
                isinstance(position, bool)
                or not isinstance(position, int | np.integer)
                or not -count <= position < count
            ):
                raise InputError(f"discrete holds {feature!r}, which is no feature's position or name.")
            mask[position] = True
        return mask

    def _add(self, rows: Floats, labels: NDArray[Any], sample_weight: ArrayLike | None) -> Self:
        if len(unknown := np.setdiff1d(labels, self.classes_)):
            raise InputError(f"y holds {unknown.tolist()}, which the first call's classes did not.")
        priors, weights = self._given_priors(), None
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, rows, ensure_non_negative=True)
            if not weights.any():
                raise InputError("Every sample weight is zero. Give at least one row a weight above zero.")
            rows, labels, weights = (each[weights > 0] for each in (rows, labels, weights))
        trained = self._learner.add(rows, np.searchsorted(self.classes_, labels), weights=weights)
        self._trained: Trained = trained if priors is None else trained.with_priors(priors)
        counts = self._learner.class_sizes
        self.class_count_: Floats | Ints = (
            counts.astype(np.int64) if (counts % 1 == 0).all() else counts.copy()
        )
        self.class_prior_: Floats = np.exp(self._trained.log_prior)
        return self

    def _given_priors(self) -> Floats | None:
        given: Any = self.priors
        if given is None:
            return None
        classes = self.classes_.tolist()
        if hasattr(given, "keys"):
            by_label = dict(given)
            given = [by_label.get(label, np.nan) for label in classes]
        priors = np.asarray(given, dtype=float)
        if priors.shape != (len(classes),) or not ((priors >= 0).all() and 0 < priors.sum() < np.inf):
            raise InputError(f"priors must give a number of 0 or more for each of the classes {classes}.")
        return priors

    def _scores(self, X: ArrayLike, groups: ArrayLike | None) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, self._coder.encode(X), reset=False, **_NUMBERS)
        if groups is None:
            return self._trained.log_prior + self._trained.log_likelihood(rows)
        names = column_or_1d(np.asarray(groups, dtype=object), dtype=object).tolist()
        if len(names) != len(rows):
            raise InputError(f"groups has {len(names)} values for {len(rows)} rows. Give one for each row.")
        seen: dict[object, int] = {}
        codes = np.array([seen.setdefault(_key(name), len(seen)) for name in names])
        return score_groups(self._trained, rows, codes, self.rule).take(codes, axis=0)


def _key(group: object) -> object:
    """A row with no group stands alone."""
    return object() if is_absent(group) else group
