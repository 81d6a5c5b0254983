"""The fitted constants, which are data. ``python -m scripts.fit_speech`` writes them.

A part that has none still works: it gets a cautious temperature, and no test for new voices.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import CellMoments, average_cells, average_covariances
from hnbapp.resources import ASSETS
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.voice import Voice

FOLDER = ASSETS / "fitted"
WEIGHTS_FILE = FOLDER / "speech.json"


@cache
def fitted_weights(features: FeatureSet) -> dict[str, Any]:
    """The regressions for these features, as far as there are any."""
    return dict(json.loads(WEIGHTS_FILE.read_bytes()).get(features.key, {}))


@dataclass(frozen=True)
class Population:
    """What voices and microphones are like in general, for each of HNB+'s cells."""

    weights: Floats
    means: Floats
    within: Floats
    """``[cell, feature, feature]``: the covariance of one speaker's frames."""
    missing_band: Floats
    """The covariance to add to every speaker's, for the part of the band that a line has taken away."""
    microphone_axes: Floats
    """``[cell, feature, axis]``: the directions in which a microphone and a room move every frame."""
    voice_axes: Floats
    """The same for the main ways in which one recorded voice differs from another."""
    between: Floats
    """The covariance of the speakers' means that ``voice_axes`` leave over."""

    @classmethod
    def of_class(cls, speakers: Sequence[CellMoments]) -> Self:
        """A stand-in from the class itself, which knows nothing of microphones."""
        within = average_covariances(speakers)
        weights, means = average_cells(speakers)
        no_axes = np.zeros((*means.shape, 1))
        return cls(weights, means, within, 0 * within, no_axes, no_axes, 0 * within)

    def save(self, features: str) -> None:
        arrays: dict[str, Any] = {name: array.astype(np.float32) for name, array in vars(self).items()}
        np.savez_compressed(FOLDER / f"voices-{features}.npz", **arrays)
        _load.cache_clear()


def population_of(voice: Voice, cells: int) -> Population | None:
    """None if there is none for this voice's features, or if they have changed in number since the fit."""
    population = _load(voice.features.key)
    return population if population and population.means.shape == (cells, voice.rows.shape[1]) else None


@cache
def _load(features: str) -> Population | None:
    if not (path := FOLDER / f"voices-{features}.npz").exists():
        return None
    with np.load(path) as arrays:
        return Population(**{name: array.astype(float) for name, array in arrays.items()})
