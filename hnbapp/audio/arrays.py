"""Samples that a program hands over, in any of the usual layouts."""

from numbers import Real

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.files import LEAST_RATE, MOST_RATE, require_short_enough
from hnbapp.errors import InputError

_MOST_CHANNELS = 32


def from_array(samples: object, rate: float | None) -> Floats:
    """16 kHz mono, from floats or integers: ``[sample]``, ``[sample, channel]`` or ``[channel, sample]``."""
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
    return ToMono16k(float(rate)).convert(np.divide(values, scale, dtype=np.float32), last=True)
