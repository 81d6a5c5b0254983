"""How well each combining method does on held-out rows, once the priors have changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.methods import METHODS, compare, credit, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.progress import Progress, silent, steps

ORDERS = {"plain": "no correction", "before": "priors before", "after": "priors after"}
# Keeps the log loss finite for a method that gives the true class nothing.
_LEAST_PROBABILITY = 1e-15
_CELLS_AT_ONCE = 150_000
_Z_95 = 1.959964


@dataclass(frozen=True)
class MethodScore:
    """Each mapping has the keys of ``ORDERS``."""

    accuracy: dict[str, float]
    log_loss: dict[str, float]
    """In nats. It is empty for a method whose shares are not probabilities."""
    row_losses: dict[str, Floats]
    """Minus the log of the probability given to each row's true class."""
    moved_by_priors: int
    """How many decisions the new priors change, when applied after."""
    flipped: Bools
    """For each row, whether the order changes the decision."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The methods' scores, with all that they depend on."""

    items: HeldOut
    priors: Floats
    trained: Floats
    clip: float | None
    scores: Mapping[str, MethodScore]

    @cached_property
    def best(self) -> list[tuple[str, str]]:
        """The method and order with the lowest log loss, then those that trail it only by chance."""
        scores, weights = self.scores, self.items.weights(self.priors)
        choices = [(method, order) for method, each in scores.items() for order in each.log_loss]
        choices.sort(key=lambda choice: round(scores[choice[0]].log_loss[choice[1]], 9))
        losses = [scores[method].row_losses[order] for method, order in choices]
        return [
            choice
            for choice, each in zip(choices, losses, strict=True)
            if weights @ (each - losses[0]) <= _margin(self.items, weights, each - losses[0]) + 1e-9
        ]

    @property
    def beats_baseline(self) -> bool:
        """Whether the best choice is clearly more accurate than always naming the commonest class."""
        (method, order), baseline = self.best[0], self.priors.max()
        weights = self.items.weights(self.priors)
        chance = _Z_95 * np.sqrt(baseline * (1 - baseline) * (weights @ weights))
        return bool(self.scores[method].accuracy[order] > baseline + chance)

    @property
    def is_shifted(self) -> bool:
        return not np.allclose(self.priors, self.trained, rtol=1e-9, atol=0)

    @property
    def flipped(self) -> Ints:
        """The rows on which the order changes Bradley-Terry's decision."""
        return np.flatnonzero(self.scores["bradley_terry"].flipped)

    def problem(self, row: int) -> Problem:
        return Problem.of(
            self.items.names, clipped(self.items.logits[row], self.clip), self.priors, self.trained
        )


def run_trial(
    items: HeldOut,
    priors: Floats,
    trained: Floats,
    clip: float | None,
    *,
    methods: Sequence[str] = tuple(METHODS),
    progress: Progress = silent,
) -> Trial:
    """Score each method on the rows resampled to ``priors``. The pairs assume the priors ``trained``."""
    truth = items.truth[:, None] == np.arange(len(items.names))
    weights, logits = items.weights(priors), clipped(items.logits, clip)
    log_q = np.log(priors / trained)
    batches = np.array_split(logits, logits.size // _CELLS_AT_ONCE + 1)
    scores = {}
    for method, its_progress in steps(methods, progress):
        answers = [compare(method, batch, log_q) for batch, _ in steps(batches, its_progress)]
        found = {order: np.concatenate([getattr(each, order) for each in answers]) for order in ORDERS}
        losses = {
            order: -np.log(np.maximum((p * truth).sum(axis=-1), _LEAST_PROBABILITY))
            for order, p in found.items()
            if METHODS[method].gives_posterior
        }
        scores[method] = MethodScore(
            {order: float(weights @ credit(p, truth)) for order, p in found.items()},
            {order: float(weights @ each) for order, each in losses.items()},
            losses,
            int(winner_differs(found["plain"], found["after"]).sum()),
            winner_differs(found["before"], found["after"]),
        )
    return Trial(items, priors, trained, clip, scores)


def _margin(items: HeldOut, weights: Floats, values: Floats) -> float:
    """Half the width of the 95 % interval of ``weights @ values``. A group counts as one observation."""
    known = items.truth >= 0
    truth, values = items.truth[known], values[known]
    means = np.bincount(truth, values, len(items.names)) / np.maximum(items.class_sizes, 1)
    errors = weights[known] * (values - means[truth])
    if items.groups is not None:
        errors = np.bincount(items.groups[known], errors).astype(float)
    return float(_Z_95 * np.sqrt(errors @ errors))
