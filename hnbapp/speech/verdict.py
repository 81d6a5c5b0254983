"""Who is speaking, whether that is sure yet, and whether it is anyone enrolled at all."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints

DEFAULT_SENSITIVITY = 0.5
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
_CLEAR_MARGIN = 0.3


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


def usual_lead(own_lead: Floats, frame_counts: Floats) -> Floats:
    """The lead over "anyone", in nats a frame, below which a voice is not taken for each speaker.

    It is a little under the lead of the speaker's own held-out speech. A short enrolment understates that
    lead, and a larger class brings "anyone" closer to each voice. docs/methods-speech.md has the fit.
    """
    shortness = np.minimum(1000 / frame_counts, 2.5)
    lead: Floats = 0.85 * own_lead + 0.9 * shortness - 0.42 * np.log(min(len(own_lead), 30)) - 0.85
    return lead


def familiarity(surplus: Floats, noisy: Floats, sensitivity: float) -> Floats:
    """Positive for an enrolled voice. ``surplus`` is the leader's mean lead beyond its usual one."""
    if sensitivity == 0:
        return np.full(len(surplus), np.inf)
    # Noise hides what sets a voice apart, so the enrolled lead by less in it.
    return surplus + 0.5 * noisy + 4 * (DEFAULT_SENSITIVITY - sensitivity)


class Judge:
    """Turns the leader's standing into verdicts. A sure verdict outlasts a small dip."""

    def __init__(self, *, cautious: bool) -> None:
        self._least_frames = _LEAST_FRAMES_FOR_A_NAME if cautious else 1
        self._speaker, self._sure_at = NOBODY, 0

    def judge(self, counts: Ints, weighed: Ints, shares: Floats, familiar: Floats) -> np.ndarray:
        """``counts`` frames have been heard at each step, of which ``weighed`` still count."""
        verdicts = np.zeros(len(counts), VERDICTS)
        leader, confidence = shares.argmax(axis=1), shares.max(axis=1)
        # A short stretch strays further from the usual, so it gets the benefit of the doubt.
        doubt = 10 * (np.minimum(weighed, _SETTLED_FRAMES) ** -0.5 - _SETTLED_FRAMES**-0.5)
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
                self._speaker, self._sure_at = speaker, 0
            if becomes and not self._sure_at:
                self._sure_at = count
            sure_at.append(self._sure_at)
        verdicts["frames"], verdicts["leader"], verdicts["confidence"] = counts, leader, confidence
        verdicts["stranger"], verdicts["sure_at"] = stranger, sure_at
        return verdicts
