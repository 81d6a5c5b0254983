"""Any rate and channel count to 16 kHz mono, and to and from the 16-bit samples that are stored."""

import numpy as np
import soxr
from numpy.typing import NDArray

from hnbapp.arrays import Floats
from hnbapp.audio import RATE

Pcm = NDArray[np.int16]
_FULL_SCALE = 32768
_HEADROOM = 0.9
# Some programs write floats on the scale of 32-bit integers. Anything larger, or NaN, is not sound.
_LOUDEST = 2.0**31


class ToMono16k:
    """Converts a stream of ``[sample, channel]`` blocks."""

    def __init__(self, rate: float) -> None:
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, dtype="float32")

    def convert(self, block: Floats, *, last: bool = False) -> Floats:
        sane = np.where(np.abs(block) <= _LOUDEST, block, 0)
        # The mean also serves an interface whose microphone is on one channel only.
        mono: Floats = sane.mean(axis=1, dtype=np.float32)
        if self._resampler is not None:
            mono = self._resampler.resample_chunk(mono, last=last)
        return mono


def resample(samples: Floats, from_rate: float, to_rate: float) -> Floats:
    result: Floats = soxr.resample(samples, from_rate, to_rate)
    return result


def peak(samples: Floats) -> float:
    """The largest magnitude, with a floor that makes it safe to divide by."""
    return max(float(samples.max(initial=0)), -float(samples.min(initial=0)), 1e-20)


def to_pcm(samples: Floats) -> Pcm:
    """Scale to just under full range, so that quiet audio keeps its detail and loud audio does not clip."""
    scaled = samples * (_HEADROOM * _FULL_SCALE / peak(samples))
    pcm: Pcm = np.rint(scaled, out=scaled).astype(np.int16)
    return pcm


def from_pcm(pcm: Pcm) -> Floats:
    return np.divide(pcm, _FULL_SCALE, dtype=np.float32)
