"""The six rules for classifying a set of rows that share a class (Huang and Hsu 2002, section III).

A rule returns unnormalised log scores, ``[..., class]``. It combines rows only through ``over_rows``, so
the same few lines judge a whole set (``whole_set``) or a set that is still growing (``RowByRow``).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import Answers
from hnbapp.errors import InputError

Combiner = Callable[[np.ufunc, Floats], Floats]
"""Combines terms ``[row, ...]`` over the rows. In logs, ``np.add`` is Π and ``np.logaddexp`` Σ."""


def whole_set(operation: np.ufunc, terms: Floats) -> Floats:
    """Combine all the rows into one result."""
    total: Floats = operation.reduce(terms, axis=0)
    return total


class RowByRow:
    """Gives the result after each row, and carries on from there at the next call.

    One instance serves one rule, and keeps one total for each operation that the rule uses.
    """

    def __init__(self) -> None:
        self._totals: dict[np.ufunc, Floats] = {}

    def __call__(self, operation: np.ufunc, terms: Floats) -> Floats:
        totals = terms.astype(np.float64)
        if len(totals):
            if operation in self._totals:
                totals[0] = operation(self._totals[operation], totals[0])
            operation.accumulate(totals, axis=0, out=totals)
            self._totals[operation] = totals[-1].copy()
        return totals


def hnb(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Equation 28: p(c) Π_t p(x_t | c)."""
    return log_prior + over_rows(np.add, answers.by_row)


def voting(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Each row votes for its most probable class; a tied row splits its vote."""
    joint = log_prior + answers.by_row
    winners = joint == joint.max(axis=-1, keepdims=True)
    votes = over_rows(np.add, winners / winners.sum(axis=-1, keepdims=True))
    with np.errstate(divide="ignore"):
        return np.log(votes)


def avg(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Equation 15: Σ_t p(c) p(x_t | c), without the division by n that all classes share."""
    return over_rows(np.logaddexp, log_prior + answers.by_row)


def local_avg(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Equation 16: p(c) Π_l Σ_t p(x_tl | c), without the divisions by n that all classes share."""
    return log_prior + _product_over_features(answers, np.logaddexp, over_rows)


def maximum(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Equation 17: max_t p(c) p(x_t | c)."""
    return over_rows(np.maximum, log_prior + answers.by_row)


def local_max(answers: Answers, log_prior: Floats, over_rows: Combiner = whole_set) -> Floats:
    """Equation 18: p(c) Π_l max_t p(x_tl | c)."""
    return log_prior + _product_over_features(answers, np.maximum, over_rows)


def _product_over_features(answers: Answers, operation: np.ufunc, over_rows: Combiner) -> Floats:
    if answers.by_feature is None:
        raise InputError("LAvg and LMax need a model that answers feature by feature. Use naive Bayes.")
    missing = np.isnan(answers.by_feature)
    combined = over_rows(operation, np.where(missing, -np.inf, answers.by_feature))
    # A feature that is missing from every row is skipped.
    seen = over_rows(np.add, 1.0 - missing[..., :1]) > 0
    total: Floats = np.where(seen, combined, 0.0).sum(axis=-2)
    return total


@dataclass(frozen=True)
class Rule:
    title: str
    score: Callable[[Answers, Floats, Combiner], Floats]
    needs_features: bool = False


RULES = {
    "hnb": Rule("HNB", hnb),
    "voting": Rule("Voting", voting),
    "avg": Rule("Avg", avg),
    "local_avg": Rule("LAvg", local_avg, needs_features=True),
    "max": Rule("Max", maximum),
    "local_max": Rule("LMax", local_max, needs_features=True),
}
