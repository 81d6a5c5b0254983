"""The recursion that follows a shared offset while sets of rows grow. See ``shared_offset.py`` for the model.

1. Score the next few rows, a *step*, at the latest estimate of the offset.
2. Add their quadratics to the set's running sums.
3. Take the offset that those sums make likeliest as the new estimate, and go back to 1.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.shared_offset import OffsetMixture, Quadratic, ScoredRows

STEP_ROWS = 10


class RunningSums:
    """The sum of the steps' quadratics: of all of them, or of only the ``latest`` so many."""

    def __init__(self, empty: Quadratic, latest: int | None = None) -> None:
        self.total = empty
        self._latest = latest
        self._steps: deque[Quadratic] = deque()

    def add(self, step: Quadratic) -> None:
        self.total = self.total.plus(step)
        if self._latest is not None:
            self._steps.append(step)
            if len(self._steps) > self._latest:
                self.total = self.total.minus(self._steps.popleft())


@dataclass(frozen=True)
class Step:
    """Where the sets stand at the end of a step."""

    own: Quadratic
    """The sums of this step's rows alone."""
    total: Quadratic
    offsets: Floats
    """The likeliest offsets under ``total``, ``[class, set, axis]``."""


class GrowingSets:
    """Some sets that grow side by side. The result does not depend on how many rows come at a time."""

    last_step: Step
    since_step: Floats
    """The summed log-likelihood of the rows after the last whole step, ``[class, set]``."""
    _shift: Floats

    def __init__(self, mixture: OffsetMixture, sets: int = 1, latest_steps: int | None = None) -> None:
        empty = mixture.empty_sums(sets)
        self._mixture = mixture
        self._sums = RunningSums(empty, latest_steps)
        self.rows = 0
        self._begin_step(Step(own=empty, total=empty, offsets=np.zeros_like(empty.b)))

    def add(self, extended: Floats, distances: Floats) -> tuple[list[Step], Floats]:
        """Add rows, given as ``OffsetMixture.score_rows`` takes them.

        Gives the steps that they complete, and ``since_step`` after each row, ``[class, set, row]``.
        """
        steps = []
        since_step = np.zeros((*self.since_step.shape, extended.shape[1]))
        start = 0
        while start < extended.shape[1]:
            end = min(extended.shape[1], start + STEP_ROWS - self.rows % STEP_ROWS)
            scored = self._mixture.score_rows(extended[:, start:end], distances[..., start:end], self._shift)
            self._unfinished_step.append(scored)
            self.rows += end - start
            since_step[..., start:end] = self.since_step[..., None] + scored.log_likelihoods.cumsum(axis=-1)
            if self.rows % STEP_ROWS == 0:
                self._begin_step(self._end_step())
                steps.append(self.last_step)
                since_step[..., end - 1] = 0
            self.since_step = since_step[..., end - 1]
            start = end
        return steps, since_step

    def scores(self) -> Floats:
        """log p(set | class) as the sets now stand, ``[class, set]``."""
        return self._mixture.score(self.last_step.total, self.last_step.offsets) + self.since_step

    def _begin_step(self, last_step: Step) -> None:
        self.last_step = last_step
        self.since_step = np.zeros_like(last_step.total.c)
        self._shift = self._mixture.shift(last_step.offsets)
        self._unfinished_step: list[ScoredRows] = []

    def _end_step(self) -> Step:
        own = self._mixture.quadratic(ScoredRows.joined(self._unfinished_step))
        self._sums.add(own)
        return Step(own, self._sums.total, self._mixture.likeliest(self._sums.total))
