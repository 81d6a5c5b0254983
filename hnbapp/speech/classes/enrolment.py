"""Bringing recordings into a class: from files, folders and other classes. One bad file stops no other."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.files import SUFFIXES, read_audio
from hnbapp.errors import Cancelled, HnbError, InputError, file_errors
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes.class_file import ClassFile, digest, encode
from hnbapp.speech.classes.roster import Recording, Roster, Speaker, clean_name, named, printable
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

ADVISED_SECONDS = 20
LEAST_FRAMES = 30


@dataclass(frozen=True)
class Incoming:
    name: str
    label: str
    load: Callable[[Progress], Floats]


@dataclass
class EnrolmentOutcome:
    """Filled as the work goes, so that it is true even after a cancel or a failure."""

    added: list[tuple[str, Recording]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        recordings, speakers = len(self.added), len({name.casefold() for name, _ in self.added})
        who = self.added[0][0] if speakers == 1 else f"{speakers} speakers"
        return f"Added {recordings} recording{'s' * (recordings != 1)}" + (f" of {who}." if speakers else ".")


def from_files(name: str, paths: Sequence[Path]) -> list[Incoming]:
    return [Incoming(name, path.name, partial(read_audio, path)) for path in paths]


def speaker_folders(folder: Path) -> dict[str, list[Path]]:
    """Each subfolder's name with the audio files at any depth in it, by name."""
    with file_errors(folder, "read"):
        subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not _hidden(path.name))
        limits.require_within(
            len(subfolders), limits.MAX_SPEAKERS, "speakers in a class", "Split the folder."
        )
        found = {
            subfolder.name: sorted(
                path
                for path in subfolder.rglob("*")
                if path.suffix.lower() in SUFFIXES and not any(map(_hidden, path.relative_to(folder).parts))
            )
            for subfolder in subfolders
        }
    if not any(found.values()):
        raise InputError(
            f"{folder.name or folder} has no subfolder with audio. Give each speaker a subfolder."
        )
    return found


def from_folder(folder: Path, outcome: EnrolmentOutcome) -> list[Incoming]:
    found = speaker_folders(folder)
    outcome.problems += [f"The folder {name} holds no audio files." for name in found if not found[name]]
    return [incoming for name, paths in found.items() for incoming in from_files(name, paths)]


def enrol(
    target: ClassFile, incoming: Sequence[Incoming], outcome: EnrolmentOutcome, progress: Progress = silent
) -> None:
    several = len({each.name for each in incoming}) > 1
    for each, step in steps(incoming, progress):
        try:
            name, samples = clean_name(each.name), each.load(part(step, 0, 0.9))
            _require_speech(samples, each.label, part(step, 0.9, 1))
            if recording := target.add(name, each.label, encode(samples)):
                outcome.added.append((name, recording))
            else:
                outcome.notes.append(f"{name} already has {each.label}.")
        except InputError as error:
            outcome.problems.append(f"{printable(each.name)}: {error}" if several else str(error))


def merge_files(
    target: ClassFile, paths: Sequence[Path], outcome: EnrolmentOutcome, progress: Progress = silent
) -> None:
    for path, step in steps(paths, progress):
        try:
            source = ClassFile.open(path, part(step, 0, 0.1))
        except Cancelled:
            raise
        except HnbError as error:
            outcome.problems.append(str(error))
        else:
            merge(target, source, outcome, part(step, 0.1, 1))


def merge(target: ClassFile, source: Roster, outcome: EnrolmentOutcome, progress: Progress = silent) -> None:
    """Namesakes stay apart, unless a recording in common shows them to be one person."""
    speakers = source.speakers()
    if not speakers:
        outcome.problems.append(f"{source.title} has no speakers.")
    for speaker, step in steps(speakers, progress):
        present = target.speakers()
        audio = {recording: source.samples(recording) for recording in speaker.recordings}
        digests = {digest(encode(samples)) for samples in audio.values()}
        same = next((s for s in present if digests & {r.digest for r in s.recordings}), None)
        name = same.name if same else _free_name(present, speaker.name, source.title)
        if not same and name != speaker.name:
            outcome.notes.append(f"{speaker.name} from {source.title} is now {name}, as the name was taken.")
        enrol(target, [held(name, r.label, samples) for r, samples in audio.items()], outcome, step)


def held(name: str, label: str, samples: Floats) -> Incoming:
    """A recording that is already in memory."""
    return Incoming(name, label, lambda _: samples)


def _free_name(present: list[Speaker], name: str, origin: str) -> str:
    stem, origin = name[: limits.MAX_NAME_LENGTH - 24], printable(origin)[:20]
    by_origin = [f"{stem} ({origin})"] if origin.casefold() not in (name.casefold(), "my class") else []
    candidates = itertools.chain([name], by_origin, (f"{stem} ({n})" for n in itertools.count(2)))
    return next(candidate for candidate in candidates if not named(present, candidate))


def _require_speech(samples: Floats, label: str, progress: Progress) -> None:
    stream, frames = FrameStream(), 0
    for start, _ in steps(range(0, len(samples), RATE), progress):
        frames += sum(len(piece.positions) for piece in stream.feed(samples[start : start + RATE]))
        # Twice the least, as rounding to 16 bits may cost a frame or two.
        if frames >= 2 * LEAST_FRAMES:
            return
    heard = f"only {frames / FRAMES_PER_SECOND:.1f} s of speech" if frames else "no speech"
    raise InputError(f"{label} holds {heard}. Record a few seconds of talking, close to the microphone.")


def _hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))
