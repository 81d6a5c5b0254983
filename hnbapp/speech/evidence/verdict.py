"""Who is speaking, whether that is sure yet, and whether it is anyone enrolled at all."""

import math
from collections import deque
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.speech.models.set_model import RECENT_FRAMES

NOBODY = -1
SURE = 0.95
"""The probability at which a verdict becomes sure."""
LEAST_FRAMES = 25
"""A calibrated preset is not sure of a name before it has weighed so many frames."""

VERDICTS = np.dtype(
    [
        ("frames", "i8"),
        ("leader", "i4"),
        ("confidence", "f8"),
        ("someone_new", "f8"),
        ("stranger", "?"),
        ("sure_at", "i8"),
        ("new_microphone", "?"),
        ("speaker_changed", "?"),
        ("objection", "i1"),
        ("hedged", "?"),
    ]
)
"""One record for each speech frame, with the fields of ``Verdict``. NaN stands for None."""

_STILL_SURE = 0.85
_STILL_SURE_UNCALIBRATED = 0.8
_LEAST_FRAMES_FOR_NOBODY = 100
# A speaker's own voice varies, so a change must be plainer than a sure verdict, and must last.
_PLAIN_NAME = 0.95
_PLAIN_NOBODY = 0.98
_PLAIN_FRAMES = 30
# As log-odds: about 80 %.
_ANOTHER_MICROPHONE = 1.4


class Objection(IntEnum):
    """Why a watch withholds the leader's name."""

    NONE = 0
    UNCONFIRMED = 1
    """The watch has too few frames, or is not trained yet."""
    NEW_VOICE = 2
    OTHER_SPEAKER = 3


@dataclass(frozen=True)
class Verdict:
    frames: int
    leader: int
    """The most probable of the enrolled speakers."""
    confidence: float
    """The leader's posterior, given that the speaker is enrolled."""
    someone_new: float | None
    """The probability that the voice is not enrolled; None if the preset has no such hypothesis."""
    stranger: bool
    """Whether someone new is more probable than the leader."""
    sure_at: int
    """The frame count at which this verdict became sure; 0 while it is not."""
    new_microphone: bool
    """Whether it is unsure because a new voice cannot be told from a new microphone or room."""
    speaker_changed: bool
    """Whether the recent frames plainly disagree with the earlier ones. Never in follow mode."""
    objection: Objection
    hedged: bool
    """Whether a watch finds the leader only probable, where the judge alone would be sure."""

    @classmethod
    def of(cls, record: np.void) -> Self:
        """From one record of ``VERDICTS``."""
        fields: dict[str, Any] = dict(zip(VERDICTS.names or (), record.tolist(), strict=True))
        if math.isnan(fields["someone_new"]):
            fields["someone_new"] = None
        fields["objection"] = Objection(fields["objection"])
        return cls(**fields)

    @property
    def speaker(self) -> int:
        return NOBODY if self.stranger or self.objection else self.leader

    @property
    def probability(self) -> float:
        """Of the verdict itself: p(someone new), or (1 - p(someone new)) p(leader | enrolled)."""
        new = self.someone_new or 0.0
        return new if self.stranger else (1 - new) * self.confidence

    @property
    def sure(self) -> bool:
        return self.sure_at > 0


def least_frames(*, cautious: bool) -> int:
    """How many frames must be weighed before a name can be sure."""
    return LEAST_FRAMES if cautious else 1


class Judge:
    """Turns probabilities into verdicts. A sure verdict outlasts a small dip."""

    def __init__(self, *, cautious: bool, patience: int) -> None:
        """A voice must have seemed new for ``patience`` frames on end before that is sure."""
        self._patience = patience
        self._least_frames = least_frames(cautious=cautious)
        self._still_sure = _STILL_SURE if cautious else _STILL_SURE_UNCALIBRATED
        self._speaker = NOBODY
        self._since = 0
        self._sure_at = 0

    def judge(
        self, counts: Ints, shares: Floats, someone_new: Floats | None, moved: Floats | None = None
    ) -> np.ndarray:
        """The verdicts after ``counts`` frames, from the enrolled speakers' ``shares[step, speaker]``.

        ``moved`` is the log-odds that the microphone or the room is not the enrolment's.
        """
        verdicts = np.zeros(len(counts), VERDICTS)
        speakers, probability = _likeliest(shares, someone_new)
        stranger = speakers == NOBODY
        ripe = counts >= np.where(stranger, _LEAST_FRAMES_FOR_NOBODY, self._least_frames)
        sure_at = self._sure_since(
            counts, speakers, ripe & (probability >= SURE), probability >= self._still_sure
        )
        verdicts["frames"] = counts
        verdicts["leader"] = shares.argmax(axis=1)
        verdicts["confidence"] = shares.max(axis=1)
        verdicts["someone_new"] = np.nan if someone_new is None else someone_new
        verdicts["stranger"] = stranger
        verdicts["sure_at"] = sure_at
        if moved is not None:
            sounds_different = (counts >= LEAST_FRAMES) & (moved > _ANOTHER_MICROPHONE)
            in_doubt = (verdicts["sure_at"] == 0) & (verdicts["someone_new"] > 1 - SURE)
            verdicts["new_microphone"] = sounds_different & in_doubt & (counts >= _LEAST_FRAMES_FOR_NOBODY)
        return verdicts

    def _sure_since(self, counts: Ints, speakers: Ints, becomes: Bools, stays: Bools) -> Ints:
        """For each step, the count at which its verdict became sure, or 0."""
        # A step like the one before it changes nothing, unless someone new is being waited for.
        matters = speakers == NOBODY
        matters[:1] = True
        for column in (speakers, becomes, stays):
            matters[1:] |= column[1:] != column[:-1]
        sure_at = []
        for count, speaker, may_become, may_stay in zip(
            *(column[matters].tolist() for column in (counts, speakers, becomes, stays)), strict=True
        ):
            if speaker != self._speaker:
                self._speaker = speaker
                self._since = count
                self._sure_at = 0
            too_soon = speaker == NOBODY and count - self._since < self._patience
            if not may_stay:
                self._sure_at = 0
            elif may_become and not self._sure_at and not too_soon:
                self._sure_at = count
            sure_at.append(self._sure_at)
        for_each_step: Ints = np.array(sure_at, int)[np.cumsum(matters) - 1]
        return for_each_step


class ChangeWatch:
    """Notices when the recent frames are plainly not from the speaker of the frames before them."""

    def __init__(self) -> None:
        self._sure_of: deque[int | None] = deque([None] * RECENT_FRAMES, RECENT_FRAMES)
        self._earlier: int | None = None
        self._disagreeing = 0

    def changed(self, verdicts: np.ndarray, shares: Floats, someone_new: Floats | None) -> Bools:
        """``verdicts`` are on all the frames; ``shares`` and ``someone_new`` are on the recent ones alone."""
        lately, probability = _likeliest(shares, someone_new)
        plain = probability >= np.where(lately == NOBODY, _PLAIN_NOBODY, _PLAIN_NAME)
        overall = np.where(verdicts["stranger"], NOBODY, verdicts["leader"])
        lasted = []
        for speaker, sure_at, recent, is_plain in zip(
            overall.tolist(), verdicts["sure_at"].tolist(), lately.tolist(), plain.tolist(), strict=True
        ):
            if self._sure_of[0] is not None:
                self._earlier = self._sure_of[0]
            self._sure_of.append(speaker if sure_at else None)
            disagrees = is_plain and self._earlier not in (None, recent)
            self._disagreeing = self._disagreeing + 1 if disagrees else 0
            lasted.append(self._disagreeing)
        return np.array(lasted) >= _PLAIN_FRAMES


def _likeliest(shares: Floats, someone_new: Floats | None) -> tuple[Ints, Floats]:
    """The most probable speaker or ``NOBODY``, and its probability."""
    new = np.zeros(len(shares)) if someone_new is None else someone_new
    named = (1 - new) * shares.max(axis=1)
    return np.where(new > named, NOBODY, shares.argmax(axis=1)), np.maximum(new, named)
