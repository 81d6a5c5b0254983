"""What a set model is: something that scores a growing set of frames. A row model is one by summing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import RowModel
from hnbapp.bayes.rules import Combiner, RowByRow
from hnbapp.bayes.sliding_window import SlidingWindow

_FOLLOW_DOUBLINGS = 7
FOLLOW_FRAMES = 2**_FOLLOW_DOUBLINGS
RECENT_FRAMES = 120


@dataclass(frozen=True)
class OffsetFit:
    """How some hypotheses explain a set, each with its own likeliest offset. All are ``[set, hypothesis]``.

    A speaker's offset stands for another microphone. The offset of "anyone" stands for the voice itself.
    """

    score: Floats
    """log p(the set | the hypothesis)."""
    offset: Floats
    """How large the offset must be, as a squared distance."""
    gain: Floats
    """What allowing for that offset adds to the log-likelihood."""
    noisy: Floats
    echoing: Floats
    narrow: Floats
    """The shares of the frames that have more noise, more echo, or a narrower band than the enrolment."""

    @classmethod
    def joined(cls, fits: Sequence["OffsetFit"]) -> "OffsetFit":
        """All their sets, one after another."""
        if len(fits) == 1:
            return fits[0]
        return cls(**{name: np.concatenate([vars(fit)[name] for fit in fits]) for name in vars(fits[0])})

    def of_sets(self, wanted: Ints) -> "OffsetFit":
        return OffsetFit(**{name: values.take(wanted, axis=0) for name, values in vars(self).items()})

    def of_hypotheses(self, wanted: int | slice) -> "OffsetFit":
        """Some of the hypotheses. With a single one, every field is ``[set]``."""
        return OffsetFit(**{name: values[:, wanted] for name, values in vars(self).items()})


@dataclass(frozen=True)
class ClassTraits:
    """What a class measures about itself. Both are squared distances, in units of one speaker's scatter."""

    distance: float
    """Of the class's average voice from the public corpora's. An unusual device makes it large."""
    separation: float
    """Between two of its speakers, on average."""


@dataclass(frozen=True)
class VoiceMatch:
    """What tells whether a voice is enrolled at all, and whether the microphone has changed."""

    frames: Ints
    """``[set]``: how many frames each set holds."""
    speakers: OffsetFit
    anyone: OffsetFit
    """A speaker of whom nothing is known, recorded as the class was."""
    public: OffsetFit
    """The same, recorded as the public corpora were."""
    traits: ClassTraits


@dataclass(frozen=True)
class SetScores:
    """The scores of some sets. For a growing set, these are the set so far after each of some frames."""

    speakers: Floats
    """log p(set | speaker), ``[set, speaker]``."""
    match: VoiceMatch | None = None
    """From a model that knows what anyone sounds like."""
    recent: "SetScores | None" = None
    """The same for about the last ``RECENT_FRAMES`` frames alone, to notice a change of speaker."""


class GrowingSet(Protocol):
    def add(self, rows: Floats) -> SetScores:
        """Add ``[frame, feature]`` to the set. The scores must not depend on how the set is cut up."""
        ...


class SetModel(Protocol):
    def new_set(self, follow: bool = False) -> GrowingSet:
        """An empty set. With ``follow`` it forgets all but its latest frames."""
        ...

    def score_set(self, rows: Floats) -> Floats:
        """log p(set | speaker) for one whole set, ``[speaker]``, in the model's quickest way."""
        ...

    def score_sets(self, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
        """For each size, the scores ``[set, speaker]`` of the whole sets of that size, cut from ``rows``."""
        ...


class SummedRows:
    """A row model as a set model: log p(set | speaker) = Σ_t log p(x_t | speaker)."""

    def __init__(self, model: RowModel) -> None:
        self._model = model

    def new_set(self, follow: bool = False) -> GrowingSet:
        return _GrowingSum(self._model, new_combiner(follow))

    def score_set(self, rows: Floats) -> Floats:
        total: Floats = self._model.log_likelihood(rows).sum(axis=0)
        return total

    def score_sets(self, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
        by_frame = self._model.log_likelihood(rows)
        return [cut_into_sets(by_frame, size).sum(axis=1) for size in sizes]


@dataclass(frozen=True)
class _GrowingSum:
    model: RowModel
    over_rows: Combiner

    def add(self, rows: Floats) -> SetScores:
        return SetScores(self.over_rows(np.add, self.model.log_likelihood(rows)))


def new_combiner(follow: bool) -> Combiner:
    """One running sum: over the whole set or, in follow mode, over its last ``FOLLOW_FRAMES`` frames."""
    return SlidingWindow(_FOLLOW_DOUBLINGS) if follow else RowByRow()


def cut_into_sets(rows: Floats, size: int) -> Floats:
    """From ``[frame, ...]`` to ``[set, size, ...]``. The frames left over are dropped."""
    sets = len(rows) // size
    return rows[: sets * size].reshape(sets, size, *rows.shape[1:])
