"""How an enrolment would have sounded in other rooms and over narrow lines, for HNB+ to learn from.

No sound is made. A line multiplies each frame's power spectrum, and noise or an echo adds to it.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.features.feature_set import Copy
from hnbapp.speech.features.warped_lpc import TO_LAGS, features_from_lags, lags_of
from hnbapp.speech.signal.frames import CHANGE_FRAMES, Frames
from hnbapp.speech.signal.gate import SPEECH_BAND
from hnbapp.speech.signal.windowing import (
    EMPHASIS_GAIN,
    FFT_SIZE,
    FRAME,
    FRAMES_PER_SECOND,
    FREQUENCIES,
    HAMMING,
    HOP,
)

# Neighbouring frames overlap by two thirds, so every third one carries nearly all there is.
_STRIDE = 3
_DRAWS = 997
# The gate would drop a frame that is this close to the noise.
_AUDIBLE = 1.5
_ECHO_DELAY_FRAMES, _ECHO_FRAMES = 2, 50
_TO_LAGS = TO_LAGS.astype(np.float32)

THROUGH_8_KHZ = 1 / (1 + (FREQUENCIES / 3750) ** 100)
TELEPHONE = 1 / (1 + (FREQUENCIES / 3400) ** 18) / (1 + (300 / np.maximum(FREQUENCIES, 1)) ** 12)
"""What a line leaves of each bin's power."""


@dataclass(frozen=True)
class Noise:
    slope: float
    """Power falls as frequency to this exponent: 0 is white, 1 is pink."""
    snr_db: float
    """In the gate's band, against the mean speech frame."""

    def energy(self, frames: Frames) -> float:
        return float(frames.energy.mean() * 10 ** (-self.snr_db / 10))


@dataclass(frozen=True)
class Echo:
    seconds: float
    """How long it takes to fade by 60 dB."""
    level_db: float
    """Against the direct sound."""
    noise: Noise


NOISES = (Noise(0, 20), Noise(1, 23), Noise(2, 14), Noise(0.5, 13))
HALL = Echo(0.6, -3, Noise(1, 26))


def room_copies(frames: Frames) -> tuple[Copy, ...]:
    """The tuned features over two narrow lines, in a hall, and in each of ``NOISES``."""
    spectra = frames.spectra.astype(np.float32)
    lines = [
        _over_line(frames, spectra, line, first) for first, line in enumerate((THROUGH_8_KHZ, TELEPHONE))
    ]
    if not len(spectra):
        return *lines, replace(lines[0], change="echo"), *[replace(lines[0], change="noise")] * len(NOISES)
    lags = lags_of(spectra, _TO_LAGS)
    noisy = (_in_noise(frames, lags, noise, index % _STRIDE) for index, noise in enumerate(NOISES))
    return *lines, _in_hall(frames, spectra, HALL), *noisy


def _over_line(frames: Frames, spectra: Floats, line: Floats, first: int) -> Copy:
    some = np.arange(first, len(spectra), _STRIDE)
    lags = lags_of(spectra[some], line[:, None].astype(np.float32) * _TO_LAGS)
    return Copy(some, features_from_lags(lags, frames, some), "narrow")


def _in_noise(frames: Frames, lags: Floats, noise: Noise, first: int) -> Copy:
    energy = noise.energy(frames)
    some = np.flatnonzero(frames.energy > _AUDIBLE * energy)[first::_STRIDE]
    added = energy * _noise_lags(noise.slope)[np.arange(len(some)) % _DRAWS]
    return Copy(some, features_from_lags(lags[some] + added, frames, some), "noise")


def _in_hall(frames: Frames, spectra: Floats, echo: Echo) -> Copy:
    """The late echo is noise, with a fading sum of the earlier frames' spectra (Lebart and others 2001)."""
    energy = echo.noise.energy(frames)
    some = np.flatnonzero(frames.energy > _AUDIBLE * energy)[_STRIDE - 1 :: _STRIDE]
    late = _late_power(spectra[:, 0], frames.positions, some, echo) + energy * _noise_shape(echo.noise.slope)
    heard = np.sqrt(spectra[some]) + np.sqrt(late) * _random_spectra()[np.arange(len(some)) % _DRAWS]
    lags = lags_of(heard.real**2 + heard.imag**2, _TO_LAGS)
    return Copy(some, features_from_lags(lags, frames, some), "echo")


def _late_power(power: Floats, positions: Ints, wanted: Ints, echo: Echo) -> Floats:
    """``[wanted frame, 2, bin]``: the echo at each wanted frame, and ``CHANGE_FRAMES`` before it."""
    fading = 10 ** (-6 / (echo.seconds * FRAMES_PER_SECOND))
    # The last gain is 0, for a frame that is too old or has not come yet.
    gain_at_age = np.append(fading ** np.arange(_ECHO_FRAMES), 0).astype(np.float32)
    late = np.empty((len(wanted), 2, power.shape[1]), np.float32)
    for start in range(0, len(wanted), _ECHO_FRAMES):
        some = wanted[start : start + _ECHO_FRAMES]
        earlier = slice(max(0, some[0] - _ECHO_FRAMES), some[-1])
        times = positions[some, None] - [_ECHO_DELAY_FRAMES, _ECHO_DELAY_FRAMES + CHANGE_FRAMES]
        gains = gain_at_age[np.clip(times.reshape(-1, 1) - positions[earlier], -1, _ECHO_FRAMES)]
        late[start : start + _ECHO_FRAMES] = (gains @ power[earlier]).reshape(len(some), 2, -1)
    return np.asarray(late * ((1 - fading) * 10 ** (echo.level_db / 10)))


def _noise_shape(slope: float) -> Floats:
    """``[bin]``: the mean spectrum of noise whose energy is 1."""
    shape = np.maximum(FREQUENCIES, 100) ** -slope * EMPHASIS_GAIN
    return np.asarray(shape / (shape @ SPEECH_BAND), np.float32)


@cache
def _random_spectra() -> Floats:
    """``[draw, 2, bin]``: the complex spectra of white noise of power 1, now and ``CHANGE_FRAMES`` before."""
    noise = np.random.default_rng(0).normal(size=(_DRAWS, FRAME + CHANGE_FRAMES * HOP))
    windowed = np.stack([noise[:, -FRAME:], noise[:, :FRAME]], axis=1) * HAMMING / np.linalg.norm(HAMMING)
    return np.asarray(np.fft.rfft(windowed, FFT_SIZE), np.complex64)


@cache
def _noise_lags(slope: float) -> Floats:
    """``[draw, 2, lag]``: the lags of frames of noise whose mean energy is 1."""
    return lags_of(np.abs(_random_spectra()) ** 2 * _noise_shape(slope), _TO_LAGS)
