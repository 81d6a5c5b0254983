"""Who is in a class, and the rule for their names."""

import unicodedata
from dataclasses import dataclass
from typing import Protocol

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.errors import InputError


@dataclass(frozen=True)
class Recording:
    id: int
    label: str
    digest: str
    """Equal for equal audio."""


@dataclass(frozen=True)
class Speaker:
    id: int
    name: str
    colour: int
    recordings: tuple[Recording, ...]

    @property
    def digests(self) -> set[str]:
        return {recording.digest for recording in self.recordings}


class Roster(Protocol):
    """A class file, or the sample class."""

    @property
    def title(self) -> str: ...

    def speakers(self) -> list[Speaker]: ...

    def samples(self, recording: Recording) -> Floats: ...


class GrowingRoster(Roster, Protocol):
    """A class file, or a class in memory."""

    def add(self, name: str, label: str, pcm: bytes) -> Recording | None: ...


def printable(text: str) -> str:
    """One line of text, with control characters and undecodable bytes turned to spaces."""
    cleaned = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", cleaned).split())


def clean_name(text: str) -> str:
    name = printable(text)
    if not name:
        raise InputError("A speaker needs a name. Type one.")
    limits.require_within(len(name), limits.MAX_NAME_LENGTH, "characters in a name", "Shorten it.")
    return name


def named(speakers: list[Speaker], name: str) -> Speaker | None:
    """The speaker with this name, in any letter case."""
    key = printable(name).casefold()
    return next((speaker for speaker in speakers if speaker.name.casefold() == key), None)
