"""Speaker identification from Python: ``hnbapp.Speakers``. The commands use it too."""

import os
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from hnbapp.audio.arrays import AudioArray
from hnbapp.audio.channels import Channel
from hnbapp.audio.source import AudioSource
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_source
from hnbapp.speech.classes.memory_class import MemoryClass
from hnbapp.speech.classes.one_speaker import require_one_speaker
from hnbapp.speech.classes.recording_check import enrolment_warnings
from hnbapp.speech.classes.roster import named
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.speech.classes.sample_names import is_sample_class
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.evidence.options import DEFAULT_SENSITIVITY, EvidenceOptions, prior_from_sensitivity
from hnbapp.speech.given_audio import Audio, audio_paths, no_speech, one_recording
from hnbapp.speech.identification import Identification, RecordingJudge, TrainedClass
from hnbapp.speech.models.constants import out_of_date_notes
from hnbapp.speech.models.discount import MOST_DISCOUNT
from hnbapp.speech.models.presets import DISCOUNTED, TUNED, Preset, chosen_preset
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.workers import in_turn, side_by_side


class Speakers:
    """A class of speakers. With a path, its file is opened or created; with none, it lives in memory.

    "sample:voices" gives a class in memory that starts with the sample voices.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._class: MemoryClass | ClassFile | SampleClass
        if path is None:
            self._class = MemoryClass()
        elif is_sample_class(Path(path)):
            self._class = SampleClass()
        else:
            self._class = ClassFile.open_or_create(Path(path).expanduser())
        self._voices = VoiceCache(side_by_side)
        self._trained: dict[str, TrainedClass] = {}

    @classmethod
    def existing(cls, path: Path) -> Self:
        """A class that must be there already."""
        speakers = cls()
        speakers._class = SampleClass() if is_sample_class(path) else ClassFile.open(path)
        return speakers

    def __getstate__(self) -> dict[str, Any]:
        """A user's own preset may hold a function that cannot be pickled, so its models stay behind."""
        built_in = {key: each for key, each in self._trained.items() if each.models.preset.is_built_in}
        return vars(self) | {"_voices": VoiceCache(side_by_side), "_trained": built_in}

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
        paths = audio_paths(audio)
        outcome = EnrolmentOutcome()
        incoming = from_files(name, paths, channel)
        require_one_speaker(name, paths, channel)
        if not incoming:
            incoming = [from_source(name, "The recording", AudioArray(audio, rate, channel))]
        if isinstance(self._class, ClassFile):
            outcome.notes += places.note_if_possible(self._class.path, places.CLASS)
        enrol(self._changeable(), incoming, outcome)
        if outcome.undecided:
            outcome.problems.append("Give it as in channel=2.")
        if outcome.problems:
            message = " ".join(outcome.problems)
            if outcome.added:
                message += f" {outcome.summary()}"
            raise InputError(message)
        return outcome.notes + enrolment_warnings(self._class, outcome)

    def remove(self, name: str) -> None:
        """Erase a speaker and all their recordings."""
        roster = self._changeable()
        speaker = named(roster.speakers(), str(name))
        if speaker is None:
            raise InputError(f"The class has no speaker called {name}.")
        roster.remove(speaker.recordings)

    def identify(
        self,
        audio: Audio,
        rate: float | None = None,
        *,
        preset: str | Preset | None = None,
        discount: float | None = None,
        raw: bool = False,
        sensitivity: float = DEFAULT_SENSITIVITY,
        channel: Channel = None,
    ) -> Identification:
        """Say who speaks in an audio file, or in samples at ``rate``. The options are the command's."""
        preset, options = checked_options(preset, discount, sensitivity)
        (result,) = self._results(one_recording(audio, rate, channel), None, preset, options, raw=raw)
        return result

    def identify_each(
        self,
        audio: Audio,
        rate: float | None = None,
        *,
        frames: int = FRAMES_PER_SECOND,
        preset: str | Preset | None = None,
        discount: float | None = None,
        raw: bool = False,
        sensitivity: float = DEFAULT_SENSITIVITY,
        channel: Channel = None,
    ) -> list[Identification]:
        """A separate result for each run of so many speech frames. Frames left over at the end get none."""
        if not isinstance(frames, Integral) or frames < 1:
            raise InputError("frames must be a whole number of 1 or more. A second of speech has 100.")
        preset, options = checked_options(preset, discount, sensitivity)
        return self._results(one_recording(audio, rate, channel), int(frames), preset, options, raw=raw)

    def trained(self, preset: Preset, progress: Progress = silent) -> TrainedClass:
        """The models of the class as it is now. They are kept until it changes."""
        speakers = self._class.speakers()
        if not speakers:
            raise InputError(f"{self._class.title} has no speakers. Enrol some first.")
        kept = self._trained.get(preset.key)
        if kept and kept.everyone == speakers and kept.models.preset is preset:
            return kept
        # A user's own code may not be safe in threads, and each new version of it would fill the cache.
        voices = VoiceCache(in_turn) if preset.features.finish else self._voices
        for_each = side_by_side if preset.is_built_in else in_turn
        usable = voices.usable(self._class, speakers, preset.features, part(progress, 0, 0.6))
        for_each(preset.prepare, usable.voices, part(progress, 0.6, 0.9))
        models = Models.complete(usable.voices, preset, part(progress, 0.9, 1))
        notes = usable.notes + out_of_date_notes(preset.features)
        self._trained[preset.key] = TrainedClass(speakers, usable.speakers, models, notes)
        return self._trained[preset.key]

    def _results(
        self, source: AudioSource, size: int | None, preset: Preset, options: EvidenceOptions, *, raw: bool
    ) -> list[Identification]:
        trained = self.trained(preset)
        judge = RecordingJudge(trained, options, raw=raw)
        results = list(judge.results(source.blocks(), size, whole_curves=True))
        if not judge.heard_speech:
            raise no_speech(source.name)
        notes = (*trained.notes, *source.notes("channel="), *judge.notes(source.name))
        return [replace(result, notes=notes) for result in results]

    def _changeable(self) -> MemoryClass | ClassFile:
        """The sample class is copied into memory before its first change."""
        if isinstance(self._class, SampleClass):
            copy = MemoryClass()
            for speaker in self._class.speakers():
                for recording in speaker.recordings:
                    copy.add(speaker.name, recording.label, encode(self._class.samples(recording)))
            self._class = copy
        return self._class


def checked_options(
    preset: str | Preset | None, discount: float | None, sensitivity: float
) -> tuple[Preset, EvidenceOptions]:
    """The preset and the options that a user asked for. A discount alone chooses the discounted preset."""
    if not isinstance(sensitivity, Real) or not 0 <= sensitivity <= 1:
        raise InputError("The sensitivity must be from 0 to 1.")
    chosen = chosen_preset(preset or (TUNED.key if discount is None else DISCOUNTED.key))
    if discount is not None:
        if not isinstance(discount, Real) or not 1 <= discount <= MOST_DISCOUNT:
            raise InputError(f"The discount must be a number from 1 to {MOST_DISCOUNT}.")
        if not chosen.discounted:
            raise InputError(f"A discount goes only with the preset {DISCOUNTED.key}, not with {chosen.key}.")
    return chosen, EvidenceOptions(someone_new=prior_from_sensitivity(sensitivity), discount=discount)
