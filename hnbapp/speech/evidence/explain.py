"""One frame's step of Bayes' rule: for every speaker, and feature by feature for the two who lead."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.audio import RATE
from hnbapp.bayes.model import log_sum
from hnbapp.speech.evidence.run import Run


@dataclass(frozen=True)
class BayesStep:
    """belief now = belief so far × likelihood^(1/k) ÷ the sum of those products.

    Every array is ``[speaker]``, and holds natural logarithms, since a belief can be smaller than any float.
    """

    before: Floats
    likelihood: Floats
    """With all the features, it is divided by the largest. That changes no belief."""
    discount: float

    @property
    def discounted(self) -> Floats:
        return self.likelihood / self.discount

    @property
    def product(self) -> Floats:
        return self.before + self.discounted

    @property
    def total(self) -> float:
        return float(log_sum(self.product))

    @property
    def after(self) -> Floats:
        return self.product - self.total


def bayes_step(run: Run, cursor: int) -> BayesStep:
    """The first model's step to a cursor of 1 or more. Under a calibrated preset, it is the raw step."""
    likelihood = run.frame_likelihoods.at(cursor - 1)
    if run.options.feature is None:
        likelihood = likelihood - likelihood.max()
    now = run.scores(run.methods[0], np.array([cursor]), raw=run.models.preset.calibrated)[0]
    # Taking this frame out again is also right in follow mode, where the oldest frame has just left.
    before = now - likelihood / run.discount
    return BayesStep(before - log_sum(before), likelihood, run.discount)


@dataclass(frozen=True)
class FrameStep:
    """What one frame did to the log-odds of the leader over the runner-up, under HNB."""

    leader: int
    runner_up: int
    columns: list[int]
    """The features that were weighed."""
    bins: Ints
    log_likelihoods: Floats
    """log p(bin | speaker), ``[feature, 2]``. It is 0 for a feature that was not weighed."""
    discount: float
    after: float
    """The log-odds with this frame counted."""

    @property
    def contributions(self) -> Floats:
        return self.log_likelihoods[:, 0] - self.log_likelihoods[:, 1]

    @property
    def total(self) -> float:
        """The log likelihood ratio."""
        return float(self.contributions.sum())

    @property
    def added(self) -> float:
        return self.total / self.discount


def explain_step(run: Run, cursor: int) -> FrameStep | None:
    """None before the first frame, and for a class of one."""
    if not cursor or len(run.models.voices) < 2:
        return None
    beliefs = bayes_step(run, cursor).after
    leader, runner_up = np.argsort(-beliefs, kind="stable")[:2].tolist()
    naive = run.models.naive
    row = run.features.at(cursor - 1)[None]
    only = run.models.column_of(run.options.feature)
    columns = list(range(row.shape[1])) if only is None else [only]
    terms = np.zeros((row.shape[1], 2))
    terms[columns] = np.nan_to_num(naive.feature_log_likelihood(row)[0][columns][:, [leader, runner_up]])
    bins = naive.counts.bins.encode(row)[0]
    odds = float(beliefs[leader] - beliefs[runner_up])
    return FrameStep(leader, runner_up, columns, bins, terms, run.discount, odds)


def vowel_frame(run: Run) -> int:
    """Of the early frames, the one with most power from 500 to 3,000 Hz: a vowel, with clear peaks."""
    decibels = run.spectrogram.at(run.positions.kept()[:200])
    hertz = np.linspace(0, RATE / 2, decibels.shape[1])
    return 1 + int(decibels[:, (hertz > 500) & (hertz < 3000)].mean(axis=1).argmax())
