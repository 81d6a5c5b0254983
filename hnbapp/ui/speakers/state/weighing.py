"""What a run is made with, and making one from sound that was heard earlier."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from hnbapp.arrays import Floats
from hnbapp.progress import Progress
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.distort import mixed, with_noise


@dataclass(frozen=True)
class WhatIf:
    """Assumptions broken on purpose. Speakers are given by id."""

    noise_db: float | None = None
    shuffle: bool = False
    second_speaker: int | None = None
    rival: str = "voting"
    weights: tuple[tuple[int, float], ...] = ()
    """Prior weights; a speaker who is not listed has 1."""

    @property
    def alters_sound(self) -> bool:
        return self.noise_db is not None or self.shuffle or self.second_speaker is not None


@dataclass(frozen=True, eq=False)
class Weighing:
    models: Models
    speaker_ids: tuple[int, ...]
    options: EvidenceOptions
    what_if: WhatIf = field(default_factory=WhatIf)
    second_voice: Callable[[], Floats] | None = None

    def run(self, samples: Floats, progress: Progress) -> Run:
        what_if = self.what_if
        priors = tuple(dict(what_if.weights).get(each, 1.0) for each in self.speaker_ids)
        options = replace(self.options, rival=what_if.rival, priors=priors)
        if not len(samples):
            return Run(self.models, options)
        sound = mixed(samples, self.second_voice(), 0) if self.second_voice else samples
        sound = sound if what_if.noise_db is None else with_noise(sound, what_if.noise_db)
        return Run.of(sound, self.models, options, shuffle=what_if.shuffle, progress=progress)

    def unbroken(self) -> "Weighing":
        return Weighing(self.models, self.speaker_ids, self.options, WhatIf(rival=self.what_if.rival))
