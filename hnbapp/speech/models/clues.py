"""What is known about a set of frames besides its scores. Calibration is a regression on these clues."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.models.set_model import ClassTraits, SetScores, VoiceMatch

Clues = dict[str, Floats]
"""By name, each ``[set]``."""

# Most classes in ordinary rooms lie within 15 of the public corpora, and those on a narrow band beyond 40.
_HALF_FAMILIAR_DISTANCE = 16
# A lead of more log-likelihood than this for each frame says no more.
_PLAIN_LEAD = 4


def clues_from(scores: SetScores, enrolled_frames: Floats) -> Clues:
    """``scores`` come from the model that gives the verdict; ``enrolled_frames`` is ``[speaker]``."""
    leaders = scores.speakers.argmax(axis=1)
    clues = {
        "log_speakers": np.full(len(leaders), np.log(len(enrolled_frames))),
        "log_enrolment": np.log(enrolled_frames[leaders]),
        "shortness": 1000 / enrolled_frames[leaders],
    }
    if scores.match:
        clues |= _clues_from_match(scores.match)
    return clues


def familiarity(traits: ClassTraits) -> float:
    """From 1, for a class that was recorded much as the public corpora were, to 0 on an unusual device."""
    return 1 / (1 + (traits.distance / _HALF_FAMILIAR_DISTANCE) ** 3)


def _clues_from_match(match: VoiceMatch) -> Clues:
    """Leads and gains are differences in log-likelihood, divided by the number of frames."""
    sets, speakers = match.speakers.score.shape
    leader = np.arange(sets), match.speakers.score.argmax(axis=1)
    best = match.speakers.score[leader]
    runner_up = np.partition(match.speakers.score, -2, axis=1)[:, -2] if speakers > 1 else best
    over_anyone = (best - match.anyone.score) / match.frames
    over_public = (best - match.public.score) / match.frames
    log_offset = np.log1p(match.speakers.offset[leader])
    gain = np.maximum(match.speakers.gain[leader], 0) / match.frames
    # On an unusual device every speaker beats the public model, whoever is talking. So it counts only as
    # far as the class is familiar, and the class's own model of anyone takes over for the rest.
    familiar = familiarity(match.traits)
    # Near 1 if allowing for another microphone gains nothing. The microphone then cannot explain a poor lead.
    sameness = 1 / (1 + gain**2)
    return {
        "alone": np.full(sets, float(speakers == 1)),
        "log_separation": np.full(sets, np.log1p(match.traits.separation)),
        "familiarity": np.full(sets, familiar),
        "log_lead_over_runner_up": np.log1p((best - runner_up) / match.frames),
        "familiar_lead_over_public": familiar * over_public,
        "familiar_lead_over_both": familiar * np.minimum(over_anyone, over_public),
        "unfamiliar_lead_over_anyone": (1 - familiar) * over_anyone,
        "familiar_log_offset": familiar * log_offset,
        "unfamiliar_log_offset": (1 - familiar) * log_offset,
        "unfamiliar_alone": np.full(sets, 1 - familiar if speakers == 1 else 0.0),
        "lead_of_anyone_over_public": np.clip(over_public - over_anyone, 0, _PLAIN_LEAD),
        "sameness": sameness,
        "same_lead_over_anyone": sameness * over_anyone,
        "gain": gain,
        "root_gain": np.sqrt(gain),
        "noisy": match.speakers.noisy[leader],
        "echoing": match.speakers.echoing[leader],
        "narrow": match.speakers.narrow[leader],
    }
