"""A user's own features and models beside HNB: ``hnbapp.make_preset``."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.errors import InputError
from hnbapp.speech.classes.sample_class import STRANGER, clip_path
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.own_features import FeatureFunction, own_feature_set
from hnbapp.speech.models.own_models import own_model
from hnbapp.speech.models.paper_models import HNB
from hnbapp.speech.models.presets import PRESETS, Preset
from hnbapp.speech.signal.frames import Frames, FrameStream

_EXAMPLE_SECONDS = 3
_ALWAYS_THERE = (HNB.key, "voting")


def make_preset(
    name: str, *, features: str | FeatureFunction = "tuned", models: Mapping[str, Any] | None = None
) -> Preset:
    """Your own features and models, to give as ``preset=`` to ``identify``, ``features`` and ``study``.

    HNB and voting are always among the methods, and HNB gives the verdict.

    Args:
        features: "paper", "tuned", "mfcc", or a function from ``[frame, 480]`` samples to
            ``[frame, feature]``. It gets all the speech frames of one recording at once, in order.
        models: scikit-learn estimators by name. A density is fitted for each speaker, and a classifier once.

    Raises:
        HnbError: if the function fails on a sample of speech, or a model is of neither kind.
    """
    if not isinstance(name, str) or not name.strip():
        raise InputError("A preset needs a name, as in make_preset('Mine', features=my_function).")
    models = {} if models is None else models
    if not isinstance(models, Mapping) or not all(isinstance(key, str) and key for key in models):
        raise InputError("Give each model a name, as in models={'kde': KernelDensity()}.")
    for key in _ALWAYS_THERE:
        if key in models:
            raise InputError(f"Every preset has a method called {key!r}. Give your model another name.")
    own_models = [own_model(key, estimator) for key, estimator in models.items()]
    return Preset(name, name, "", _feature_set(features), (HNB, *own_models), verdict=HNB)


def _feature_set(features: str | FeatureFunction) -> FeatureSet:
    if callable(features):
        return own_feature_set(features, _example_frames())
    built_in = {preset.features.key: preset.features for preset in PRESETS.values()}
    if not isinstance(features, str) or features.lower() not in built_in:
        raise InputError(
            f"The features must be a function, without its brackets, or one of: {', '.join(built_in)}."
        )
    return built_in[features.lower()]


@cache
def _example_frames() -> Floats:
    samples = read_audio(clip_path(STRANGER))[: _EXAMPLE_SECONDS * RATE]
    return Frames.joined(list(FrameStream().feed(samples))).waveforms
