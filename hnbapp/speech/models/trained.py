"""A class's trained models, built in stages so that the first is usable at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import DiscreteNaiveBayes
from hnbapp.bayes.model import Model
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.held_out import HeldOutTest, hold_out
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.speaker_model import SpeakerModel
from hnbapp.speech.models.temperatures import Calibration, calibrate


@dataclass(frozen=True)
class Models:
    preset: Preset
    voices: Sequence[Voice]
    """One for each speaker, under the preset's features."""
    trained: Mapping[str, Model]
    """The models that are ready, by key."""
    calibration: Mapping[str, Calibration]
    held_out: HeldOutTest | None = None
    """Made with the model that gives the verdict, under a calibrated preset."""

    @classmethod
    def quick(cls, voices: Sequence[Voice], preset: Preset) -> Self:
        """The preset's first model alone, which takes milliseconds."""
        return cls(preset, voices, {}, calibrate(preset, voices))._with(preset.models[0], silent)

    @classmethod
    def complete(cls, voices: Sequence[Voice], preset: Preset, progress: Progress = silent) -> Self:
        models = cls.quick(voices, preset)
        for _, step in steps(models.pending, progress):
            models = models.with_next(step)
        return models

    @property
    def pending(self) -> list[SpeakerModel]:
        """What is still to be trained, in order. The model that gives the verdict comes first."""
        waiting = [model for model in self.preset.models if model.key not in self.trained]
        return sorted(waiting, key=lambda model: model is not self.preset.verdict)

    def with_next(self, progress: Progress = silent) -> Self:
        """These models and the first of ``pending``."""
        return self._with(self.pending[0], progress)

    @property
    def judge(self) -> str:
        """The key of the model that gives the verdict for now."""
        return (
            self.preset.verdict.key if self.preset.verdict.key in self.trained else self.preset.models[0].key
        )

    @property
    def knows_strangers(self) -> bool:
        """Whether someone new is a hypothesis, which takes a model of what anyone sounds like."""
        return self.held_out is not None and hasattr(self.trained[self.judge], "anyone")

    @property
    def naive(self) -> DiscreteNaiveBayes:
        """The histograms, for the views that explain a frame."""
        return next(model for model in self.trained.values() if isinstance(model, DiscreteNaiveBayes))

    @property
    def frame_counts(self) -> Floats:
        return np.array([len(voice) for voice in self.voices], float)

    def _with(self, model: SpeakerModel, progress: Progress) -> Self:
        preset, voices = self.preset, self.voices
        tested = preset.calibrated and model is preset.verdict
        trained = {**self.trained, model.key: model.train(voices, part(progress, 0, 0.5 if tested else 1))}
        held_out = hold_out(voices, preset, trained, part(progress, 0.5, 1)) if tested else None
        if held_out is None:
            return replace(self, trained=trained)
        return type(self)(preset, voices, trained, calibrate(preset, voices, held_out), held_out)
