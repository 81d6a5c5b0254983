"""A class's trained models, built in stages so that HNB is usable at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.calibration import Temperature
from hnbapp.bayes.discrete import DiscreteNaiveBayes
from hnbapp.bayes.mixture import Mixture, MixtureBank, fit_mixture
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.held_out import HeldOutTest, hold_out
from hnbapp.speech.models.hnb_plus import HnbPlus
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.temperatures import temperatures

# EM is slow, so a speaker's mixture lives for as long as their voice does.
_mixtures: WeakKeyDictionary[Voice, dict[str, Mixture]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Models:
    preset: Preset
    voices: Sequence[Voice]
    naive: DiscreteNaiveBayes
    temperatures: dict[str, Temperature]
    plus: HnbPlus | None = None
    held_out: HeldOutTest | None = None
    gmm: MixtureBank | None = None

    @classmethod
    def quick(cls, voices: Sequence[Voice], preset: Preset) -> Self:
        """HNB and voting alone, which take milliseconds."""
        return cls(preset, voices, preset.naive_bayes(voices), temperatures(voices))

    @classmethod
    def complete(cls, voices: Sequence[Voice], preset: Preset, progress: Progress = silent) -> Self:
        return cls.quick(voices, preset).with_plus(part(progress, 0, 0.3)).with_gmm(part(progress, 0.3, 1))

    def with_plus(self, progress: Progress = silent) -> Self:
        """Add HNB+, and what its held-out test gives: calibration and each speaker's usual fit."""
        if not self.preset.honest:
            return self
        plus = HnbPlus(self.voices)
        held_out = hold_out(self.voices, plus, progress)
        return replace(self, plus=plus, held_out=held_out, temperatures=temperatures(self.voices, held_out))

    def with_gmm(self, progress: Progress = silent) -> Self:
        mixtures = []
        for voice, _ in steps(self.voices, progress):
            known = _mixtures.setdefault(voice, {})
            if self.preset.key not in known:
                known[self.preset.key] = fit_mixture(self.preset.of_voice(voice))
            mixtures.append(known[self.preset.key])
        return replace(self, gmm=MixtureBank(mixtures))

    @property
    def frame_counts(self) -> Floats:
        return np.array([len(voice) for voice in self.voices], float)
