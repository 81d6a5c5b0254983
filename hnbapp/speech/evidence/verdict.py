"""Who is speaking, whether that is sure yet, and whether it is anyone enrolled at all."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints

NOBODY = -1

VERDICTS = np.dtype(
    [
        ("frames", "i8"),
        ("leader", "i4"),
        ("confidence", "f8"),
        ("stranger", "?"),
        ("sure_at", "i8"),
        ("noisy", "f4"),
    ]
)
"""One record for each speech frame, with the fields of ``Verdict``."""

_SURE, _STILL_SURE = 0.95, 0.8
_LEAST_FRAMES_FOR_A_NAME, _LEAST_FRAMES_FOR_NOBODY = 25, 100
_SETTLED_FRAMES = 300
_CLEAR_MARGIN = 0.2


@dataclass(frozen=True)
class Verdict:
    frames: int
    leader: int
    """The most probable of the enrolled speakers."""
    confidence: float
    """The leader's posterior, given that the speaker is enrolled."""
    stranger: bool
    sure_at: int
    """The frame count at which this verdict became sure; 0 while it is not."""
    noisy: float
    """The share of the frames that sound noisier than the enrolment."""

    @property
    def speaker(self) -> int:
        return NOBODY if self.stranger else self.leader

    @property
    def sure(self) -> bool:
        return self.sure_at > 0


class Judge:
    """Turns the leader's standing into verdicts. A sure verdict outlasts a small dip."""

    def __init__(self, *, cautious: bool, patience: int) -> None:
        """A voice must have seemed new for ``patience`` frames on end before that is sure."""
        self._patience, self._since = patience, 0
        self._least_frames = _LEAST_FRAMES_FOR_A_NAME if cautious else 1
        self._speaker, self._sure_at = NOBODY, 0

    def judge(self, counts: Ints, weighed: Ints, shares: Floats, familiarity: Floats) -> np.ndarray:
        """``counts`` frames have been heard at each step, of which ``weighed`` still count."""
        verdicts = np.zeros(len(counts), VERDICTS)
        leader, confidence = shares.argmax(axis=1), shares.max(axis=1)
        familiar = familiarity[np.arange(len(counts)), leader]
        # A short stretch strays further from the usual, so it gets the benefit of the doubt.
        doubt = 7 * (np.minimum(weighed, _SETTLED_FRAMES) ** -0.5 - _SETTLED_FRAMES**-0.5)
        stranger = familiar + doubt < 0
        becomes_sure = np.where(
            stranger,
            (familiar + doubt < -_CLEAR_MARGIN) & (weighed >= _LEAST_FRAMES_FOR_NOBODY),
            (confidence >= _SURE) & (familiar > doubt) & (weighed >= self._least_frames),
        )
        stays_sure = stranger | (confidence >= _STILL_SURE)
        sure_at = []
        speakers = np.where(stranger, NOBODY, leader)
        for count, speaker, becomes, stays in zip(
            counts.tolist(), speakers.tolist(), becomes_sure.tolist(), stays_sure.tolist(), strict=True
        ):
            if speaker != self._speaker or not stays:
                self._speaker, self._since, self._sure_at = speaker, count, 0
            too_soon = speaker == NOBODY and count - self._since < self._patience
            if becomes and not self._sure_at and not too_soon:
                self._sure_at = count
            sure_at.append(self._sure_at)
        verdicts["frames"], verdicts["leader"], verdicts["confidence"] = counts, leader, confidence
        verdicts["stranger"], verdicts["sure_at"] = stranger, sure_at
        return verdicts
