"""What a run is made with, and making one from sound that was heard earlier."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hnbapp.arrays import Floats
from hnbapp.progress import Progress, part
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.distort import mixed, with_noise
from hnbapp.speech.study.unseen import without_held_out
from hnbapp.ui.speakers.state.trainer import ClassModels


@dataclass(frozen=True)
class Source:
    """Where some sound came from."""

    title: str = ""
    path: Path | None = None
    held_out_from: int | None = None
    """The place of the speaker whose enrolment it ends. The models must then do without those ends."""
    is_mystery: bool = False
    is_whole: bool = True
    """False once the start of a recording has been dropped."""


@dataclass(frozen=True)
class WhatIf:
    """Assumptions about the sound, broken on purpose."""

    noise_db: float | None = None
    shuffle: bool = False
    second_speaker: int | None = None
    """The id of a speaker to mix in."""

    @property
    def sentence(self) -> str:
        """What is done to the speech, or "" if nothing is."""
        found = []
        if self.noise_db is not None:
            found.append("noise is added")
        if self.second_speaker is not None:
            found.append("a second voice is mixed in")
        if self.shuffle:
            found.append("the frames are shuffled")
        return f"{' and '.join(found).capitalize()}." if found else ""


@dataclass(frozen=True, eq=False)
class Weighing:
    trained: ClassModels
    asked: EvidenceOptions
    prior_weights: Mapping[int, float]
    """By the speaker's id. A speaker who is not listed has 1."""
    source: Source
    what_if: WhatIf
    second_voice: Callable[[], Floats] | None

    @cached_property
    def options(self) -> EvidenceOptions:
        """What was asked for, as far as these models and this sound allow it."""
        preset = self.trained.models.preset
        priors = tuple(self.prior_weights.get(speaker.id, 1.0) for speaker in self.trained.speakers)
        options = replace(self.asked, priors=priors)
        if preset.calibrated or options.feature not in preset.features.names:
            options = replace(options, feature=None)
        if self.source.is_mystery:
            # Everyone knows that it is one speaker, and an enrolled one.
            options = replace(options, follow=False, someone_new=0.0, watch=False)
        return options

    def hears_as(self, other: "Weighing") -> bool:
        """Whether both give the same sound to the same models."""
        return self.trained.models is other.trained.models and self.what_if == other.what_if

    def run(self, samples: Floats, progress: Progress) -> Run:
        models = self.trained.models
        if self.source.held_out_from is not None:
            models = without_held_out(self.trained.speakers, models, part(progress, 0, 0.7))
            progress = part(progress, 0.7, 1)
        if not len(samples):
            return Run(models, self.options)
        if self.second_voice:
            samples = mixed(samples, self.second_voice(), 0)
        if self.what_if.noise_db is not None:
            samples = with_noise(samples, self.what_if.noise_db)
        return Run.of(samples, models, self.options, shuffle=self.what_if.shuffle, progress=progress)

    def unbroken(self) -> "Weighing":
        return replace(self, what_if=WhatIf(), second_voice=None)
