"""Any scikit-learn classifier as a row model.

A classifier gives p(c | x). By Bayes' rule, p(x | c) = p(c | x) p(x) / p(c), and all classes share p(x). So
dividing by the prior leaves what a set rule needs, and the rule then counts the prior once.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.users_code import UsersCode, has_method

FLOOR = 0.001
"""A probability of 0 counts as this share of the class's prior. Otherwise one row could veto a class."""

# Past these log-odds, 1 - p has lost nearly all its digits.
_SATURATED = 30.0
_ROUNDING = 1e-6


class ClassifierModel:
    def __init__(self, fitted: Any, counts: Ints | Floats, code: UsersCode) -> None:
        """``counts`` are the training rows of each class, in the order of ``fitted.classes_``."""
        self.fitted = fitted
        self.prior = trained_prior(fitted, counts)
        """The prior that the classifier assumes, ``[class]``."""
        self._code = code

    def log_likelihood(self, rows: Any) -> Floats:
        """log p(c | row) - log p(c), ``[row, class]``. It is log p(row | c) minus log p(row)."""
        # A class with no weight gets probabilities of 0, and dividing by its prior must not revive it.
        log_prior = np.log(np.where(self.prior > 0, self.prior, 1))
        if not has_method(self.fitted, "predict_joint_log_proba"):
            logs = self.log_posterior(rows)
            logs -= log_prior
            return without_zeros(logs)

        # Naive Bayes can give log p(row, c). That keeps the term for each row, which Avg and Max use.
        with np.errstate(divide="ignore", invalid="ignore"):
            answer = self._code.call(self.fitted.predict_joint_log_proba, rows)
        logs = self._code.numbers(answer, self._shape(rows), logs=True)
        if logs.min() > -np.inf:
            logs -= log_prior
            return logs
        log_of_row = np.nan_to_num(np.logaddexp.reduce(logs, axis=1, keepdims=True), neginf=0)
        return np.asarray(without_zeros(logs - log_of_row - log_prior) + log_of_row)

    def log_posterior(self, rows: Any, *, exact: bool = True) -> Floats:
        """log p(c | row), ``[row, class]``. Unless ``exact``, a probability under 1e-13 may become 0."""
        shape = self._shape(rows)
        with np.errstate(divide="ignore", invalid="ignore"):
            if exact and has_method(self.fitted, "predict_log_proba"):
                answer = self._code.call(self.fitted.predict_log_proba, rows)
                logs = self._code.numbers(answer, shape, logs=True)
            else:
                logs = np.log(self._code.numbers(self._code.call(self._probabilities, rows), shape))
        if not logs.max() <= _ROUNDING:
            raise self._code.fault("returned a probability that is not from 0 to 1")
        return self._unsaturated(logs, rows) if exact else logs

    def _shape(self, rows: Any) -> tuple[int, int]:
        # A sparse matrix has no len().
        count = rows.shape[0] if hasattr(rows, "shape") else len(rows)
        return count, len(self.prior)

    def _probabilities(self, rows: Any) -> Any:
        """A classifier that gives only a label is taken to be sure of it."""
        if has_method(self.fitted, "predict_proba"):
            return self.fitted.predict_proba(rows)
        return np.asarray(self.fitted.predict(rows))[:, None] == self.fitted.classes_

    def _unsaturated(self, logs: Floats, rows: Any) -> Floats:
        """With two classes, scikit-learn computes 1 - p, which can round to 0. The log-odds stay exact."""
        is_saturated = len(self.prior) == 2 and logs.min() < -_SATURATED
        if not is_saturated or not has_method(self.fitted, "decision_function"):
            return logs
        answer = self._code.call(self.fitted.decision_function, rows)
        if np.shape(answer) != (len(logs),):
            return logs
        lead = np.abs(answer)[:, None]
        return np.where((logs < -_SATURATED) & (lead > _SATURATED), -lead, logs)


def without_zeros(log_ratios: Floats) -> Floats:
    """A 0 in ``[row, class]`` would veto its class in a product. It becomes ``FLOOR``.

    If the row has a smaller value that is not 0, it becomes that one, and so overtakes no class.
    """
    if log_ratios.min() > -np.inf:
        return log_ratios
    is_zero = np.isneginf(log_ratios)
    floored = np.where(is_zero, np.log(FLOOR), log_ratios)
    if floored.min() == np.log(FLOOR):
        return floored
    return np.where(is_zero, floored.min(axis=1, keepdims=True), log_ratios)


def trained_prior(fitted: Any, counts: Ints | Floats) -> Floats:
    """The prior that a classifier assumes. It is the classes' shares, unless its settings say otherwise."""
    settings = vars(_deciding_step(fitted))
    stated = settings.get("class_prior_", settings.get("priors_"))
    class_weight = settings.get("class_weight")
    if np.shape(stated) == counts.shape:
        weights = np.asarray(stated, float)
    elif "class_log_prior_" in settings:
        weights = np.exp(settings["class_log_prior_"])
    elif isinstance(class_weight, Mapping):
        weights = counts * np.array([class_weight.get(label, 1.0) for label in fitted.classes_])
    elif class_weight in ("balanced", "balanced_subsample"):
        weights = np.ones(len(counts))
    else:
        weights = counts.astype(float)
    return np.asarray(weights / weights.sum())


def seeded_copy(estimator: Any, seed: int = 0) -> Any:
    """An unfitted copy. Any ``random_state`` that is None is set, so that results repeat."""
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    if has_method(copy, "get_params") and has_method(copy, "set_params"):
        open_seeds = [
            name
            for name, value in copy.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        copy.set_params(**dict.fromkeys(open_seeds, seed))
    return copy


def _deciding_step(fitted: Any) -> Any:
    """The classifier inside any pipelines and grid searches."""
    if hasattr(fitted, "best_estimator_"):
        return _deciding_step(fitted.best_estimator_)
    if hasattr(fitted, "steps") and hasattr(fitted, "named_steps"):
        return _deciding_step(fitted[-1])
    return fitted
