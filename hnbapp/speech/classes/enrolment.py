"""Bringing recordings into a class, from files, folders or memory. One bad file stops no other."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile
from hnbapp.audio.source import AudioSource
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes.class_file import Removed, decode, encode
from hnbapp.speech.classes.folders import audio_in, speaker_folders
from hnbapp.speech.classes.roster import GrowingRoster, Recording, Roster, clean_name, named, printable
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

ADVISED_SECONDS = 20
_LEAST_FRAMES = 60
_REMEDY = "Record a few seconds of talking, close to the microphone."


@dataclass(frozen=True)
class Incoming:
    name: str
    label: str
    load: Callable[[Progress], Floats]
    source: AudioSource | None = None
    """The file or array that ``load`` reads, if the app did not make the sound itself."""


@dataclass
class EnrolmentOutcome:
    """Filled as the work goes, so that it is true even after a cancel or a failure."""

    added: list[tuple[str, Recording]] = field(default_factory=list)
    replaced: list[Removed] = field(default_factory=list)
    """Earlier recordings that made way for those added."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    undecided: list[tuple[str, AudioSource]] = field(default_factory=list)
    """Recordings that wait for the user to say on which channel the named speaker is."""

    def summary(self) -> str:
        if not self.added:
            return "Added 0 recordings."
        recordings = "1 recording" if len(self.added) == 1 else f"{len(self.added)} recordings"
        names = [name for name, _ in self.added]
        speakers = len({name.casefold() for name in names})
        who = names[0] if speakers == 1 else f"{speakers} speakers"
        return f"Added {recordings} of {who}."


def from_files(name: str, paths: Sequence[Path], channel: Channel = None) -> list[Incoming]:
    """A folder stands for the audio files in it."""
    return [
        from_source(name, file.name, AudioFile(file, channel)) for path in paths for file in audio_in(path)
    ]


def from_folder(folder: Path, outcome: EnrolmentOutcome, channel: Channel = None) -> list[Incoming]:
    found = speaker_folders(folder, outcome.notes)
    outcome.problems += [f"The folder {name} holds no audio files." for name in found if not found[name]]
    return [incoming for name, paths in found.items() for incoming in from_files(name, paths, channel)]


def from_source(name: str, label: str, source: AudioSource) -> Incoming:
    return Incoming(name, label, source.read, source)


def from_samples(name: str, label: str, samples: Floats) -> Incoming:
    """A recording that is already in memory."""
    return Incoming(name, label, lambda _: samples)


def enrol(
    target: GrowingRoster,
    incoming: Sequence[Incoming],
    outcome: EnrolmentOutcome,
    progress: Progress = silent,
) -> None:
    incoming = _namesakes_apart(target, incoming, outcome)
    speakers = [list(own) for _, own in itertools.groupby(incoming, lambda each: each.name)]
    for own, step in steps(speakers, progress):
        prefix = f"{printable(own[0].name)}: " if len(speakers) > 1 else ""
        _enrol_speaker(target, own, outcome, prefix, step)


def _namesakes_apart(
    target: Roster, incoming: Sequence[Incoming], outcome: EnrolmentOutcome
) -> list[Incoming]:
    """The folders ``Alex`` and ``alex`` are two people, though a class takes those names for one."""
    spellings = list(dict.fromkeys(each.name for each in incoming))
    if len(spellings) < 2:
        return list(incoming)
    # A speaker who is in the class keeps their own spelling, so importing again changes nothing.
    present = {speaker.name for speaker in target.speakers()}
    spellings.sort(key=lambda spelling: spelling not in present)
    taken = {printable(spelling).casefold() for spelling in spellings}
    owners: dict[str, str] = {}
    renamed = {}
    for spelling in spellings:
        name = printable(spelling)
        owner = owners.setdefault(name.casefold(), spelling)
        if owner != spelling:
            numbered = (f"{name[: limits.MAX_NAME_LENGTH - 6]} ({number})" for number in itertools.count(2))
            renamed[spelling] = next(each for each in numbered if each.casefold() not in taken)
            taken.add(renamed[spelling].casefold())
            outcome.notes.append(
                f"{name} is enrolled as {renamed[spelling]}, to stay apart from {printable(owner)}."
            )
    return [replace(each, name=renamed.get(each.name, each.name)) for each in incoming]


def _enrol_speaker(
    target: GrowingRoster, own: list[Incoming], outcome: EnrolmentOutcome, prefix: str, progress: Progress
) -> None:
    """A new speaker's short recordings wait until, together, they hold enough speech."""
    waiting: list[tuple[str, bytes]] = []
    frames = 0
    for each, step in steps(own, progress):
        try:
            name = clean_name(each.name)
            pcm = encode(_load(each, outcome, part(step, 0, 0.9)))
            # Count the speech as it will be stored: beside one loud click, faint speech can round to 0.
            heard = _speech_frames(decode(pcm), part(step, 0.9, 1))
            if not heard:
                raise InputError(f"{each.label} holds no speech. {_REMEDY}")
            is_repeat = any(pcm == other for _, other in waiting)
            if not is_repeat:
                frames += heard
            waiting.append((each.label, pcm))
            if frames >= _LEAST_FRAMES or named(target.speakers(), name):
                ready = waiting
                waiting = []
                for label, pcm in ready:
                    _store(target, name, label, pcm, outcome)
        except InputError as error:
            outcome.problems.append(f"{prefix}{error}")
    if waiting:
        holds = f"{waiting[0][0]} holds" if len(waiting) == 1 else f"The {len(waiting)} recordings hold"
        outcome.problems.append(
            f"{prefix}{holds} only {frames / FRAMES_PER_SECOND:.2g} s of speech. {_REMEDY}"
        )


def _store(target: GrowingRoster, name: str, label: str, pcm: bytes, outcome: EnrolmentOutcome) -> None:
    recording = target.add(name, label, pcm)
    if recording:
        outcome.added.append((name, recording))
    else:
        outcome.notes.append(f"{name} already has {label}.")


def _load(incoming: Incoming, outcome: EnrolmentOutcome, progress: Progress) -> Floats:
    """With a different person on each channel, a guess could store the wrong one under this name."""
    samples = incoming.load(progress)
    source = incoming.source
    if source:
        if source.doubt:
            outcome.undecided.append((incoming.name, source))
            raise InputError(f"{source.doubt} It is added once you choose the channel.")
        outcome.notes += source.notes()
    return samples


def _speech_frames(samples: Floats, progress: Progress) -> int:
    """How many frames hold speech. Counting stops once there are enough."""
    stream = FrameStream()
    frames = 0
    for start, _ in steps(range(0, len(samples), RATE), progress):
        frames += sum(len(piece.positions) for piece in stream.feed(samples[start : start + RATE]))
        if frames >= _LEAST_FRAMES:
            break
    return frames
