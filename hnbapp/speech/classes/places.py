"""The record of where the app has put voices and their names. Forget everyone works from it.

Each place has a small file of its own in the user folder, so windows and commands can add to the record
at the same time, and damage to one entry loses no other. The record holds no sound and no speaker's name.

Each file is a JSON object with ``format`` and the fields of ``Place``, in which ``kind`` is a kind's key.
"""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hnbapp import saving
from hnbapp.errors import HnbError, file_errors
from hnbapp.resources import user_folder

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Kind:
    """To record another kind of file, add one to ``KINDS``, and write the file inside ``writing``."""

    key: str
    description: str
    erased_by_default: bool
    """Otherwise it may hold somebody's work, and is erased only if the user ticks it."""


CLASS = Kind("class", "A class", True)
OPENED_CLASS = Kind("opened class", "A class that was opened here", False)
RUN = Kind("run", "A saved run, with its sound", True)
EXPORT = Kind("export", "A report, table or picture that may show speakers' names", False)
LOG = Kind("log", "The log of errors, which may mention speakers' names", True)
KINDS = {kind.key: kind for kind in (CLASS, OPENED_CLASS, RUN, EXPORT, LOG)}


@dataclass(frozen=True)
class Place:
    path: Path
    kind: Kind
    checksums: tuple[str, ...] = ()
    """SHA-256 of each version that the app wrote here. Empty for a file that is meant to change."""
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Whatever else the writer needs when the file is opened again, as JSON values."""
    moved: tuple[str, ...] = ()
    """The checksums of earlier files that had left this path by the time it was used again."""


def recorded() -> list[Place]:
    places = map(_read, _folder().glob("*.json"))
    return sorted((place for place in places if place), key=lambda place: place.path)


def at(path: Path) -> Place | None:
    return _read(_entry(path))


def note(place: Place) -> None:
    """Add a place to the record, replacing any earlier one with its path."""
    entry = {
        "format": FORMAT_VERSION,
        "path": str(place.path.absolute()),
        "kind": place.kind.key,
        "checksums": list(place.checksums),
        "details": dict(place.details),
        "moved": list(place.moved),
    }
    if at(place.path) != _parsed(entry):
        _store(_entry(place.path), json.dumps(entry))


def note_if_possible(path: Path, kind: Kind) -> list[str]:
    """For work that must go on though the user folder cannot be written. Returns a warning if so."""
    try:
        if kind is not OPENED_CLASS or not at(path):
            note(Place(path, kind))
    except HnbError as error:
        return [f"Forget everyone will not know of {path.name}. {error}"]
    return []


def drop(path: Path) -> None:
    with file_errors(_folder(), "write"):
        _entry(path).unlink(missing_ok=True)


@contextmanager
def writing(
    path: Path,
    kind: Kind,
    content: bytes | None = None,
    details: Mapping[str, Any] | None = None,
    *,
    must: bool = True,
) -> Iterator[None]:
    """Record a file *before* the block writes it, so that no crash can leave it unlisted.

    If the block fails, the record is as it was. Give the ``content`` of a file that is not meant to change,
    and it will be known again after it has been renamed. A file that ``must`` be recorded is not written
    if it cannot be.
    """
    earlier = at(path)
    checksums: tuple[str, ...] = ()
    if content is not None:
        checksums = (hashlib.sha256(content).hexdigest(), *(earlier.checksums[:1] if earlier else ()))
    moved = earlier.moved if earlier else ()
    if earlier and not os.path.lexists(path):
        moved += earlier.checksums[:1]
    try:
        note(Place(path, kind, checksums, details or {}, moved))
    except HnbError:
        if must:
            raise
    try:
        yield
    except HnbError:
        with suppress(HnbError):
            if earlier:
                note(earlier)
            else:
                drop(path)
        raise


def last_forgetting() -> str:
    """A value that changes whenever any window forgets everyone."""
    try:
        return (_folder() / "forgotten").read_text("ascii", "replace")
    except OSError:
        return ""


def announce_forgetting() -> str:
    """Tell the other windows. Returns what ``last_forgetting`` now gives."""
    token = secrets.token_hex(8)
    _store(_folder() / "forgotten", token)
    return token


def _folder() -> Path:
    return user_folder() / "places"


def _entry(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.absolute()))).hexdigest()[:32]
    return _folder() / f"{name}.json"


def _store(path: Path, text: str) -> None:
    with file_errors(_folder(), "write"):
        _folder().mkdir(parents=True, exist_ok=True)
    with saving.draft_beside(path) as draft:
        draft.write_text(text, "ascii")
        saving.move_in(draft, path)


def _read(entry: Path) -> Place | None:
    try:
        return _parsed(json.loads(entry.read_bytes()))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _parsed(entry: dict[str, Any]) -> Place:
    # A kind that a later release added is still named, and offered for erasing.
    kind = KINDS.get(entry["kind"], EXPORT)
    return Place(
        path=Path(entry["path"]),
        kind=kind,
        checksums=tuple(entry["checksums"]),
        details=dict(entry["details"]),
        moved=tuple(entry.get("moved", ())),
    )
