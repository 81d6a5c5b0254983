"""A class's trained models, built in stages so that HNB is usable at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.calibration import Temperature, fit_shift
from hnbapp.bayes.discrete import DiscreteNaiveBayes
from hnbapp.bayes.mixture import Mixture, MixtureBank, fit_mixture
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.held_out import TRIAL_FRAMES, HeldOut, hold_out
from hnbapp.speech.hnb_plus import HnbPlus
from hnbapp.speech.presets import Preset
from hnbapp.speech.voice import Voice

# docs/methods-speech.md says how these were measured.
_DEFAULT_TEMPERATURES = {
    "hnb": Temperature(1.25, 0.62),
    "gmm": Temperature(1.65, 0.78),
    "hnb_plus": Temperature(1.06, 0.76),
}
# Holding out would mean running EM again, so the GMM takes HNB+'s correction.
_CALIBRATED_BY = {"hnb": "hnb", "gmm": "hnb_plus", "hnb_plus": "hnb_plus"}

# EM is slow, so a speaker's mixture lives for as long as their voice does.
_mixtures: WeakKeyDictionary[Voice, dict[str, Mixture]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Models:
    preset: Preset
    voices: Sequence[Voice]
    naive: DiscreteNaiveBayes
    plus: HnbPlus | None = None
    held_out: HeldOut | None = None
    gmm: MixtureBank | None = None
    temperatures: dict[str, Temperature] = field(default_factory=_DEFAULT_TEMPERATURES.copy)

    @classmethod
    def quick(cls, voices: Sequence[Voice], preset: Preset) -> Self:
        """HNB and voting alone, which take milliseconds."""
        return cls(preset, voices, preset.naive_bayes(voices))

    @classmethod
    def complete(cls, voices: Sequence[Voice], preset: Preset, progress: Progress = silent) -> Self:
        return cls.quick(voices, preset).with_plus(part(progress, 0, 0.3)).with_gmm(part(progress, 0.3, 1))

    def with_plus(self, progress: Progress = silent) -> Self:
        """Add HNB+, and what its held-out test gives: calibration and each speaker's usual fit."""
        if not self.preset.honest:
            return self
        plus = HnbPlus(self.voices)
        held_out = hold_out(self.voices, plus, progress)
        temperatures = {
            key: default.shifted({size: _shift(held_out, _CALIBRATED_BY[key], size) for size in TRIAL_FRAMES})
            for key, default in _DEFAULT_TEMPERATURES.items()
        }
        return replace(self, plus=plus, held_out=held_out, temperatures=temperatures)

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


def _shift(held_out: HeldOut, method: str, size: int) -> float:
    trials = [(each.sums[method], each.truth) for each in held_out.trials if each.size == size]
    return fit_shift(trials, _DEFAULT_TEMPERATURES[method].at(size))
