"""The rules for sets around any classifier, as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.fitting import (
    check_classifier,
    checked_weights,
    fit_classifier,
    unchanged_on_error,
    with_input_of,
)
from hnbapp.bayes.groups import warn_of_mixed_groups
from hnbapp.bayes.model import Answers
from hnbapp.bayes.rules import RULES, Combiner, Rule
from hnbapp.bayes.set_estimator import SetEstimator
from hnbapp.bayes.sets import Groups, Runs
from hnbapp.errors import InputError

# Dividing by the prior and multiplying by it again must not break a tie.
_DIGITS = 12


class SetClassifier(SetEstimator):
    """Classifies groups of rows that are known to share a class, from any classifier's answers for the rows.

    The classifier's prior is divided out of every row, and counted once for the group. A probability of 0
    counts as a thousandth of the class's prior, so that one row cannot veto a class.

    Parameters
    ----------
    estimator : a scikit-learn classifier that has ``predict_proba``. Voting needs only ``predict``.
    rule : "hnb", "voting", "avg" or "max"
        How the rows of a group are combined. Avg and Max take the classifier's probabilities, or its joint
        ones if it has ``predict_joint_log_proba``.
    group_column : str, int or None
        The name or position of the column of ``X`` that names each row's group. It is then no feature.
    priors : sequence of float, mapping from class to float, or None
        The prior that is counted once, in the order of ``classes_`` or by label. None takes the classifier's.

    Attributes
    ----------
    estimator_ : the trained copy of ``estimator``
    classes_, class_prior_ : ``[class]``
        The labels, and the prior that is counted once.
    """

    def __init__(
        self,
        estimator: Any,
        rule: str = "hnb",
        *,
        group_column: str | int | None = None,
        priors: ArrayLike | Mapping[Any, float] | None = None,
    ) -> None:
        self.estimator = estimator
        self.rule = rule
        self.group_column = group_column
        self.priors = priors

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the classifier on single rows. ``X`` reaches it as it is, without the ``group_column``."""
        self._checked_rule()
        features, groups = self._features_and_groups(X)
        with unchanged_on_error(self):
            labels = validate_data(self, y=y)
            weights = checked_weights(sample_weight, labels)
            self._model, self.classes_ = fit_classifier(self.estimator, features, labels, weights)
            priors = self._given_priors()
            self.class_prior_: Floats = self._model.prior if priors is None else priors
            self.estimator_ = self._model.fitted
            for name in ("n_features_in_", "feature_names_in_"):
                if hasattr(self.estimator_, name):
                    setattr(self, name, getattr(self.estimator_, name))
                elif hasattr(self, name):
                    delattr(self, name)
            if groups is not None:
                warn_of_mixed_groups(groups, labels)
        return self

    def score_runs(self, features: Any, starts: Ints, sizes: Ints) -> Floats:
        return self._combine(features, Runs(starts, sizes))

    def __sklearn_tags__(self) -> Any:
        return with_input_of(self.estimator, super().__sklearn_tags__())

    def _score_groups(self, features: Any, groups: Ints | None) -> Floats:
        return self._combine(features, None if groups is None else Groups(groups))

    def _combine(self, features: Any, over_rows: Combiner | None) -> Floats:
        if not hasattr(features, "shape") and not isinstance(features, list):
            features = np.asarray(features)
        by_row = self._model.log_likelihood(features)
        with np.errstate(divide="ignore"):
            log_prior = np.log(self.class_prior_)
        if over_rows is None:
            scores = log_prior + by_row
        else:
            scores = self._checked_rule().score(Answers(by_row), log_prior, over_rows)
        return scores.round(_DIGITS)

    def _checked_rule(self) -> Rule:
        possible = [key for key, rule in RULES.items() if not rule.needs_features]
        if self.rule not in possible:
            raise InputError(
                f"rule must be one of {', '.join(possible)}, and not {self.rule!r}. The local rules need "
                "each feature's own answer, which only HomologousNB gives."
            )
        check_classifier(self.estimator, needs_probabilities=self.rule != "voting")
        return RULES[self.rule]
