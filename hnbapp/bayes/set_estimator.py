"""What the two scikit-learn estimators for sets share: groups, priors, and the ways to ask for an answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import _num_samples, check_is_fitted, column_or_1d

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.data_frames import is_data_frame
from hnbapp.bayes.groups import group_numbers, split_off_groups, warn_of_mixed_groups
from hnbapp.bayes.model import posterior
from hnbapp.errors import InputError


class SetEstimator(ClassifierMixin, BaseEstimator, ABC):
    """Every answer is derived from the log scores of sets, which a subclass supplies."""

    priors: ArrayLike | Mapping[Any, float] | None
    group_column: str | int | None
    classes_: NDArray[Any]

    @abstractmethod
    def _score_groups(self, features: Any, groups: Ints | None) -> Floats:
        """Log scores ``[group, class]``, or ``[row, class]`` with no groups."""

    @abstractmethod
    def score_runs(self, features: Any, starts: Ints, sizes: Ints) -> Floats:
        """Log scores ``[set, class]`` for cross-validation, whose sets are runs of rows that may overlap."""

    def predict(self, X: ArrayLike, groups: ArrayLike | None = None) -> NDArray[Any]:
        """A label for each row. Rows with the same value in ``groups`` are judged together.

        ``cross_val_score``, ``cross_val_predict`` and a grid search never pass their ``groups`` to this
        method, so with those, use ``group_column``.
        """
        scores, set_of_row = self._scores(X, groups)
        labels: NDArray[Any] = self.classes_[scores.argmax(axis=1)]
        return labels[set_of_row]

    def predict_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """The posterior of each row, or of the group that it is in, ``[row, class]``."""
        scores, set_of_row = self._scores(X, groups)
        return posterior(scores).take(set_of_row, axis=0)

    def predict_log_proba(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """The log posterior, which stays exact where a large group's probabilities round to 0 and 1."""
        scores, set_of_row = self._scores(X, groups)
        scores[np.isneginf(scores).all(axis=1)] = 0
        logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return logs.take(set_of_row, axis=0)

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> float:
        """The share of rows that are labelled correctly."""
        accuracy = float(accuracy_score(y, self.predict(X, groups), sample_weight=sample_weight))
        groups = self._features_and_groups(X, groups)[1]
        if groups is not None:
            warn_of_mixed_groups(groups, column_or_1d(y))
        return accuracy

    def _scores(self, X: ArrayLike, groups: ArrayLike | None) -> tuple[Floats, Ints]:
        """Log scores ``[set, class]``, and each row's set."""
        check_is_fitted(self)
        features, groups = self._features_and_groups(X, groups)
        if groups is None:
            scores = self._score_groups(features, None)
            return scores, np.arange(len(scores))
        rows = _num_samples(features)
        if rows == 0:
            raise InputError("X has no rows. Give at least one.")
        numbers = group_numbers(groups, rows)
        return self._score_groups(features, numbers), numbers

    def _features_and_groups(self, X: Any, groups: ArrayLike | None = None) -> tuple[Any, ArrayLike | None]:
        """``groups`` takes the place of the group's column, which a frame then need not have."""
        if self.group_column is None:
            return X, groups
        is_left_out = (
            isinstance(self.group_column, str) and is_data_frame(X) and self.group_column not in X.columns
        )
        if groups is not None and is_left_out:
            return X, groups
        features, in_column = split_off_groups(X, self.group_column)
        return features, in_column if groups is None else groups

    def _given_priors(self) -> Floats | None:
        given: Any = self.priors
        if given is None:
            return None
        classes = self.classes_.tolist()
        if hasattr(given, "keys"):  # a dict or a pandas Series
            by_label = dict(given)
            given = [by_label.get(label, np.nan) for label in classes]
        refusal = InputError(f"priors must give a number of 0 or more for each of the classes {classes}.")
        try:
            priors = np.asarray(given, dtype=float)
        except (TypeError, ValueError):
            raise refusal from None
        if priors.shape != (len(classes),) or not ((priors >= 0).all() and 0 < priors.sum() < np.inf):
            raise refusal
        return np.asarray(priors / priors.sum())
