"""The features that measure best: LPC cepstra of the warped band, their changes, pitch and voicing."""

from hnbapp.arrays import Floats
from hnbapp.speech.features.feature_set import FeatureSet, Spectrum
from hnbapp.speech.features.rooms import room_copies
from hnbapp.speech.features.warped_lpc import (
    CHANGES,
    IN_BAND,
    TUNED_ORDER,
    WARPED_ANGLES,
    features_from_lags,
    lags_of,
    spectrum_to_lags,
)
from hnbapp.speech.signal import lpc
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FREQUENCIES, emphasised_power

_DESCRIPTIONS = {
    "c1": "Cepstral coefficient 1: the tilt of the spectrum. It is high for dark sounds and low for a hiss.",
    **{
        f"c{k}": f"Cepstral coefficient {k}: how strongly the envelope follows a ripple of {k} half-waves "
        "from the lowest frequency to the highest."
        for k in range(2, TUNED_ORDER + 1)
    },
    "Δc0": "How much the loudness changed in the last 20 ms.",
    **{f"Δc{k}": f"How much c{k} changed in the last 20 ms." for k in range(1, CHANGES)},
    "loudness": "How loud the frame is, in dB, compared with the loudest frame of the last second.",
    "pitch": "How high the voice is: the natural logarithm of its pitch in Hz.",
    "voicing": "How regularly the sound repeats: about 0.2 for a hiss and 0.9 for a vowel.",
}


def tuned_features(frames: Frames) -> Floats:
    """``[speech frame, 47]``: 32 cepstra, the change in the first 12, loudness, log pitch and voicing."""
    return features_from_lags(lags_of(frames.spectra), frames)


def _draw(window: Floats, order: int) -> Spectrum:
    power = emphasised_power(window[None])
    envelope = lpc.envelope(power @ spectrum_to_lags(order), WARPED_ANGLES)
    return Spectrum.from_power(FREQUENCIES[IN_BAND], power[0, IN_BAND], envelope)


TUNED_FEATURES = FeatureSet(
    "tuned",
    tuple(_DESCRIPTIONS),
    tuned_features,
    _DESCRIPTIONS,
    _draw,
    TUNED_ORDER,
    "LPC envelope",
    room_copies,
)
