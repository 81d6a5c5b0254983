"""What a speaker model is, and how any of them scores a set of frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import Model
from hnbapp.bayes.rules import Fold, RowByRow
from hnbapp.bayes.sliding_window import SlidingWindow
from hnbapp.progress import Progress
from hnbapp.speech.features.voice import Voice

_FOLLOW_DOUBLINGS = 7
FOLLOW_FRAMES = 2**_FOLLOW_DOUBLINGS
RECENT_FRAMES = 120


@dataclass(frozen=True, eq=False)
class SpeakerModel:
    """A way to model speakers. A new one needs only the first three fields. Name it in a ``Preset``.

    What ``train`` returns has ``log_likelihood(rows)``, from ``[frame, feature]`` to ``[frame, speaker]``.
    A set's score is the sum of that, unless it also has ``set_scorer`` (see the function of that name).
    """

    key: str
    title: str
    train: Callable[[Sequence[Voice], Progress], Model]
    summary: str = ""
    prepare: Callable[[Voice], object] | None = None
    """Slow work on one voice that ``train`` then finds done. The study times it once for each voice."""
    quick: bool = False
    """Whether training is quick enough to repeat for the held-out test."""


@dataclass(frozen=True)
class Match:
    """How well a growing set matches the enrolments, from a model that integrates out the microphone."""

    frames: Ints
    """``[frame]``: how many frames the set holds."""
    anyone: Floats
    """``[frame]``: log p(the set | a speaker of whom nothing is known)."""
    anyone_offset: Floats
    """``[frame]``: how unusual that speaker must be, as a squared distance."""
    anyone_gain: Floats
    """``[frame]``: what allowing for so unusual a speaker adds to the log-likelihood."""
    offset: Floats
    """``[frame, speaker]``: how far the microphone must be from the speaker's own, as a squared distance."""
    gain: Floats
    """``[frame, speaker]``: what allowing for that microphone adds to the log-likelihood."""
    noisy: Floats
    echoing: Floats
    narrow: Floats
    """``[frame, speaker]``: the shares of frames that have more noise, more echo, or a narrower band."""


@dataclass(frozen=True)
class SetScores:
    """Where a growing set stands after each of some frames."""

    speakers: Floats
    """log p(the set so far | speaker), ``[frame, speaker]``."""
    match: Match | None = None
    """From a model that can tell whether the voice is enrolled at all."""
    recent: "SetScores | None" = None
    """The same for about the last ``RECENT_FRAMES`` frames alone, to notice a change of speaker."""


class SetScorer(Protocol):
    def __call__(self, rows: Floats) -> SetScores:
        """Add ``[frame, feature]`` to the set. The scores must not depend on how the set is cut up."""
        ...


def new_fold(follow: bool) -> Fold:
    """One running sum: over the whole set or, in follow mode, over its last ``FOLLOW_FRAMES`` frames."""
    return SlidingWindow(_FOLLOW_DOUBLINGS) if follow else RowByRow()


def set_scorer(model: Model, follow: bool = False) -> SetScorer:
    """A scorer for one new set: Σ_t log p(x_t | speaker), or the model's own ``set_scorer(follow)``."""
    if hasattr(model, "set_scorer"):
        own: SetScorer = model.set_scorer(follow)
        return own
    fold = new_fold(follow)
    return lambda rows: SetScores(fold(np.add, model.log_likelihood(rows)))


def score_sets(model: Model, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
    """For each size, the scores ``[set, speaker]`` of the whole sets of that size, cut from ``rows``.

    A model with its own ``set_scorer`` may also have ``score_sets(rows, sizes)``, to do this faster.
    """
    if hasattr(model, "score_sets"):
        own: list[Floats] = model.score_sets(rows, sizes)
        return own
    by_frame = model.log_likelihood(rows)
    scores = [cut_into_sets(by_frame, size).sum(axis=1) for size in sizes]
    if hasattr(model, "set_scorer"):
        for size, of_size in zip(sizes, scores, strict=True):
            for index, one_set in enumerate(cut_into_sets(rows, size)):
                of_size[index] = set_scorer(model)(one_set).speakers[-1]
    return scores


def cut_into_sets(rows: Floats, size: int) -> Floats:
    """From ``[frame, ...]`` to ``[set, size, ...]``. The frames left over are dropped."""
    sets = len(rows) // size
    return rows[: sets * size].reshape(sets, size, *rows.shape[1:])
