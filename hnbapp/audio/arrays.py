"""Samples that a program hands over, in any of the usual layouts."""

from collections.abc import Iterator
from numbers import Real

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel, LevelMeter, asked_channel, choose_channel
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.decoding import LEAST_RATE, MOST_RATE, require_short_enough
from hnbapp.audio.source import AudioSource
from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent, steps

_MOST_CHANNELS = 32
_BLOCK_SECONDS = 4


class AudioArray(AudioSource):
    """Floats or integers: ``[sample]``, ``[sample, channel]`` or ``[channel, sample]``."""

    def __init__(self, samples: object, rate: float | None, channel: Channel = None) -> None:
        super().__init__("the samples", channel)
        self._samples, self._rate = _checked(samples, rate)

    def blocks(self, progress: Progress = silent) -> Iterator[Floats]:
        count, length = self._samples.shape[1], round(_BLOCK_SECONDS * self._rate)
        pieces = [self._samples[start : start + length] for start in range(0, len(self._samples), length)]
        if self.channel is not None:
            self.choice = asked_channel(self.channel, count, "the array")
        elif count > 1:
            meter = LevelMeter(count)
            for piece in pieces:
                meter.add(piece, self._rate)
            self.choice = choose_channel(meter.by_channel())
        converter, column = ToMono16k(self._rate), self.choice.number - 1
        for piece, _ in steps(pieces, progress):
            yield converter.convert(piece[:, column : column + 1], last=piece is pieces[-1])


def _checked(samples: object, rate: float | None) -> tuple[Floats, float]:
    """``[sample, channel]`` as floats, and the rate."""
    try:
        values = np.asarray(samples)
    except ValueError:
        values = np.asarray(None)
    if values.dtype.kind not in "fiu" or values.ndim not in (1, 2):
        raise InputError("Give the audio as a file's path, or as an array of samples with one or two axes.")
    if not isinstance(rate, Real) or not LEAST_RATE <= float(rate) <= MOST_RATE:
        raise InputError(
            f"Samples need their rate, from {LEAST_RATE:,} to {MOST_RATE:,} a second, as in rate=44100."
        )
    if not values.size:
        raise InputError("The array holds no samples.")
    values = values.reshape(len(values), -1)
    values = values.T if values.shape[0] < values.shape[1] else values
    if values.shape[1] > _MOST_CHANNELS:
        raise InputError(
            f"This array has {values.shape[1]} channels, too many for audio. Give the samples of a recording."
        )
    require_short_enough("the array", len(values) / float(rate))
    if not np.isfinite(values).all():
        raise InputError("The samples hold NaN or infinity. Replace those with 0.")
    scale = 1 if values.dtype.kind == "f" else max(1, int(values.max()), -int(values.min()))
    return np.divide(values, scale, dtype=np.float32), float(rate)
