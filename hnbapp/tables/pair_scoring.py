"""How well each combining method does on held-out rows, once the priors have changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.wilson import Z_95
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.methods import METHODS, compare, credit, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.progress import Progress, silent, steps
from hnbapp.tables.validation.intervals import SHARED_TRAINING, Spread

ORDERS = {"plain": "no correction", "before": "priors before", "after": "priors after"}
# Keeps the log loss finite for a method that gives the true class nothing.
_LEAST_PROBABILITY = 1e-15
_CELLS_AT_ONCE = 150_000


@dataclass(frozen=True)
class MethodScore:
    """Each mapping has the keys of ``ORDERS``."""

    accuracy: dict[str, float]
    """The mean over the repeats, as is the log loss."""
    interval: dict[str, tuple[float, float]]
    """The accuracy's 95 % interval."""
    log_loss: dict[str, float]
    """In nats. It is empty for a method whose shares are not probabilities."""
    row_losses: dict[str, Floats]
    """Minus the log of the probability given to each row's true class."""
    moved_by_priors: int
    """How many decisions of the first repeat the new priors change, when applied after."""
    flipped: Bools
    """For each row, whether the order changes the first repeat's decision."""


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
        method, order = self.best[0]
        return bool(self.scores[method].interval[order][0] > self.priors.max())

    @property
    def results(self) -> dict[str, MethodScore]:
        """By title. Two classes make one pair, which leaves nothing to combine."""
        if len(self.items.names) == 2:
            return {"Any method": self.scores[self.best[0][0]]}
        return {METHODS[method].title: score for method, score in self.scores.items()}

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
    weights, log_q = items.weights(priors), np.log(priors / trained)
    logits = clipped(np.concatenate([items.logits, *items.repeats]), clip)
    batches = np.array_split(logits, logits.size // _CELLS_AT_ONCE + 1)
    scores = {}
    for method, its_progress in steps(methods, progress):
        answers = [compare(method, batch, log_q) for batch, _ in steps(batches, its_progress)]
        # [repeat, row, class]
        found = {
            order: np.concatenate([getattr(each, order) for each in answers]).reshape(-1, *truth.shape)
            for order in ORDERS
        }
        right = {order: credit(p, truth) for order, p in found.items()}
        losses = {
            order: -np.log(np.maximum((p * truth).sum(axis=-1), _LEAST_PROBABILITY)).mean(axis=0)
            for order, p in found.items()
            if METHODS[method].gives_posterior
        }
        scores[method] = MethodScore(
            accuracy={order: float(weights @ each.mean(axis=0)) for order, each in right.items()},
            interval={order: _interval(items, weights, each) for order, each in right.items()},
            log_loss={order: float(weights @ each) for order, each in losses.items()},
            row_losses=losses,
            moved_by_priors=int(winner_differs(found["plain"][0], found["after"][0]).sum()),
            flipped=winner_differs(found["before"][0], found["after"][0]),
        )
    return Trial(items, priors, trained, clip, scores)


def _interval(items: HeldOut, weights: Floats, right: Floats) -> tuple[float, float]:
    """The Datasets tab's interval, for the marks ``right [repeat, row]`` of rows with unequal weights."""
    known = items.truth >= 0
    units = (
        np.arange(known.sum())
        if items.groups is None
        else np.unique(items.groups[known], return_inverse=True)[1]
    )
    # Scaled to add up to the number of equally weighted rows that would be worth as much (Kish's size).
    worth = weights[known] / (weights @ weights)
    moments = []
    for marks in right[:, known]:
        sums = np.array(
            [np.bincount(units, worth * marks), np.bincount(units, worth), np.ones(units.max() + 1)]
        )
        moments.append(sums @ sums.T)
    mean = np.mean(moments, axis=0)
    mean[0, -1] = min(mean[0, -1], mean[1, -1])  # Rounding must not take a perfect score past 1.
    return Spread(mean, grouped=items.groups is not None).interval(0)


def _margin(items: HeldOut, weights: Floats, values: Floats) -> float:
    """Half the width of the 95 % interval of ``weights @ values``. A group counts as one observation."""
    known = items.truth >= 0
    truth, values = items.truth[known], values[known]
    means = np.bincount(truth, values, len(items.names)) / np.maximum(items.class_sizes, 1)
    errors = weights[known] * (values - means[truth])
    if items.groups is not None:
        errors = np.bincount(items.groups[known], errors).astype(float)
    return float(Z_95 * np.sqrt(SHARED_TRAINING * errors @ errors))
