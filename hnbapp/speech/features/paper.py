"""The features of Huang and Hsu (2002): twelve linear prediction coefficients."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.plurals import counted
from hnbapp.speech.features.feature_set import FeatureSet, Spectrum
from hnbapp.speech.signal import lpc
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FFT_SIZE, FRAME, FREQUENCIES, HAMMING

_ORDER = 12
_DESCRIPTIONS = {
    f"a{k}": f"LPC coefficient {k}: the weight given to the sample {counted(k, 'step')} back when "
    "predicting the next sample."
    for k in range(1, _ORDER + 1)
}


def paper_features(frames: Frames) -> Floats:
    """a_1 … a_12 in x[n] ≈ Σ a_k x[n - k], as ``[speech frame, 12]``. There is no pre-emphasis."""
    predictor, _ = lpc.levinson(lpc.autocorrelation(frames.waveforms * HAMMING, _ORDER))
    return predictor.astype(np.float32, order="C")


def _draw(window: Floats, order: int) -> Spectrum:
    frame = window[-FRAME:] * HAMMING
    envelope = lpc.envelope(lpc.autocorrelation(frame[None], order), 2 * np.pi * FREQUENCIES / RATE)
    return Spectrum.from_power(FREQUENCIES, np.abs(np.fft.rfft(frame, FFT_SIZE)) ** 2, envelope)


PAPER_FEATURES = FeatureSet(
    "paper", tuple(_DESCRIPTIONS), paper_features, _DESCRIPTIONS, _draw, _ORDER, "LPC envelope"
)
