"""Whether the leading speaker fits well enough to be the one who is speaking.

docs/methods-speech.md says how the weights were fitted.
"""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.models.hnb_plus import PlusAnswers

DEFAULT_SENSITIVITY = 0.5
# The range of log p(frame | anyone) over which the weights were fitted.
_MEASURED_FITS = (15, 45)


def frame_leads(answers: PlusAnswers) -> Floats:
    """Each speaker's lead over "anyone" in nats, ``[frame, speaker]``, a gain counting for less than a loss.

    A perfect fit belongs to the day and the microphone as much as to the voice.
    """
    lead = answers.speakers - answers.anyone[:, None]
    leads: Floats = lead - 0.42 * np.logaddexp(0, lead)
    return leads


def usual_leads(own_lead: Floats, frame_counts: Floats) -> Floats:
    """What to expect of each speaker, from their held-out lead, which a short enrolment understates."""
    leads: Floats = 0.51 * own_lead + 0.33 * np.minimum(1000 / frame_counts, 2.5)
    return leads


def familiarity(surplus: Floats, anyone: Floats, noisy: Floats, sensitivity: float) -> Floats:
    """``[frame, speaker]``, positive where the voice could be theirs. The arguments are running means.

    ``surplus`` is each speaker's lead beyond the usual one. Less is asked of it in noise, and of sound
    that is unusual for ``anyone``.
    """
    if sensitivity == 0:
        return np.full(surplus.shape, np.inf)
    allowance = 4.0 - 0.1 * np.clip(anyone, *_MEASURED_FITS) + 0.9 * noisy
    familiar: Floats = surplus + allowance[:, None] + 3 * (DEFAULT_SENSITIVITY - sensitivity)
    return familiar
