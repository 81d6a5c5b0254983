"""A class's trained models, built in stages so that the first is usable at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import DiscreteNaiveBayes
from hnbapp.bayes.model import RowModel
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.calibrator import Calibrator, calibrator_for
from hnbapp.speech.models.held_out import confusions
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.set_model import SetModel
from hnbapp.speech.models.speaker_model import SpeakerModel


@dataclass(frozen=True)
class Models:
    preset: Preset
    voices: Sequence[Voice]
    """One for each speaker, under the preset's features."""
    trained: Mapping[str, RowModel]
    """The models that are ready, by key."""
    confusions: Floats | None = None
    """``[true speaker, named speaker]``: counts of held-out seconds, once the class has tested itself."""

    @classmethod
    def quick(cls, voices: Sequence[Voice], preset: Preset) -> Self:
        """The preset's first model alone, which takes milliseconds."""
        return cls(preset, voices, {})._with(preset.models[0], silent)

    @classmethod
    def complete(cls, voices: Sequence[Voice], preset: Preset, progress: Progress = silent) -> Self:
        """Every model, without the test of the class on itself."""
        models = cls.quick(voices, preset)
        for model, step in steps(models.pending, progress):
            models = models._with(model, step)
        return models

    @property
    def pending(self) -> list[SpeakerModel]:
        """What is still to be trained, in order. The model that the verdict waits for comes first."""
        waiting = [model for model in self.preset.to_train if model.key not in self.trained]
        return sorted(waiting, key=lambda model: model is not self._most_needed)

    def with_next(self, progress: Progress = silent) -> Self:
        """These models and the first of ``pending``. With the most needed one, the class tests itself."""
        model = self.pending[0]
        tested = next((each for each in (model, *self.preset.models) if each.quick), None)
        if model is not self._most_needed or tested is None:
            return self._with(model, progress)
        models = self._with(model, part(progress, 0, 0.5))
        return replace(models, confusions=confusions(self.voices, tested, part(progress, 0.5, 1)))

    def watching(self) -> Self:
        """The preset's watch, as a calibrated preset of its own."""
        watch = self.preset.watch
        assert watch
        alone = Preset(watch.key, watch.title, watch.summary, self.preset.features, (watch,), verdict=watch)
        return replace(self, preset=alone)

    def column_of(self, feature: str | None) -> int | None:
        return None if feature is None else self.preset.features.names.index(feature)

    def on_feature(self, column: int | None) -> Self:
        """The models that can weigh one column of the features alone, doing so. None leaves them whole."""
        if column is None:
            return self
        trained = {
            model.key: model.on_feature(self.trained[model.key], column)
            for model in self.preset.models
            if model.on_feature and model.key in self.trained
        }
        return replace(self, trained=trained)

    @property
    def judge(self) -> str:
        """The key of the model that gives the verdict for now."""
        return (
            self.preset.verdict.key if self.preset.verdict.key in self.trained else self.preset.models[0].key
        )

    @property
    def calibrator(self) -> Calibrator:
        return calibrator_for(self.preset.features)

    @property
    def detects_someone_new(self) -> bool:
        """Whether someone new is a hypothesis, which takes a model of what anyone sounds like."""
        verdict = self.preset.verdict
        return (
            verdict.knows_anyone and verdict.key in self.trained and self.calibrator.someone_new is not None
        )

    @property
    def naive(self) -> DiscreteNaiveBayes:
        """The histograms, for the views that explain a frame."""
        return next(model for model in self.trained.values() if isinstance(model, DiscreteNaiveBayes))

    @property
    def frame_counts(self) -> Floats:
        return np.array([len(voice) for voice in self.voices], float)

    def set_models(self) -> dict[str, SetModel]:
        """The models that are ready, as models of a set of frames."""
        ready = [model for model in self.preset.models if model.key in self.trained]
        return {model.key: model.over_sets(self.trained[model.key]) for model in ready}

    @property
    def _most_needed(self) -> SpeakerModel:
        return self.preset.watch or self.preset.verdict

    def _with(self, model: SpeakerModel, progress: Progress) -> Self:
        return replace(self, trained={**self.trained, model.key: model.train(self.voices, progress)})
