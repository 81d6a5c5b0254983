"""Real classifiers' matrices for items that they never trained on, and how each method does on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.methods import METHODS, compare, credit, winner_differs
from hnbapp.progress import Progress, silent, steps

# Keeps the log loss finite for a method that gives the true class nothing.
_LEAST_PROBABILITY = 1e-15


@dataclass(frozen=True, eq=False)
class HeldOut:
    names: tuple[str, ...]
    logits: Floats
    """``[item, class, class]``, under equal trained priors."""
    truth: Ints
    """Each item's class, or -1 where nobody knows it."""
    places: Floats
    """``[item, 2]``: where to draw it."""
    axes: tuple[str, str]
    captions: Sequence[str]
    protocol: str
    """A sentence on what the items are and how they were held out."""


@dataclass(frozen=True)
class MethodScore:
    """Each pair of figures is for priors before combining, then priors after."""

    accuracy: tuple[float, float]
    log_loss: tuple[float, float] | None
    """In nats; ``None`` for a method whose shares are no posterior."""
    moved_by_priors: int
    """The decisions that the new priors change, when applied after."""
    flipped: Bools
    """For each item, whether the order changes the decision."""


def score(
    items: HeldOut,
    priors: Floats,
    *,
    trained: Floats | None = None,
    clip: float | None = None,
    methods: Sequence[str] = tuple(METHODS),
    progress: Progress = silent,
) -> dict[str, MethodScore]:
    """Items are weighted so that the classes turn up as often as ``priors`` says."""
    truth = items.truth[:, None] == np.arange(len(items.names))
    weights = truth @ (priors / np.maximum(truth.sum(axis=0), 1))
    weights /= weights.sum()
    logits, log_q = clipped(items.logits, clip), np.log(priors if trained is None else priors / trained)

    def accuracy(p: Floats) -> float:
        return float(weights @ credit(p, truth))

    def log_loss(p: Floats) -> float:
        return float(weights @ -np.log(np.maximum((p * truth).sum(axis=-1), _LEAST_PROBABILITY)))

    scores = {}
    for method, _ in steps(methods, progress):
        plain, before, after, _gap = compare(method, logits, log_q)
        scores[method] = MethodScore(
            (accuracy(before), accuracy(after)),
            (log_loss(before), log_loss(after)) if METHODS[method].gives_posterior else None,
            int(winner_differs(plain, after).sum()),
            winner_differs(before, after),
        )
    return scores
