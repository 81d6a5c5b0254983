"""Pitch and voicing, from the autocorrelation of a flattened spectrum."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.signal.windowing import WINDOW, tapered_spectrum

_FFT_SIZE = 1024
_BINS = 200
_SHORTEST_LAG, _LONGEST_LAG = 32, 256  # 500 Hz and 62.5 Hz
_SMOOTHING_BINS = 33
_FLATTENING = 1.3

_HANN = np.hanning(WINDOW + 2)[1:-1]
_HZ = np.arange(_BINS) * RATE / _FFT_SIZE
# Harmonics are clearest above the mains and below about 1.2 kHz.
_BAND = np.clip((_HZ - 50) / 50, 0, 1) / (1 + (_HZ / 1200) ** 2)
_NEIGHBOURS = np.abs(np.subtract.outer(np.arange(_BINS), np.arange(_BINS))) <= _SMOOTHING_BINS // 2
_SMOOTH = (_NEIGHBOURS / _NEIGHBOURS.sum(axis=0)).astype(np.float32)
_WINDOW_LAGS = np.fft.irfft(np.abs(np.fft.rfft(_HANN, _FFT_SIZE)) ** 2)[: _LONGEST_LAG + 1]
# The window's taper is only partly undone, so that a period beats its multiples.
_TAPER = (_WINDOW_LAGS / _WINDOW_LAGS[0]) ** 0.7
_COSINES = np.cos(2 * np.pi * np.outer(_HZ, np.arange(_LONGEST_LAG + 1)) / RATE)
_TO_LAGS = (_BAND[:, None] * _COSINES / _TAPER).astype(np.float32)


def pitch_and_voicing(windows: Floats) -> tuple[Floats, Floats]:
    """For each window, the log of its pitch in Hz, and how periodic it is: noise 0.2, a vowel 0.9."""
    magnitude = np.abs(tapered_spectrum(windows, _HANN, _FFT_SIZE)[:, :_BINS])
    # Flattening keeps a resonance, or a fan's rumble, from passing for a pitch.
    lags = (magnitude**2 / (magnitude @ _SMOOTH + 1e-20) ** _FLATTENING) @ _TO_LAGS
    lags /= lags[:, :1] + 1e-30
    before, middle, after = (lags[:, _SHORTEST_LAG + shift : _LONGEST_LAG + shift] for shift in (-1, 0, 1))
    is_peak = (middle >= before) & (middle >= after)
    best = np.where(is_peak, middle, -1).argmax(axis=1)
    frames = np.arange(len(lags))
    left, peak, right = (each[frames, best].astype(float) for each in (before, middle, after))
    # The top of a parabola through those three points places the period between two samples.
    vertex = np.clip(0.5 * (left - right) / np.minimum(left - 2 * peak + right, -1e-9), -0.5, 0.5)
    return np.log(RATE / (_SHORTEST_LAG + best + vertex)), peak
