"""Linear prediction on a band that is warped as in the ear, which the tuned features rest on."""

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.signal import lpc
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FREQUENCIES

TUNED_ORDER = 32
CHANGES = 12
# Above this the spectrum shows the resampler and the sound server, not the speaker.
TOP_HZ = 7000
_WARP = 0.2
# A floor this far under the frame's mean power keeps LPC from modelling an empty band.
_FLOOR = 1e-4

IN_BAND = FREQUENCIES <= TOP_HZ
_ANGLES = np.pi * FREQUENCIES[IN_BAND] / TOP_HZ
WARPED_ANGLES = _ANGLES + 2 * np.arctan(_WARP * np.sin(_ANGLES) / (1 - _WARP * np.cos(_ANGLES)))
"""The band spread over 0 to π, with more room for low frequencies, as in the ear."""


def spectrum_to_lags(order: int) -> Floats:
    """``[bin, lag]``: the cosine transform over the warped band."""
    widths = (1 - _WARP**2) / (1 - 2 * _WARP * np.cos(_ANGLES) + _WARP**2)
    widths[[0, -1]] /= 2
    cosines = widths[:, None] * np.cos(np.outer(WARPED_ANGLES, np.arange(order + 1))) / widths.sum()
    matrix = np.zeros((len(FREQUENCIES), order + 1))
    matrix[IN_BAND] = cosines + _FLOOR * cosines.sum(axis=0) / len(cosines)
    return matrix


TO_LAGS = spectrum_to_lags(TUNED_ORDER)
"""``power @ TO_LAGS`` is the autocorrelation of the warped band. It is linear, so noise just adds."""


def lags_of(spectra: Floats, to_lags: Floats = TO_LAGS) -> Floats:
    """From ``[frame, 2, bin]`` to ``[frame, 2, lag]``. One matrix product is quicker than one a frame."""
    return np.reshape(spectra.reshape(-1, len(to_lags)) @ to_lags, (len(spectra), 2, to_lags.shape[1]))


def features_from_lags(lags: Floats, frames: Frames, some: Ints | slice = slice(None)) -> Floats:
    """The tuned features of ``some`` of the frames, from their ``[frame, 2, lag]`` (now and earlier)."""
    predictor, error = lpc.levinson(lags.reshape(-1, TUNED_ORDER + 1))
    both = np.column_stack([np.log(error) / 2, lpc.cepstra(predictor)]).reshape(lags.shape)
    change = both[:, 0, :CHANGES] - both[:, 1, :CHANGES]
    # The level c0 depends on the gain, so only its change is used.
    return np.column_stack([both[:, 0, 1:], change, frames.loudness[some], frames.source[some]]).astype(
        np.float32
    )
