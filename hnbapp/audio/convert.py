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
_DECISIONS_PER_SECOND = 50
# Whether the channels cancel changes slowly. Which is loudest changes as people take turns.
_LONG_MEMORY = 1 - 1 / (30 * _DECISIONS_PER_SECOND)
_SHORT_MEMORY = 1 - 1 / (0.3 * _DECISIONS_PER_SECOND)
# The mean of two unrelated channels keeps half of the power that it would have if they were in step.
_LEAST_POWER_KEPT = 0.85


def sane(samples: Floats) -> Floats:
    return np.where(np.abs(samples) <= _LOUDEST, samples, 0)


class ToMono16k:
    """Converts a stream of ``[sample, channel]`` blocks."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._mixer: LiveMixer | None = None
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, dtype="float32")

    def convert(self, block: Floats, *, last: bool = False) -> Floats:
        if block.shape[1] == 1:
            mono: Floats = sane(block[:, 0]).astype(np.float32, copy=False)
        else:
            self._mixer = self._mixer or LiveMixer(self._rate, block.shape[1])
            mono = self._mixer.mix(sane(block))
        if self._resampler is not None:
            mono = self._resampler.resample_chunk(mono, last=last)
        return mono


class LiveMixer:
    """A microphone's channels as one: their mean, or the loudest alone while the mean would cancel sound.

    The mean serves an interface with a microphone on any of its channels. Each 20 ms is mixed by what was
    heard before it, so nothing waits, and the result does not depend on how the stream is cut.
    """

    def __init__(self, rate: float, channels: int) -> None:
        self._stretch: Floats = np.zeros((int(rate // _DECISIONS_PER_SECOND), channels))
        self._filled = 0
        self._power_by_channel = np.zeros(channels)
        self._power_of_mean = 0.0
        self._power_if_in_step = 0.0
        self._loudest = 0

    def mix(self, block: Floats) -> Floats:
        mono, start = np.empty(len(block), np.float32), 0
        while start < len(block):
            piece = block[start : start + len(self._stretch) - self._filled]
            if self._power_of_mean < _LEAST_POWER_KEPT * self._power_if_in_step:
                # At this gain, the channels' own noise is as loud as it is in their mean.
                mono[start : start + len(piece)] = piece[:, self._loudest] / np.sqrt(piece.shape[1])
            else:
                mono[start : start + len(piece)] = piece.mean(axis=1)
            self._stretch[self._filled : self._filled + len(piece)] = piece
            self._filled += len(piece)
            start += len(piece)
            if self._filled == len(self._stretch):
                self._measure_stretch()
        return mono

    def _measure_stretch(self) -> None:
        # Differences stress the high frequencies, which cancel first.
        changes = np.diff(self._stretch, axis=0)
        power = np.mean(changes**2, axis=0)
        self._power_by_channel = _SHORT_MEMORY * self._power_by_channel + power
        self._power_of_mean = _LONG_MEMORY * self._power_of_mean + float(np.mean(changes.mean(axis=1) ** 2))
        self._power_if_in_step = _LONG_MEMORY * self._power_if_in_step + float(np.sqrt(power).mean() ** 2)
        if self._power_by_channel.max() > 2 * self._power_by_channel[self._loudest]:
            self._loudest = int(self._power_by_channel.argmax())
        self._filled = 0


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
