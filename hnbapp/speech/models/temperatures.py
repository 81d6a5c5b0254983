"""Each method's temperature: defaults measured on two corpora, corrected by the class's held-out speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.calibration import Temperature, fit_shift
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.held_out import TRIAL_FRAMES, HeldOutTest

_USUAL_SPEAKERS, _USUAL_FRAMES, _USUAL_NOISY_SHARE = 10, 1500, 0.3


@dataclass(frozen=True)
class _Recipe:
    """docs/methods-speech.md says how these numbers were measured."""

    usual: Temperature
    per_speakers: float
    per_frames: float
    """Exponents of the class's size and of its mean enrolment length, against the usual ones."""
    tested_by: str
    trust: float
    """The share taken of the held-out correction, which comes from smaller models and the same recording."""
    noise_caution: float
    """Only HNB+ has heard noise. The others are misled by it, so their temperatures rise with it."""


_RECIPES = {
    "hnb": _Recipe(Temperature(2.57, 0.43), -0.08, -0.05, "hnb", trust=0.4, noise_caution=1.75),
    # Holding out would mean running EM again, so the GMM takes HNB+'s correction.
    "gmm": _Recipe(Temperature(3.4, 0.59), -0.15, -0.42, "hnb_plus", trust=0.5, noise_caution=0.8),
    "hnb_plus": _Recipe(Temperature(1.7, 0.64), 0, -0.1, "hnb_plus", trust=0.25, noise_caution=0),
}


def temperatures(voices: Sequence[Voice], held_out: HeldOutTest | None = None) -> dict[str, Temperature]:
    # Beyond the ranges that were measured, the nearest end stands in.
    speakers = np.log(np.clip(len(voices), 3, 30) / _USUAL_SPEAKERS)
    frames = np.log(np.clip(np.mean([len(voice) for voice in voices]), 300, 3000) / _USUAL_FRAMES)
    return {
        method: recipe.usual.shifted(
            {
                size: recipe.per_speakers * speakers
                + recipe.per_frames * frames
                + (recipe.trust * _correction(held_out, recipe.tested_by, size) if held_out else 0)
                for size in TRIAL_FRAMES
            }
        )
        for method, recipe in _RECIPES.items()
    }


def noise_factor(method: str, noisy_share: Floats) -> Floats:
    """What the temperature is multiplied by when so many of the frames sound noisy."""
    factor: Floats = np.exp(_RECIPES[method].noise_caution * np.maximum(noisy_share - _USUAL_NOISY_SHARE, 0))
    return factor


def _correction(held_out: HeldOutTest, method: str, size: int) -> float:
    trials = [(each.sums[method], each.truth) for each in held_out.trials if each.size == size]
    return fit_shift(trials, _RECIPES[method].usual.at(size))
