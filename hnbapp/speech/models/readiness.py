"""Before the demonstration: who is confused with whom, and who needs to say more."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS
from hnbapp.speech.models.trained import Models

_ENOUGH_SECONDS = 0.75 * ADVISED_SECONDS
_RELIABLE = 0.9


@dataclass(frozen=True)
class Readiness:
    """How well one speaker is enrolled."""

    seconds: float
    accuracy: float | None
    """The share of held-out seconds of their speech that were named rightly; None if untested."""
    rival: int | None
    """Whom they are taken for, if that happens too often."""

    @property
    def needs_more(self) -> bool:
        return self.seconds < _ENOUGH_SECONDS

    def advice(self, names: list[str]) -> str:
        more = f"Add {np.ceil(ADVISED_SECONDS - self.seconds):.0f} s of speech."
        if self.rival is not None:
            return f"Confused with {names[self.rival]}. {more if self.needs_more else 'Record both again.'}"
        return more if self.needs_more else "Ready."


def confusion_shares(models: Models) -> Floats:
    """For each speaker (row), the share of held-out seconds that went to each speaker; NaN if none."""
    speakers = len(models.voices)
    counts = np.zeros((speakers, speakers)) if models.confusions is None else models.confusions
    totals = counts.sum(axis=1, keepdims=True)
    shares: Floats = counts / np.where(totals > 0, totals, np.nan)
    return shares


def readiness_of(models: Models) -> list[Readiness]:
    result = []
    for index, (voice, shares) in enumerate(zip(models.voices, confusion_shares(models), strict=True)):
        accuracy = None if np.isnan(shares[index]) else float(shares[index])
        shares[index] = 0
        confused = accuracy is not None and accuracy < _RELIABLE
        result.append(Readiness(voice.seconds, accuracy, int(shares.argmax()) if confused else None))
    return result
