"""Each model's temperature: fitted constants, corrected by the class's own held-out speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.calibration import Temperature, fit_shift, temper
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.constants import CONSTANTS
from hnbapp.speech.models.held_out import TRIAL_FRAMES, HeldOutTest
from hnbapp.speech.models.presets import Preset

_USUAL_SPEAKERS, _USUAL_FRAMES, _USUAL_NOISY_SHARE = 10, 1500, 0.3


@dataclass(frozen=True)
class _Fitted:
    """One model's constants under one preset. The defaults serve a part that has none yet."""

    a: float = 3.0
    b: float = 0.55
    """The usual temperature is a n^b for n frames."""
    per_speakers: float = 0
    per_frames: float = 0
    """Exponents of the class's size and of its mean enrolment length, against the usual ones."""
    trust: float = 0.5
    """The share taken of the held-out correction, which comes from smaller models and the same recording."""
    noise_caution: float = 0
    """A model that has not heard noise is misled by it, so its temperature rises with it."""


@dataclass(frozen=True)
class Calibration:
    temperature: Temperature
    noise_caution: float

    def scores(self, sums: Floats, frames: Ints, noisy: Floats) -> Floats:
        """Calibrated log scores ``[set, speaker]``, for sets of ``frames`` with a ``noisy`` share."""
        factor = np.exp(self.noise_caution * np.maximum(noisy - _USUAL_NOISY_SHARE, 0))
        return temper(sums, self.temperature.at(frames) * factor)


def calibrate(
    preset: Preset, voices: Sequence[Voice], held_out: HeldOutTest | None = None
) -> dict[str, Calibration]:
    """The calibration of each of the preset's models for this class, by key."""
    # Beyond the ranges that were measured, the nearest end stands in.
    speakers = np.log(np.clip(len(voices), 3, 30) / _USUAL_SPEAKERS)
    frames = np.log(np.clip(np.mean([len(voice) for voice in voices]), 300, 3000) / _USUAL_FRAMES)
    result = {}
    for model in preset.models:
        fitted = _fitted(preset, model.key)
        shifts = {
            size: fitted.per_speakers * speakers
            + fitted.per_frames * frames
            + (fitted.trust * _correction(preset, held_out, model.key, size) if held_out else 0)
            for size in TRIAL_FRAMES
        }
        result[model.key] = Calibration(Temperature(fitted.a, fitted.b).shifted(shifts), fitted.noise_caution)
    return result


def _fitted(preset: Preset, key: str) -> _Fitted:
    return _Fitted(**CONSTANTS["calibration"].get(preset.key, {}).get(key, {}))


def _correction(preset: Preset, held_out: HeldOutTest, key: str, size: int) -> float:
    """A model too slow to be tested takes the correction of one that was."""
    key = key if key in held_out.trials[0].sums else held_out.judge.key
    trials = [(each.sums[key], each.truth) for each in held_out.trials if each.size == size]
    fitted = _fitted(preset, key)
    return fit_shift(trials, Temperature(fitted.a, fitted.b).at(size))
