"""One frame under the microscope: what each feature added to HNB's log-odds."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.evidence.run import Run


@dataclass(frozen=True)
class FrameStep:
    """What one frame did to the raw log-odds between HNB's two leading speakers."""

    leader: int
    runner_up: int
    bins: Ints
    log_likelihoods: Floats
    """log p(bin | speaker), ``[feature, 2]``."""
    after: float
    """The log-odds with this frame counted."""

    @property
    def contributions(self) -> Floats:
        return self.log_likelihoods[:, 0] - self.log_likelihoods[:, 1]

    @property
    def total(self) -> float:
        return float(self.contributions.sum())


def explain_step(run: Run, cursor: int) -> FrameStep | None:
    """None before the first frame, and for a class of one."""
    if not cursor or len(run.models.voices) < 2:
        return None
    scores, naive = run.scores(run.methods[0], np.array([cursor]), raw=True)[0], run.models.naive
    pair = np.argsort(-scores, kind="stable")[:2]
    row = run.features.at(cursor - 1)[None]
    terms = np.nan_to_num(naive.feature_log_likelihood(row)[0][:, pair])
    odds = float(scores[pair[0]] - scores[pair[1]])
    return FrameStep(int(pair[0]), int(pair[1]), naive.counts.bins.encode(row)[0], terms, odds)
