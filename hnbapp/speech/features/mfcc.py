"""Mel-frequency cepstral coefficients (Davis and Mermelstein 1980), the usual alternative to LPC."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.plurals import counted
from hnbapp.speech.features.feature_set import FeatureSet, Spectrum
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FREQUENCIES, emphasised_power

_BANDS, _ORDER = 40, 20
_LOWEST_HZ, _HIGHEST_HZ = 60, 7000
# A floor this far under the frame's mean keeps an empty band from ruling the logarithms.
_FLOOR = 1e-5

_MELS = np.linspace(np.log1p(_LOWEST_HZ / 700), np.log1p(_HIGHEST_HZ / 700), _BANDS + 2)
_EDGES_HZ = 700 * np.expm1(_MELS)
_TRIANGLES = np.column_stack([np.interp(FREQUENCIES, _EDGES_HZ[b : b + 3], (0, 1, 0)) for b in range(_BANDS)])
_TO_BANDS = _TRIANGLES / _TRIANGLES.sum(axis=0)
_COSINES: Floats = np.sqrt(2 / _BANDS) * np.cos(
    np.outer(np.arange(_BANDS) + 0.5, np.arange(1, _BANDS)) * np.pi / _BANDS
)

_DESCRIPTIONS = {
    f"m{k}": f"Mel cepstral coefficient {k}: how strongly the spectrum follows a ripple of "
    f"{counted(k, 'half-wave')}, on a frequency scale like the ear's."
    for k in range(1, _ORDER + 1)
}


def log_mel_bands(power: Floats) -> Floats:
    """log E_b, the mean power under each triangle on the mel scale: ``[frame, bin]`` to ``[frame, band]``."""
    bands = power @ _TO_BANDS
    logs: Floats = np.log(bands + _FLOOR * bands.mean(axis=1, keepdims=True) + 1e-30)
    return logs


def mfcc_features(frames: Frames) -> Floats:
    """m_k = √(2/B) Σ_b log E_b cos(π k (b + ½) / B), as ``[speech frame, 20]``. Loudness is left out."""
    return (log_mel_bands(frames.spectra[:, 0]) @ _COSINES[:, :_ORDER]).astype(np.float32)


def _draw(window: Floats, order: int) -> Spectrum:
    power = emphasised_power(window[None])
    logs, cosines = log_mel_bands(power)[0], _COSINES[:, :order]
    smooth = logs.mean() + cosines @ (logs @ cosines)
    shown = (FREQUENCIES >= _LOWEST_HZ) & (FREQUENCIES <= _HIGHEST_HZ)
    envelope = np.exp(np.interp(FREQUENCIES[shown], _EDGES_HZ[1:-1], smooth))
    return Spectrum.from_power(FREQUENCIES[shown], power[0, shown], envelope)


MFCC_FEATURES = FeatureSet(
    "mfcc", tuple(_DESCRIPTIONS), mfcc_features, _DESCRIPTIONS, _draw, _ORDER, "Smoothed mel spectrum"
)
