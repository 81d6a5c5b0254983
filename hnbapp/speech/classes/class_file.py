"""A class of speakers and their recordings, in one file. docs/files.md gives the format."""

import hashlib
import itertools
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from hnbapp import limits, saving
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import from_pcm, to_pcm
from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.classes.class_store import (
    check_header,
    check_pages,
    check_schema,
    clear_journal,
    copy_class,
    create_if_absent,
    damaged,
    new_class,
    rehearse_write,
    transaction,
)
from hnbapp.speech.classes.roster import Recording, Speaker, clean_name, named, printable

SUFFIX = saving.CLASS.suffix
_BYTES_PER_SECOND = 2 * RATE
_ANY_COLOUR = -1
_LISTING = (
    "SELECT speakers.id, name, colour, recordings.id, label, sha256"
    " FROM recordings LEFT JOIN speakers ON speakers.id = speaker ORDER BY speakers.id, recordings.id"
)
_Row = tuple[int, str, int, int, str, str]


@dataclass(frozen=True)
class Removed:
    """A recording taken out of a file, with all that is needed to put it back."""

    speaker: Speaker
    recording: Recording
    pcm: bytes


def encode(samples: Floats) -> bytes:
    return to_pcm(samples).astype("<i2").tobytes()


def decode(pcm: bytes) -> Floats:
    return from_pcm(np.frombuffer(pcm, "<i2"))


def digest(pcm: bytes) -> str:
    return hashlib.sha256(pcm).hexdigest()


class ClassFile:
    """Every change is committed before its method returns."""

    def __init__(self, path: Path) -> None:
        # The program may change its working folder while the class is open.
        self.path = path.absolute()
        self._identity = _identity(path)

    @classmethod
    def open(cls, path: Path, progress: Progress = silent) -> Self:
        """Open a class file, and refuse one that is damaged."""
        check_header(path)
        opened = cls(path)
        with transaction(path) as database:
            check_schema(database, path)
            speakers = opened._speakers(database)
            require_room(len(speakers), _stored_bytes(database))
            check_pages(database, path)
            for recording, _ in steps([r for speaker in speakers for r in speaker.recordings], progress):
                opened._pcm(database, recording)
        clear_journal(path)
        return opened

    @classmethod
    def create(cls, path: Path) -> Self:
        """An empty class, in place of any class at ``path``."""
        with new_class(path):
            pass
        return cls(path)

    @classmethod
    @contextmanager
    def building(cls, path: Path) -> Iterator[Self]:
        """An empty class to fill. It appears at ``path`` only if the block ends well."""
        with new_class(path) as draft:
            yield cls(draft)

    @classmethod
    def open_or_create(cls, path: Path, progress: Progress = silent) -> Self:
        if not path.exists():
            create_if_absent(path)
        return cls.open(path, progress)

    @property
    def title(self) -> str:
        return self.path.stem

    @property
    def replaced(self) -> bool:
        """Whether another file has been moved to the path since this one was opened. It is quick to ask."""
        return _identity(self.path) not in (None, self._identity)

    def speakers(self) -> list[Speaker]:
        with transaction(self.path) as database:
            return self._speakers(database)

    def samples(self, recording: Recording) -> Floats:
        with transaction(self.path) as database:
            return decode(self._pcm(database, recording))

    def require_writable(self) -> None:
        rehearse_write(self.path)

    def save_as(self, path: Path) -> Self:
        if not saving.is_same_file(path, self.path):
            copy_class(self.path, path)
        return type(self)(path)

    def add(self, name: str, label: str, pcm: bytes) -> Recording | None:
        """Add a recording to the speaker of this name, new or not. None if they have it already."""
        name = clean_name(name)
        with transaction(self.path, write=True) as database:
            wanted = Speaker(0, name, _ANY_COLOUR, ())
            return self._insert(database, wanted, Recording(0, printable(label), digest(pcm)), pcm)

    def rename(self, speaker: Speaker, name: str) -> None:
        """Refused if the file no longer holds this speaker."""
        name = clean_name(name)
        with transaction(self.path, write=True) as database:
            speakers = self._speakers(database)
            if not any(_is_same(each, speaker) for each in speakers):
                raise self._changed()
            namesake = named(speakers, name)
            if namesake and namesake.id != speaker.id:
                raise InputError(
                    f"The class already has a speaker called {namesake.name}. Choose another name."
                )
            database.execute("UPDATE speakers SET name = ? WHERE id = ?", (name, speaker.id))

    def remove(self, recordings: Iterable[Recording]) -> list[Removed]:
        """Overwrite those of these recordings that are still there, and any speaker left with none."""
        wanted = set(recordings)
        with transaction(self.path, write=True) as database:
            removed = [
                Removed(speaker, recording, self._pcm(database, recording))
                for speaker in self._speakers(database)
                for recording in speaker.recordings
                if recording in wanted
            ]
            database.executemany("DELETE FROM recordings WHERE id = ?", [(r.recording.id,) for r in removed])
            database.execute("DELETE FROM speakers WHERE id NOT IN (SELECT speaker FROM recordings)")
        return removed

    def restore(self, removed: Iterable[Removed]) -> None:
        """Refused as a whole if one of the ids now belongs to another speaker or recording."""
        with transaction(self.path, write=True) as database:
            present = self._speakers(database)
            recordings = {recording.id: recording for speaker in present for recording in speaker.recordings}
            for each in removed:
                holders = [s for s in present if s.id == each.speaker.id and s.name != each.speaker.name]
                taken = recordings.get(each.recording.id, each.recording) != each.recording
                if taken or not all(_is_same(holder, each.speaker) for holder in holders):
                    raise self._changed()
                self._insert(database, each.speaker, each.recording, each.pcm)

    def forget_everyone(self) -> None:
        with transaction(self.path, write=True) as database:
            database.execute("DELETE FROM recordings")
            database.execute("DELETE FROM speakers")

    def _insert(
        self, database: sqlite3.Connection, wanted: Speaker, new: Recording, pcm: bytes
    ) -> Recording | None:
        """An id of 0 is replaced by a new one, and so is a colour that is already taken."""
        speakers = self._speakers(database)
        speaker = next((s for s in speakers if s.id == wanted.id), None) or named(speakers, wanted.name)
        if speaker and new.digest in speaker.digests:
            return None
        speaker_count = len(speakers) if speaker else len(speakers) + 1
        require_room(speaker_count, _stored_bytes(database) + len(pcm))
        if speaker:
            owner: int | None = speaker.id
        else:
            values = (wanted.id or None, wanted.name, _free_colour(speakers, wanted.colour))
            owner = database.execute("INSERT INTO speakers VALUES (?, ?, ?)", values).lastrowid
        row = (new.id or None, owner, new.label, new.digest, pcm)
        recording_id = database.execute("INSERT INTO recordings VALUES (?, ?, ?, ?, ?)", row).lastrowid
        return Recording(recording_id or 0, new.label, new.digest)

    def _speakers(self, database: sqlite3.Connection) -> list[Speaker]:
        rows = database.execute(_LISTING).fetchall()
        if not all(map(_has_right_types, rows)):
            raise damaged(self.path)
        return _grouped(rows)

    def _pcm(self, database: sqlite3.Connection, recording: Recording) -> bytes:
        row = database.execute("SELECT pcm, sha256 FROM recordings WHERE id = ?", (recording.id,)).fetchone()
        if row is None or row[1] != recording.digest:
            raise self._changed()
        if not isinstance(row[0], bytes) or len(row[0]) % 2 or digest(row[0]) != recording.digest:
            raise damaged(self.path)
        return row[0]

    def _changed(self) -> InputError:
        return InputError(
            f"{self.path.name} was changed by another window or program, so nothing was done. Try again."
        )


def _free_colour(speakers: list[Speaker], preferred: int) -> int:
    taken = {speaker.colour for speaker in speakers}
    if preferred != _ANY_COLOUR and preferred not in taken:
        return preferred
    return next(colour for colour in itertools.count() if colour not in taken)


def _has_right_types(row: _Row) -> bool:
    return tuple(map(type, row)) == (int, str, int, int, str, str)


def _grouped(rows: list[_Row]) -> list[Speaker]:
    return [
        Speaker(speaker_id, name, colour, tuple(Recording(*row[3:]) for row in own))
        for (speaker_id, name, colour), own in itertools.groupby(rows, lambda row: row[:3])
    ]


def _is_same(speaker: Speaker, earlier: Speaker) -> bool:
    """Every class numbers its speakers from 1, so an id alone could name somebody in another file."""
    return speaker.id == earlier.id and bool(speaker.digests & earlier.digests)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _stored_bytes(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT total(length(pcm)) FROM recordings").fetchone()[0])


def require_room(speakers: int, stored_bytes: int) -> None:
    remedy = "Remove some, or start another class."
    limits.require_within(speakers, limits.MAX_SPEAKERS, "speakers in a class", remedy)
    minutes = stored_bytes / _BYTES_PER_SECOND / 60
    limits.require_within(minutes, limits.MAX_CLASS_SECONDS // 60, "minutes of audio in a class", remedy)
