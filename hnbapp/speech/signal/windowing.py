"""Cutting a stream into overlapping windows: 30 ms frames every 10 ms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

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

# Tapered, so that the voice itself barely moves the mean.
_MEAN_WEIGHTS = (np.hanning(WINDOW) / np.hanning(WINDOW).sum()).astype(np.float32)
_PRE_EMPHASIS = 0.97
EMPHASIS_GAIN = np.abs(1 - _PRE_EMPHASIS * np.exp(-2j * np.pi * FREQUENCIES / RATE)) ** 2


class Framer:
    def __init__(self) -> None:
        self._pending: Floats = np.zeros(0, np.float32)

    def windows(self, samples: Floats) -> Floats:
        """The windows that these samples complete, ``[frame, WINDOW]``; each ends with its frame."""
        if not len(self._pending):
            # The unheard past is taken to have been level.
            self._pending = samples[:1].repeat(WINDOW - FRAME)
        joined = np.concatenate([self._pending, samples], dtype=np.float32)
        count = max(0, (len(joined) - WINDOW) // HOP + 1)
        self._pending = joined[count * HOP :]
        if not count:
            return np.zeros((0, WINDOW), np.float32)
        return centred(sliding_window_view(joined, WINDOW)[::HOP])


def centred(windows: Floats) -> Floats:
    """``[..., WINDOW]`` without the constant offset that some sound cards add."""
    result: Floats = windows - np.vecdot(windows, _MEAN_WEIGHTS)[..., None].astype(np.float32)
    return result


def emphasised_power(windows: Floats) -> Floats:
    """The power spectrum of each pre-emphasised Hamming frame, ``[frame, bin]``."""
    emphasised = windows[:, -FRAME:] - _PRE_EMPHASIS * windows[:, -FRAME - 1 : -1]
    spectrum = tapered_spectrum(emphasised, HAMMING, FFT_SIZE)
    return np.asarray(spectrum.real**2 + spectrum.imag**2, float)


def tapered_spectrum(frames: Floats, taper: Floats, size: int) -> NDArray[np.complex64]:
    """``rfft(frames * taper, size)`` in single precision, which is that of the samples themselves."""
    # numpy's FFT takes its quick path only if it has no padding to do, and has a norm to divide by.
    padded = np.zeros((len(frames), size), np.float32)
    np.multiply(frames, (size * taper).astype(np.float32), out=padded[:, : len(taper)])
    return np.asarray(np.fft.rfft(padded, norm="forward"), np.complex64)
