"""What is known about a set of frames besides its scores. Calibration is a regression on these clues."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.models.set_model import SetScores

Clues = dict[str, Floats]
"""By name, each ``[set]``."""

_AMPLE_FRAMES = 700


def clues_from(scores: SetScores, enrolled_frames: Floats) -> Clues:
    """``scores`` come from the model that gives the verdict; ``enrolled_frames`` is ``[speaker]``."""
    sums, match = scores.speakers, scores.match
    leader, speakers = (np.arange(len(sums)), sums.argmax(axis=1)), len(enrolled_frames)
    clues = {
        "log_speakers": np.full(len(sums), np.log(speakers)),
        "log_enrolment": np.log(enrolled_frames[leader[1]]),
    }
    if match is None:
        return clues
    frames = match.frames
    runner_up = np.partition(sums, -2, axis=1)[:, -2] if speakers > 1 else sums[leader]
    gain = np.maximum(match.speakers.gain[leader], 0) / frames
    return clues | {
        "log_short_enrolment": np.minimum(clues["log_enrolment"], np.log(_AMPLE_FRAMES)),
        "alone": np.full(len(sums), float(speakers == 1)),
        "lead_over_anyone": (sums[leader] - match.anyone.score) / frames,
        "log_lead_over_runner_up": np.log1p((sums[leader] - runner_up) / frames),
        "fit_of_anyone": match.anyone.score / frames,
        "log_offset_of_anyone": np.log1p(match.anyone.offset),
        "gain_of_anyone": match.anyone.gain / frames,
        "log_offset": np.log1p(match.speakers.offset[leader]),
        "gain": gain,
        "root_gain": np.sqrt(gain),
        "noisy": match.speakers.noisy[leader],
        "echoing": match.speakers.echoing[leader],
        "narrow": match.speakers.narrow[leader],
    }
