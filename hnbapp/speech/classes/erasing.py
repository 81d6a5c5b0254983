"""Looking at each place where the app has put voices, and erasing what is there."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hnbapp import saving
from hnbapp.errors import HnbError, InputError, file_errors
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.class_store import journal_of
from hnbapp.speech.classes.places import Place
from hnbapp.speech.classes.rescue import DamagedClass

_CLASSES = (places.CLASS, places.OPENED_CLASS)
_CHANGED = "It has changed since the app wrote it"
# A renamed file is looked for in its folder, by its checksum. No file that has one is larger than this.
_LARGEST_BYTES = 16_000_000
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Holder:
    """A file that holds, or may hold, voices or names."""

    path: Path
    description: str
    erased_by_default: bool
    is_class: bool = False
    """A class is left empty, and any other file is deleted."""
    names: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Survey:
    holders: list[Holder]
    missing: list[Path]
    """Moved or deleted since the app wrote them."""
    unreachable: list[Path]
    """Their folder is not there, as when a memory stick is unplugged."""
    recorded_as: dict[Path, Path]
    """For each holder's path, that of its place. They differ for a renamed file or an unfinished copy."""


def survey(known: Iterable[Place], progress: Progress = silent) -> Survey:
    """A file that is listed under several paths is reported once, as the first of them."""
    holders: dict[Path, Holder] = {}
    missing = []
    unreachable = []
    recorded_as = {}
    for place, _ in steps(list(known), progress):
        try:
            if not place.path.parent.is_dir():
                unreachable.append(place.path)
                continue
            is_there = place.path.is_file()
            found = list(_at(place)) if is_there else []
            # Each file that has left this path, by the checksums that it may have.
            gone: list[tuple[str, ...]] = [(checksum,) for checksum in place.moved]
            if not is_there:
                gone.append(place.checksums)
            renamed = [list(_renamed(place, checksums)) for checksums in gone]
            found += [holder for copies in renamed for holder in copies]
            if not all(renamed):
                missing.append(place.path)
            for holder in [*found, *_left_by_a_crash(place.path)]:
                holders.setdefault(saving.followed(holder.path), holder)
                recorded_as[holder.path] = place.path
        except OSError:
            unreachable.append(place.path)
    return Survey(list(holders.values()), missing, unreachable, recorded_as)


def erase(holder: Holder) -> None:
    """Overwrite what the file holds. Raises an ``HnbError`` with the reason if that cannot be done."""
    if not holder.is_class:
        _overwrite_and_delete(holder.path)
        return
    try:
        ClassFile.open(holder.path).forget_everyone()
    except InputError:
        # In a damaged file, SQLite cannot reach every page that holds sound.
        for path in (journal_of(holder.path), holder.path):
            _overwrite_and_delete(path)
        with suppress(HnbError):
            ClassFile.open_or_create(saving.followed(holder.path))


def _at(place: Place) -> Iterator[Holder]:
    path = place.path
    kind = place.kind
    if kind in _CLASSES:
        yield from _class_at(place)
    elif place.checksums and _checksum(path) not in place.checksums:
        yield Holder(path, f"{kind.description}. {_CHANGED}", erased_by_default=False)
    else:
        yield Holder(path, kind.description, kind.erased_by_default)


def _class_at(place: Place) -> Iterator[Holder]:
    """Nothing, if the class is certainly empty."""
    path = place.path
    kind = place.kind
    names: list[str] = []
    try:
        names = [speaker.name for speaker in ClassFile(path).speakers()]
        if not names:
            # Opening checks every page, and clears away the journal that a crash may have left.
            ClassFile.open(path)
            return
        state = "1 speaker" if len(names) == 1 else f"{len(names)} speakers"
    except InputError:
        if not _may_be_a_class(path):
            yield Holder(path, f"It was a class. {_CHANGED}", erased_by_default=False)
            return
        state = "damaged"
        with suppress(HnbError):
            names = [speaker.name for speaker in DamagedClass(path).speakers()]
    except HnbError:
        state = "cannot be read just now"
    yield Holder(
        path, f"{kind.description} ({state})", kind.erased_by_default, is_class=True, names=frozenset(names)
    )


def _may_be_a_class(path: Path) -> bool:
    try:
        return saving.kind_of(path) is saving.CLASS
    except HnbError:
        return True


def _renamed(place: Place, checksums: tuple[str, ...]) -> Iterator[Holder]:
    if not checksums:
        return
    for path in sorted(place.path.parent.iterdir()):
        is_alike = path.suffix.lower() == place.path.suffix.lower() and path.is_file()
        if is_alike and path.stat().st_size <= _LARGEST_BYTES and _checksum(path) in checksums:
            description = f"{place.kind.description}. It was saved as {place.path.name}"
            yield Holder(path, description, place.kind.erased_by_default)


def _left_by_a_crash(path: Path) -> Iterator[Holder]:
    drafts = saving.unfinished_drafts(path)
    # The journal of a class that is still there belongs to SQLite.
    journals = [journal_of(each) for each in (drafts if path.exists() else [path, *drafts])]
    for each in [*drafts, *filter(Path.is_file, journals)]:
        yield Holder(each, f"An unfinished copy of {path.name}", erased_by_default=True)


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _overwrite_and_delete(path: Path) -> None:
    target = saving.followed(path)
    with file_errors(path, "erase"):
        if not target.exists():
            return
        with target.open("r+b") as file:
            size = target.stat().st_size
            for start in range(0, size, _BLOCK_BYTES):
                file.write(bytes(min(_BLOCK_BYTES, size - start)))
            file.flush()
            os.fsync(file.fileno())
        target.unlink()
