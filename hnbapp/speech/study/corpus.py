"""Speakers with their recordings kept apart, for experiments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile
from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.speech.classes.roster import Roster
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.speech.classes.voice_cache import LEAST_FRAMES, recording_voice
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.speech.study.protocols import FOLDS

_LEAST_SPEAKER_FRAMES = 250
_WORD_FRAMES = 100


@dataclass
class Corpus:
    recordings: dict[str, list[Voice]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, voices: Sequence[Voice]) -> None:
        if len(voices) > FOLDS and sum(map(len, voices)) < _WORD_FRAMES * len(voices):
            # Clips of a word or two are joined into as many recordings as the protocols need.
            groups = np.array_split(range(len(voices)), FOLDS)
            voices = [Voice.joined([voices[index] for index in group]) for group in groups]
        usable = [voice for voice in voices if len(voice) >= LEAST_FRAMES]
        if sum(map(len, usable)) < _LEAST_SPEAKER_FRAMES:
            self.notes.append(
                f"{name} has under {_LEAST_SPEAKER_FRAMES / FRAMES_PER_SECOND:g} s of speech and is left out."
            )
        else:
            self.recordings[name] = usable


def load_corpus(
    source: Path | None, features: FeatureSet, progress: Progress = silent, *, channel: Channel = None
) -> Corpus:
    """From a folder with a subfolder per speaker, a class file, or (None) the sample class."""
    if source and source.is_dir():
        return _from_folder(source, features, channel, progress)
    return _from_class(ClassFile.open(source) if source else SampleClass(), features, progress)


def _from_folder(folder: Path, features: FeatureSet, channel: Channel, progress: Progress) -> Corpus:
    corpus = Corpus()
    for (name, paths), step in steps(list(speaker_folders(folder, corpus.notes).items()), progress):
        voices = []
        for path, each in steps(paths, step):
            file = AudioFile(path, channel)
            try:
                samples = file.read()
            except InputError as error:
                corpus.notes.append(str(error))
                continue
            voices.append(Voice.from_samples(samples, features, each))
            corpus.notes += file.notes()
        corpus.add(name, voices)
    return corpus


def _from_class(roster: Roster, features: FeatureSet, progress: Progress) -> Corpus:
    corpus = Corpus()
    for speaker, step in steps(roster.speakers(), progress):
        corpus.add(
            speaker.name,
            [recording_voice(roster, r, features, each) for r, each in steps(speaker.recordings, step)],
        )
    return corpus
