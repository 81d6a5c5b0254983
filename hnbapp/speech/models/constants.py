"""The fitted constants, which are data. ``python -m scripts.fit_speech`` writes them.

They record the features that they were fitted for, and are not used with any others. A part that has none
still works: it gets a cautious temperature, and no test for new voices.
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
from hnbapp.speech.features.fingerprint import Fingerprint

FOLDER = ASSETS / "fitted"
WEIGHTS_FILE = FOLDER / "speech.json"


@cache
def fitted_weights(features: FeatureSet) -> dict[str, Any]:
    """The regressions for these features. Empty if there are none, or if the features have changed since."""
    fitted: dict[str, Any] = _stored_weights().get(features.key, {})
    if fitted and Fingerprint(**fitted["fitted_for"]).matches(Fingerprint.of(features)):
        return fitted
    return {}


def out_of_date_notes(features: FeatureSet) -> list[str]:
    """What to tell the user if there are constants under these features' key, but they cannot be trusted."""
    if fitted_weights(features) or features.key not in _stored_weights():
        return []
    return [
        f"The {features.key} features have changed since the app's constants were fitted, so those are not "
        "used. The probabilities are rough, and a voice that is not enrolled gets someone's name. To fit "
        "them again, run: python -m scripts.fit_speech"
    ]


@cache
def _stored_weights() -> dict[str, Any]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))


@dataclass(frozen=True)
class Population:
    """What voices and microphones are like in general, for each of HNB+'s cells."""

    weights: Floats
    means: Floats
    within: Floats
    """``[cell, feature, feature]``: the covariance of one speaker's frames."""
    missing_band: Floats
    """The covariance to add to every speaker's, for the frequencies that a narrow-band device removes."""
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
        no_covariance = np.zeros_like(within)
        return cls(
            weights,
            means,
            within,
            missing_band=no_covariance,
            microphone_axes=no_axes,
            voice_axes=no_axes,
            between=no_covariance,
        )

    def save(self, features: str) -> None:
        arrays: dict[str, Any] = {name: array.astype(np.float32) for name, array in vars(self).items()}
        np.savez_compressed(FOLDER / f"voices-{features}.npz", **arrays)


@cache
def population_for(features: FeatureSet) -> Population | None:
    """None if there is none for these features, or if they have changed since the fit."""
    path = FOLDER / f"voices-{features.key}.npz"
    if not fitted_weights(features) or not path.exists():
        return None
    with np.load(path) as arrays:
        return Population(**{name: array.astype(float) for name, array in arrays.items()})
