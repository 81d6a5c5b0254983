"""Whether the leading speaker fits well enough to be the one who is speaking."""

from collections.abc import Mapping

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.models.constants import CONSTANTS

_WEIGHTS = CONSTANTS["strangers"]


def frame_leads(speakers: Floats, anyone: Floats) -> Floats:
    """Each speaker's lead over "anyone" in nats, ``[frame, speaker]``, a gain counting for less than a loss.

    A perfect fit belongs to the day and the microphone as much as to the voice.
    """
    lead = speakers - anyone[:, None]
    leads: Floats = lead - _WEIGHTS["gain_discount"] * np.logaddexp(0, lead)
    return leads


def familiarity(means: Mapping[str, Floats], own_lead: Floats, frame_counts: Floats) -> Floats:
    """``[frame, speaker]``, positive where the voice could be theirs, from running ``means``.

    A speaker's lead is compared with their held-out ``own_lead``, which a short enrolment understates.
    Less is asked of it in noise, and of sound that is unusual for anyone.
    """
    usual = _WEIGHTS["own_lead"] * own_lead + _WEIGHTS["short_enrolment"] * np.minimum(
        1000 / frame_counts, 2.5
    )
    anyone = np.clip(means["anyone"], *_WEIGHTS["anyone_range"])
    allowance = _WEIGHTS["allowance"] - _WEIGHTS["anyone"] * anyone + _WEIGHTS["noisy"] * means["noisy"]
    familiar: Floats = means["leads"] - usual + allowance[:, None]
    return familiar
