"""From a set's scores to calibrated probabilities: each model's temperature, and the odds of someone new."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.models.clues import Clues
from hnbapp.speech.models.constants import fitted_weights

# For n frames, a model that has no constants yet gets the temperature scale × n^exponent.
_DEFAULT_SCALE = 3.0
_DEFAULT_EXPONENT = 0.65
# The share of changed microphones and rooms that are taken to be beyond anything the fit has heard.
# It is just large enough that, at even prior odds, someone new cannot be sure on a plainly other microphone.
BEYOND_THE_MODEL = 1 / 18


@dataclass(frozen=True)
class Regression:
    """constant + Σ weight × (clue - usual), with weights that change smoothly with the number of frames."""

    names: tuple[str, ...]
    log_frames: Floats
    """The set sizes at which it was fitted. Beyond them, the nearest stands in."""
    table: Floats
    """``[size, 1 + 4 × clue]``: the constant, then the clues' weights, usual, least and greatest values."""

    @classmethod
    def of(cls, fitted: Mapping[str, Any]) -> Self:
        by_clue = [
            each[part] for part in ("weight", "usual", "least", "most") for each in fitted["clues"].values()
        ]
        return cls(
            tuple(fitted["clues"]), np.log(fitted["frames"]), np.array([fitted["constant"], *by_clue]).T
        )

    def __call__(self, clues: Clues, frames: Ints) -> Floats:
        """``[set]``. A clue is clipped to its measured range, and an absent one counts as usual."""
        place = np.interp(np.log(frames), self.log_frames, np.arange(len(self.table)))
        below = np.minimum(place.astype(int), len(self.table) - 2)
        share = (place - below)[:, None]
        row = (1 - share) * self.table[below] + share * self.table[below + 1]
        weights, usual, least, most = row[:, 1:].reshape(len(row), 4, len(self.names)).swapaxes(0, 1)
        values = np.array(
            [clues[name] if name in clues else usual[:, i] for i, name in enumerate(self.names)]
        )
        clipped = np.minimum(np.maximum(values.T, least), most)
        return np.asarray(row[:, 0] + np.vecdot(weights, clipped - usual))


@dataclass(frozen=True)
class Calibrator:
    """One feature set's regressions. Any of them may be missing."""

    temperatures: Mapping[str, Regression]
    """log (T / n) for n frames, by model."""
    someone_new: Regression | None
    """The log likelihood ratio, log p(set | someone new) - log p(set | one of the class)."""
    another_microphone: Regression | None
    """The log-odds that the microphone or the room is not that of the leader's enrolment."""

    def temperature(self, model: str, clues: Clues, frames: Ints) -> Floats:
        if model not in self.temperatures:
            return np.asarray(_DEFAULT_SCALE * frames**_DEFAULT_EXPONENT)
        return np.asarray(frames * np.exp(self.temperatures[model](clues, frames)))

    def likelihood_ratio_of_someone_new(self, clues: Clues, frames: Ints) -> Floats:
        """p(set | someone new) / p(set | one of the class), ``[set]``.

        Through a strange enough microphone, an enrolled speaker sounds like someone new. So the denominator
        gains that share of the numerator, and the ratio cannot grow large while the microphone is in doubt.
        """
        assert self.someone_new and self.another_microphone
        log_ratio = np.clip(self.someone_new(clues, frames), -30, 30)
        microphone_log_odds = np.clip(self.another_microphone(clues, frames), -30, 30)
        share_in_doubt = BEYOND_THE_MODEL / (1 + np.exp(-microphone_log_odds))
        return np.asarray(1 / (np.exp(-log_ratio) + share_in_doubt))


@cache
def calibrator_for(features: FeatureSet) -> Calibrator:
    fitted = fitted_weights(features)

    def regression(key: str) -> Regression | None:
        return Regression.of(fitted[key]) if key in fitted else None

    return Calibrator(
        temperatures={key: Regression.of(each) for key, each in fitted.get("temperatures", {}).items()},
        someone_new=regression("someone_new"),
        another_microphone=regression("another_microphone"),
    )
