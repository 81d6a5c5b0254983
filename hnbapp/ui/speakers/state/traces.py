"""A run at a cursor, as the bars and curves draw it."""

from dataclasses import replace

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import log_sum
from hnbapp.speech.evidence.run import Run
from hnbapp.ui.state.traces import Trace

_MOST_POINTS = 96
_EARLY_STEPS = np.unique(np.geomspace(1, 12_000, 130).astype(int))
_FOLLOWED_FRAMES = 1000


def plotted_steps(run: Run, frame: int) -> Ints:
    """The frames at which the curves are drawn, up to this one. They stay put, or curves would shimmer."""
    first = max(run.first, frame - _FOLLOWED_FRAMES) if run.options.follow else min(run.first, frame)
    stride = 2 ** int(np.ceil(np.log2(max(1, (frame - first) / _MOST_POINTS))))
    steps = np.r_[_EARLY_STEPS[14 * stride > _EARLY_STEPS], np.arange(first - first % stride, frame, stride)]
    return np.unique(np.r_[first, steps[(steps > first) & (steps < frame)], max(first, frame - 1), frame])


def has_someone_new(run: Run) -> bool:
    return run.someone_new(np.zeros(1, int)) is not None


def method_scores(run: Run, method: str, steps: Ints) -> Floats:
    """Log scores ``[step, speaker]``. The method that gives the verdict may have one more: someone new."""
    scores = run.scores(method, steps)
    if method != run.models.judge or (new := run.someone_new(steps)) is None:
        return scores
    new = np.clip(new.astype(float), 1e-30, 1 - 1e-15)[:, None]
    return np.hstack([scores - log_sum(scores)[:, None] + np.log1p(-new), np.log(new)])


def trace_of(run: Run, method: str, steps: Ints, *, training: bool) -> Trace:
    """The bars show the last of ``steps``."""
    if not run.has(method):
        nothing = np.zeros((0, len(run.models.voices)))
        return Trace(
            run.title(method), steps[:0], nothing, None, "still training" if training else "not trained"
        )
    scores = method_scores(run, method, steps)
    return Trace(run.title(method), steps, scores, scores[-1], _caption(run, method))


def with_ghost(trace: Trace, ghost: Run, method: str | None, span: int) -> Trace:
    """The ghost's curves reach ``span``; its marks on the bars stand for the same frame as the bars."""
    if method is None or not len(trace.steps):
        return trace
    steps = plotted_steps(ghost, max(ghost.first, min(ghost.count, span)))
    now = np.clip(trace.steps[-1:], ghost.first, ghost.count)
    scores = method_scores(ghost, method, np.r_[steps, now])[:, : trace.log_scores.shape[1]]
    return replace(trace, ghost=Trace("", steps, scores[:-1], scores[-1]))


def _caption(run: Run, method: str) -> str:
    if method == run.options.rival:
        return "% of the votes" if method == "voting" else "% of the score"
    if run.calibrates(method):
        return "belief %, calibrated"
    return "belief %, discounted" if run.models.preset.discounted else "belief %, raw product"
