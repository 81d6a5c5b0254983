"""A user's own scikit-learn density or classifier as a speaker model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.classifier_model import FLOOR, ClassifierModel, seeded_copy
from hnbapp.bayes.model import RowModel
from hnbapp.bayes.users_code import UsersCode, has_method
from hnbapp.progress import Progress, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.speaker_model import SpeakerModel

_EITHER = (
    "Give a density, which has fit and score_samples, such as KernelDensity(), or a classifier, which has "
    "fit and predict_proba, such as RandomForestClassifier()."
)
_OF_A_DENSITY = (
    "A density is fitted on one speaker's [frame, feature], and its score_samples must then return the log "
    "density of each frame."
)
_OF_A_CLASSIFIER = (
    "A classifier is fitted on everyone's [frame, feature], and its predict_proba must then return "
    "probabilities, [frame, speaker]."
)


def own_model(name: str, estimator: Any) -> SpeakerModel:
    """The estimator is copied, so the user's own is never fitted, and later changes to it do not count."""
    from sklearn.pipeline import Pipeline

    title = f"The model {name!r}"
    either = UsersCode(title, _EITHER)
    if isinstance(estimator, type):
        raise either.fault(f"is a class, so write {estimator.__name__}() with its brackets")
    # An outlier detector has score_samples too, but its scores are no log densities.
    is_density = has_method(estimator, "score_samples") and not has_method(estimator, "decision_function")
    if not has_method(estimator, "fit") or not (is_density or has_method(estimator, "predict_proba")):
        raise either.fault(f"({type(estimator).__name__}) gives neither a density nor probabilities")
    estimator = either.call(seeded_copy, estimator)

    if not is_density:
        return SpeakerModel(name, name, _Classifier(estimator, UsersCode(title, _OF_A_CLASSIFIER)).train)
    code = UsersCode(title, _OF_A_DENSITY)
    if isinstance(estimator, Pipeline) and len(estimator) > 1:
        return SpeakerModel(name, name, _DensityInPipeline(estimator, code).train)
    density = _Density(estimator, code)
    return SpeakerModel(name, name, density.train, prepare=density.fitted_to)


@dataclass(frozen=True)
class _Classifier:
    estimator: Any
    code: UsersCode

    def train(self, voices: Sequence[Voice], progress: Progress) -> RowModel:
        if len(voices) == 1:
            return _OnlySpeaker()
        classifier = _fitted(self.estimator, self.code, *_labelled_rows(voices))
        return ClassifierModel(classifier, np.array([len(voice) for voice in voices]), self.code)


class _OnlySpeaker:
    """Most classifiers refuse to learn a single class. Its posterior and its prior are both 1."""

    def log_likelihood(self, rows: Floats) -> Floats:
        return np.zeros((len(rows), 1))


class _Density:
    def __init__(self, estimator: Any, code: UsersCode) -> None:
        self._estimator = estimator
        self._code = code
        # The study puts each voice in many groups, and fits it only once.
        self._by_voice: WeakKeyDictionary[Voice, Any] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Density, (self._estimator, self._code)

    def fitted_to(self, voice: Voice) -> Any:
        if voice not in self._by_voice:
            self._by_voice[voice] = _fitted(self._estimator, self._code, voice.rows.astype(float))
        return self._by_voice[voice]

    def train(self, voices: Sequence[Voice], progress: Progress) -> RowModel:
        return _Densities([self.fitted_to(voice) for voice, _ in steps(voices, progress)], self._code)


@dataclass(frozen=True)
class _DensityInPipeline:
    """The steps before the density are fitted once, on everyone.

    If each speaker had a scaler of their own, their densities would be in different units.
    """

    pipeline: Any
    code: UsersCode

    def train(self, voices: Sequence[Voice], progress: Progress) -> RowModel:
        first_steps = _fitted(self.pipeline[:-1], self.code, *_labelled_rows(voices))
        densities = []
        for voice, _ in steps(voices, progress):
            rows = self.code.call(first_steps.transform, voice.rows.astype(float))
            densities.append(_fitted(self.pipeline[-1], self.code, rows))
        return _Densities(densities, self.code, first_steps)


@dataclass(frozen=True)
class _Densities:
    by_speaker: list[Any]
    code: UsersCode
    first_steps: Any = None

    def log_likelihood(self, rows: Floats) -> Floats:
        count = len(rows)
        rows = rows.astype(float)
        if self.first_steps is not None:
            rows = self.code.call(self.first_steps.transform, rows)
        answers = (self.code.call(density.score_samples, rows) for density in self.by_speaker)
        logs = np.column_stack([self.code.numbers(answer, (count,), logs=True) for answer in answers])

        # A density of 0 would veto its speaker. A density has no natural scale, so the floor is relative.
        is_zero = np.isneginf(logs)
        least = logs.min(axis=1, keepdims=True, where=~is_zero, initial=np.inf)
        floor = np.where(np.isinf(least), 0, least) + np.log(FLOOR)
        return np.where(is_zero, floor, logs)


def _fitted(estimator: Any, code: UsersCode, *data: Any) -> Any:
    copy = seeded_copy(estimator)
    code.call(copy.fit, *data)
    return copy


def _labelled_rows(voices: Sequence[Voice]) -> tuple[Floats, Ints]:
    rows = np.concatenate([voice.rows for voice in voices], dtype=float)
    return rows, np.repeat(np.arange(len(voices)), [len(voice) for voice in voices])
