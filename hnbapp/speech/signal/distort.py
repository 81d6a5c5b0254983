"""Spoiling speech on purpose, to see which assumptions matter."""

import numpy as np

from hnbapp.arrays import Floats

NOISE_SLOPES = {"white": 0, "pink": 1}


def with_noise(samples: Floats, snr_db: float, *, colour: str = "white", seed: int = 0) -> Floats:
    """Add noise ``snr_db`` below the mean power of the whole recording."""
    # A power of two keeps the transform quick.
    length = 1 << max(1, len(samples) - 1).bit_length()
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=length))
    spectrum *= np.arange(1, len(spectrum) + 1) ** (-NOISE_SLOPES[colour] / 2)
    spectrum[0] = 0
    return mixed(samples, np.fft.irfft(spectrum), snr_db)


def mixed(samples: Floats, other: Floats, ratio_db: float) -> Floats:
    """Add ``other``, repeated to length, ``ratio_db`` below the samples' power."""
    if not len(samples):
        return samples
    other = np.resize(other, len(samples))
    gain = samples.std() / (other.std() + 1e-20) * 10 ** (-ratio_db / 20)
    total: Floats = (samples + gain * other).astype(np.float32)
    return total
