"""The classroom protocol: enrol on two recordings, test on runs of consecutive frames of the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import ToMono16k, resample
from hnbapp.audio.files import read_audio
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.runs_of_frames import weigh_runs
from hnbapp.speech.evidence.tally import Beliefs
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import TUNED, Preset
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream

Recordings = dict[str, list[Floats]]
Change = Callable[[Floats], Floats]
ENROLLED = 2


def load(folder: Path) -> Recordings:
    return {name: [read_audio(path) for path in paths] for name, paths in speaker_folders(folder).items()}


def changed(recordings: Recordings, change: Change) -> Recordings:
    return {name: [change(samples) for samples in own] for name, own in recordings.items()}


def enrol(recordings: Recordings, preset: Preset = TUNED) -> dict[str, Voice]:
    return {
        name: Voice.joined([Voice.from_samples(x, preset.features) for x in own[:ENROLLED]])
        for name, own in recordings.items()
    }


def write_class(folder: Path, path: Path, speakers: int | None = None) -> Path:
    """A class file with the recordings that the protocol enrols."""
    file = ClassFile.create(path)
    for name, paths in list(speaker_folders(folder).items())[:speakers]:
        for each in paths[:ENROLLED]:
            file.add(name, each.name, encode(read_audio(each)))
    return path


def held_back(recordings: Recordings) -> Recordings:
    return {name: own[ENROLLED:] for name, own in recordings.items()}


def features(recordings: Recordings, preset: Preset) -> Recordings:
    return changed(recordings, lambda samples: preset.features.of_samples(FrameStream(), samples))


@dataclass(frozen=True)
class Class:
    names: Sequence[str]
    models: Models

    @classmethod
    def of(cls, voices: dict[str, Voice], preset: Preset, names: Sequence[str] | None = None) -> "Class":
        names = list(voices) if names is None else names
        return cls(names, Models.complete([voices[name] for name in names], preset))

    def runs(self, tests: Sequence[Floats], size: int) -> Iterator[Beliefs]:
        for rows in tests:
            for beliefs in weigh_runs([rows], self.models, EvidenceOptions(), size):
                if beliefs.verdict().frames == size:
                    yield beliefs

    def accuracy(self, tests: Recordings, size: int = 100) -> dict[str, float]:
        """Per cent right under each method, averaged over speakers."""
        hits: dict[str, list[float]] = {}
        for name, own in tests.items():
            results = [beliefs.shares() for beliefs in self.runs(own, size)]
            for method in results[0] if results else ():
                right = [shares[method].argmax() == self.names.index(name) for shares in results]
                hits.setdefault(method, []).append(float(np.mean(right)))
        return {method: 100 * float(np.mean(values)) for method, values in hits.items()}


def quieter(samples: Floats) -> Floats:
    """30 dB down, in 16 bits."""
    rounded: Floats = np.rint(samples * 10**-1.5 * 32768) / 32768
    return rounded


def through_stereo_44k(samples: Floats) -> Floats:
    high = resample(samples, RATE, 44_100)
    return ToMono16k(44_100).convert(np.column_stack([high, 0.5 * high]), last=True)


def through_8k(samples: Floats) -> Floats:
    return resample(resample(samples, RATE, 8000), 8000, RATE)


def low_passed(samples: Floats) -> Floats:
    """Nothing above 7.2 kHz."""
    spectrum = np.fft.rfft(samples) * (np.fft.rfftfreq(len(samples), 1 / RATE) <= 7200)
    return np.fft.irfft(spectrum, len(samples))
