"""Cutting a stream into overlapping windows: 30 ms frames every 10 ms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hnbapp.arrays import Floats
from hnbapp.audio import RATE

FRAME = 480
HOP = 160
FRAMES_PER_SECOND = RATE // HOP
WINDOW = 768
"""A frame with the 18 ms before it, which a low pitch needs."""
HAMMING = np.hamming(FRAME)
FFT_SIZE = 512
FREQUENCIES = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)
"""Hz, for each bin of a frame's spectrum."""

_PRE_EMPHASIS = 0.97
EMPHASIS_GAIN = np.abs(1 - _PRE_EMPHASIS * np.exp(-2j * np.pi * FREQUENCIES / RATE)) ** 2


class Framer:
    def __init__(self) -> None:
        self._pending: Floats = np.zeros(WINDOW - FRAME, np.float32)

    def windows(self, samples: Floats) -> Floats:
        """The windows that these samples complete, ``[frame, WINDOW]``; each ends with its frame."""
        joined = np.concatenate([self._pending, samples], dtype=np.float32)
        count = max(0, (len(joined) - WINDOW) // HOP + 1)
        self._pending = joined[count * HOP :]
        return sliding_window_view(joined, WINDOW)[::HOP] if count else np.zeros((0, WINDOW), np.float32)


def emphasised_power(windows: Floats) -> Floats:
    """The power spectrum of each pre-emphasised Hamming frame, ``[frame, bin]``."""
    emphasised = windows[:, -FRAME:] - _PRE_EMPHASIS * windows[:, -FRAME - 1 : -1]
    spectrum = np.fft.rfft(emphasised * HAMMING, FFT_SIZE)
    power: Floats = spectrum.real**2 + spectrum.imag**2
    return power
