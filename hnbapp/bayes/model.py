"""What every model answers, and how scores become probabilities."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hnbapp.arrays import Floats


class RowModel(Protocol):
    """Answers one question: how likely is this row under each class?"""

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), from ``[row, feature]`` to ``[row, class]``."""
        ...


@dataclass(frozen=True)
class Answers:
    """A model's answers about the rows of a set. Axes between the first and the last hold many sets."""

    by_row: Floats
    """log p(x_t | c), ``[row, ..., class]``."""
    by_feature: Floats | None = None
    """log p(x_tl | c), ``[row, ..., feature, class]``, NaN where a value is missing. Naive Bayes only."""


def posterior(log_scores: Floats) -> Floats:
    """Normalise log scores over the last axis. If every class is ruled out, none is preferred."""
    top = log_scores.max(axis=-1, keepdims=True)
    ruled_out = np.isneginf(top)
    if ruled_out.any():
        return posterior(np.where(ruled_out, 0.0, log_scores))
    weights = np.exp(log_scores - top)
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def log_sum(terms: Floats) -> Floats:
    """log Σ exp over the last axis."""
    top = terms.max(axis=-1, keepdims=True)
    total: Floats = np.log(np.exp(terms - top).sum(axis=-1)) + top[..., 0]
    return total
