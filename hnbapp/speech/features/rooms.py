"""How an enrolment would have sounded in noisier rooms and over a narrow line, for HNB+ to learn from."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.features.feature_set import Copy
from hnbapp.speech.features.warped_lpc import TO_LAGS, features_from_lags
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.gate import SPEECH_BAND
from hnbapp.speech.signal.windowing import EMPHASIS_GAIN, FREQUENCIES

NARROW_BAND = 1 / (1 + (FREQUENCIES / 3750) ** 100)
"""What is left of each bin's power after a trip through 8 kHz."""

# Neighbouring frames overlap by two thirds, so every third one carries nearly all there is.
STRIDE = 3
_NOISE_DRAWS = 997
# The gate would drop a frame that is this close to the noise.
_AUDIBLE = 1.5


@dataclass(frozen=True)
class RoomNoise:
    slope: float
    """Power falls as frequency to this exponent: 0 is white, 1 is pink."""
    snr_db: float
    """In the gate's band, against the mean speech frame."""


NOISES = (RoomNoise(0, 20), RoomNoise(1, 23), RoomNoise(2, 14), RoomNoise(0.5, 30), RoomNoise(0.5, 13))


def room_copies(frames: Frames) -> tuple[Copy, ...]:
    """The tuned features over a narrow line, then in each of ``NOISES``."""
    source, energy = frames.source, frames.energy
    some = np.arange(0, len(energy), STRIDE)
    narrow = Copy(
        some, features_from_lags(frames.spectra[some] @ (NARROW_BAND[:, None] * TO_LAGS), source[some])
    )
    lags = frames.spectra @ TO_LAGS
    return narrow, *(noisy_copy(noise, lags, source, energy) if len(energy) else narrow for noise in NOISES)


def noisy_copy(noise: RoomNoise, lags: Floats, source: Floats, energy: Floats) -> Copy:
    """``lags`` and ``source`` are as ``features_from_lags`` takes them; ``energy`` is the gate's."""
    noise_energy = energy.mean() * 10 ** (-noise.snr_db / 10)
    frames = np.flatnonzero(energy > _AUDIBLE * noise_energy)[NOISES.index(noise) % STRIDE :: STRIDE]
    added = noise_energy * _noise_lags(noise.slope)[np.arange(len(frames)) % _NOISE_DRAWS]
    return Copy(frames, features_from_lags(lags[frames] + added, source[frames]))


@cache
def _noise_lags(slope: float) -> Floats:
    """The lags of frames of noise whose mean energy is 1, ``[draw, 2, lag]``."""
    shape = np.maximum(FREQUENCIES, 100) ** -slope * EMPHASIS_GAIN
    scatter = np.random.default_rng(0).exponential(size=(_NOISE_DRAWS, 2, len(shape)))
    lags: Floats = (scatter * shape / (shape @ SPEECH_BAND)) @ TO_LAGS
    return lags
