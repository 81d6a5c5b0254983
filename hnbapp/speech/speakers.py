"""Speaker identification from Python: ``hnbapp.Speakers``. The commands use it too."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hnbapp.arrays import Floats
from hnbapp.audio.arrays import AudioArray
from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile
from hnbapp.bayes.model import posterior
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_source
from hnbapp.speech.classes.memory_class import MemoryClass
from hnbapp.speech.classes.recording_check import enrolment_warnings
from hnbapp.speech.classes.roster import Speaker, named
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.evidence.identify import identify
from hnbapp.speech.evidence.options import DEFAULT_SENSITIVITY, EvidenceOptions, prior_from_sensitivity
from hnbapp.speech.evidence.tally import Beliefs, Tally
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.models.discount import MOST_DISCOUNT
from hnbapp.speech.models.presets import DISCOUNTED, PRESETS, TUNED
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.workers import side_by_side

Audio = str | os.PathLike[str] | ArrayLike


@dataclass(frozen=True)
class Identification:
    """Who spoke. Most of the fields are those of ``identify --json``."""

    speaker: str | None
    """None for someone who is not in the class, or if the preset's watch withholds the name."""
    sure: bool
    someone_new: float | None
    """The probability that the voice is not in the class; None under a preset that does not ask."""
    likeliest: str
    """The most probable of the enrolled speakers, even if the voice is new."""
    frames: int
    """The speech frames that were weighed, 100 to a second."""
    methods: dict[str, dict[str, float]]
    """For each method, each speaker's probability at the end."""
    curves: dict[str, Floats] = field(repr=False, compare=False)
    """For each method, the probabilities after each frame: ``[frame, speaker]``, speakers as in ``names``."""
    notes: tuple[str, ...] = ()
    """What was amiss with the audio, such as a missing end or a second person on another channel."""


class Speakers:
    """A class of speakers. With a path, its file is opened or created; with none, it lives in memory."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._class = MemoryClass() if path is None else ClassFile.open_or_create(Path(path).expanduser())
        self._voices = VoiceCache(side_by_side)
        self._trained: dict[str, TrainedClass] = {}

    @classmethod
    def of(cls, file: ClassFile) -> Self:
        speakers = cls()
        speakers._class = file
        return speakers

    def __repr__(self) -> str:
        return f"<Speakers {self.names}>"

    @property
    def names(self) -> list[str]:
        """In the order in which they were enrolled."""
        return [speaker.name for speaker in self._class.speakers()]

    def enroll(
        self, name: str, audio: Audio, rate: float | None = None, *, channel: Channel = None
    ) -> list[str]:
        """Add a file, a list or folder of files, or samples at ``rate``. Returns warnings about them."""
        if not isinstance(name, str):
            raise InputError("A speaker's name must be text, as in enroll('Ada', 'ada.flac').")
        paths, outcome = _paths(audio), EnrolmentOutcome()
        incoming = from_files(name, paths, channel)
        if not incoming:
            incoming = [from_source(name, "The recording", AudioArray(audio, rate, channel))]
        if isinstance(self._class, ClassFile):
            outcome.notes += places.note_if_possible(self._class.path, places.CLASS)
        enrol(self._class, incoming, outcome)
        if outcome.undecided:
            outcome.problems.append("Give it as in channel=2.")
        if outcome.problems:
            raise InputError(" ".join([*outcome.problems, *[outcome.summary()] * bool(outcome.added)]))
        return outcome.notes + enrolment_warnings(self._class, outcome)

    def remove(self, name: str) -> None:
        """Erase a speaker and all their recordings."""
        if not (speaker := named(self._class.speakers(), str(name))):
            raise InputError(f"The class has no speaker called {name}.")
        self._class.remove(speaker.recordings)

    def identify(
        self,
        audio: Audio,
        rate: float | None = None,
        *,
        preset: str | None = None,
        discount: float | None = None,
        raw: bool = False,
        sensitivity: float = DEFAULT_SENSITIVITY,
        channel: Channel = None,
    ) -> Identification:
        """Say who speaks in an audio file, or in samples at ``rate``. The options are the command's."""
        preset, options = checked_options(preset, discount, sensitivity)
        if len(paths := _paths(audio)) > 1:
            raise InputError("Identify one file at a time.")
        source = AudioFile(paths[0], channel) if paths else AudioArray(audio, rate, channel)
        trained = self.trained(preset)
        tally = Tally(trained.models, options)
        stream = FrameStream()
        rows = (trained.models.preset.features.of_samples(stream, block) for block in source.blocks())
        if not (pieces := [tally.add(some) for some in rows if len(some)]):
            raise no_speech(str(paths[0]) if paths else "the samples")
        return replace(trained.result(pieces, raw), notes=tuple(source.notes("channel=")))

    def trained(self, preset: str, progress: Progress = silent) -> "TrainedClass":
        """The models of the class as it is now. They are kept until it changes."""
        if not (chosen := PRESETS.get(str(preset).lower())):
            raise InputError(f"There is no preset called {preset}. Choose one of: {', '.join(PRESETS)}.")
        if not (speakers := self._class.speakers()):
            raise InputError(f"{self._class.title} has no speakers. Enrol some first.")
        if chosen.key not in self._trained or self._trained[chosen.key].everyone != speakers:
            usable = self._voices.usable(self._class, speakers, chosen.features, part(progress, 0, 0.6))
            side_by_side(chosen.prepare, usable.voices, part(progress, 0.6, 0.9))
            models = Models.complete(usable.voices, chosen, part(progress, 0.9, 1))
            self._trained[chosen.key] = TrainedClass(speakers, usable.speakers, models, usable.notes)
        return self._trained[chosen.key]


@dataclass(frozen=True)
class TrainedClass:
    everyone: list[Speaker]
    modelled: list[Speaker]
    """Those who have enough speech. The others get a probability of 0."""
    models: Models
    notes: list[str]

    def results(
        self, blocks: Iterable[Floats], options: EvidenceOptions, frames: int | None, *, raw: bool
    ) -> Iterator[Identification]:
        """One result for a stream of any length, or for each run of ``frames``, without whole curves."""
        return (self.result([last], raw) for last in identify(blocks, self.models, options, frames))

    def result(self, pieces: Sequence[Beliefs], raw: bool) -> Identification:
        verdict, names = pieces[-1].verdict(), [speaker.name for speaker in self.everyone]
        columns, curves = [names.index(speaker.name) for speaker in self.modelled], {}
        for method in pieces[0].scores(raw=raw):
            shares = posterior(np.concatenate([piece.scores(raw=raw)[method] for piece in pieces]))
            curves[method] = np.zeros((len(shares), len(names)))
            curves[method][:, columns] = shares
        likeliest = self.modelled[verdict.leader].name
        return Identification(
            speaker=None if verdict.speaker == NOBODY else likeliest,
            sure=verdict.sure,
            someone_new=verdict.someone_new,
            likeliest=likeliest,
            frames=verdict.frames,
            methods={key: dict(zip(names, curve[-1].tolist(), strict=True)) for key, curve in curves.items()},
            curves=dict(curves),
        )


def checked_options(
    preset: str | None, discount: float | None, sensitivity: float
) -> tuple[str, EvidenceOptions]:
    """The preset and the options that a user asked for. A discount alone chooses the discounted preset."""
    if not isinstance(sensitivity, Real) or not 0 <= sensitivity <= 1:
        raise InputError("The sensitivity must be from 0 to 1.")
    if discount is not None:
        if not isinstance(discount, Real) or not 1 <= discount <= MOST_DISCOUNT:
            raise InputError(f"The discount must be a number from 1 to {MOST_DISCOUNT}.")
        if preset is not None and str(preset).lower() != DISCOUNTED.key:
            raise InputError(f"A discount goes only with the preset {DISCOUNTED.key}, not with {preset}.")
        preset = DISCOUNTED.key
    options = EvidenceOptions(someone_new=prior_from_sensitivity(sensitivity), discount=discount)
    return preset or TUNED.key, options


def no_speech(source: str) -> InputError:
    return InputError(
        f"No speech was found in {source}. Speak closer to the microphone, or try another file."
    )


def _paths(audio: Audio) -> list[Path]:
    """Empty if ``audio`` is not a path or a list of them."""
    items = audio if isinstance(audio, list | tuple) else [audio]
    paths = [Path(item).expanduser() for item in items if isinstance(item, str | os.PathLike)]
    return paths if len(paths) == len(items) else []
