"""The SQLite side of a class file: its schema, and safe ways to create, check and open it."""

import os
import re
import sqlite3
import struct
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path, PurePath
from typing import BinaryIO
from urllib.parse import quote

from hnbapp import saving
from hnbapp.errors import DamagedClassError, HnbError, InputError, MachineError, file_errors

APPLICATION_ID = int.from_bytes(b"HNBc")
FORMAT_VERSION = 1

_WAIT_SECONDS = 3
# The pages that list the speakers and recordings begin within these bytes.
_BEGINNING_BYTES = 8 * 4096
# SQLite's count of the recordings, which shows a class whose first bytes are spoilt.
_RECORDING_COUNTER = re.compile(rb"\x03\x21[\x01-\x09]recordings")
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE speakers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    colour INTEGER NOT NULL
);
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    speaker INTEGER NOT NULL REFERENCES speakers,
    label TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    pcm BLOB NOT NULL
);
CREATE INDEX recordings_by_speaker ON recordings (speaker, sha256);
"""
# On POSIX, closing any handle on a file drops the locks that this process's other threads hold on it.
_writing = threading.RLock()


def damaged(path: Path) -> DamagedClassError:
    return DamagedClassError(
        f"{path.name} is damaged, and was left as it is. Use another copy, or merge it into a new class "
        "to rescue its undamaged recordings."
    )


def is_class_file(path: Path) -> bool:
    """Whether the file is named or marked as a class, even if it is damaged."""
    if path.suffix.lower() == saving.CLASS.suffix:
        return True
    try:
        with _writing:
            return path.is_file() and saving.kind_of(path) is saving.CLASS
    except (HnbError, OSError):
        return False


@contextmanager
def raw_file(path: Path) -> Iterator[BinaryIO]:
    """The file's bytes, without SQLite."""
    with _writing, file_errors(path, "read"), path.open("rb") as file:
        yield file


def check_header(path: Path) -> None:
    """Refuse a foreign or newer file before SQLite, which may write to what it opens, sees it."""
    with raw_file(path) as file:
        beginning = file.read(_BEGINNING_BYTES).ljust(100, b"\0")
    version, _, application = struct.unpack_from(">iii", beginning, 60)
    is_sqlite = beginning.startswith(b"SQLite format 3\0")
    if not is_sqlite and _RECORDING_COUNTER.search(beginning):
        raise damaged(path)
    if is_sqlite and _differ_in_one_bit(application, APPLICATION_ID):
        raise damaged(path)
    if not is_sqlite or application != APPLICATION_ID:
        raise InputError(
            f"{path.name} is not an hnbapp class file, and was left as it is. Choose a .hnb file."
        )
    if version < 1 or (_differ_in_one_bit(version, FORMAT_VERSION) and _has_this_schema(beginning)):
        raise damaged(path)
    if version > FORMAT_VERSION:
        raise InputError(f"{path.name} was made by a newer hnbapp, and was left as it is. Update hnbapp.")


def _differ_in_one_bit(one: int, other: int) -> bool:
    return (one ^ other).bit_count() == 1


def _has_this_schema(beginning: bytes) -> bool:
    """A later format would have other tables or columns. If they are ours, the version is damaged."""
    statements = re.findall(rb"CREATE [^;]+", _SCHEMA.encode())
    first_page = beginning[:4096]
    # SQLite adds one table of its own.
    has_no_other = first_page.count(b"CREATE ") == len(statements) + 1
    return has_no_other and all(statement in first_page for statement in statements)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection for one piece of work. None is held between, so windows can share a file."""
    with _writing if write else nullcontext(), _sqlite_errors(path), _connect(path) as database:
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield database
        database.execute("COMMIT")


def check_schema(database: sqlite3.Connection, path: Path) -> None:
    """A view or a trigger would run somebody else's SQL."""
    if {kind for (kind,) in database.execute("SELECT type FROM sqlite_master")} - {"table", "index"}:
        raise damaged(path)


def check_pages(database: sqlite3.Connection, path: Path) -> None:
    """This also compares the tables with their indexes, which shows a recording under the wrong name."""
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise damaged(path)


def rehearse_write(path: Path) -> None:
    """Fail as a write would, on a read-only file or folder or a full disk, but change nothing."""
    with transaction(path, write=True) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("ROLLBACK")
        database.execute("BEGIN")


def clear_journal(path: Path) -> None:
    """SQLite leaves the journal of a write that was killed before it reached the file. It may hold voice."""
    if journal_of(path).exists():
        # While this lock is held, the journal is no other writer's.
        with suppress(MachineError, OSError), transaction(path, write=True):
            journal_of(path).unlink(missing_ok=True)


def create_if_absent(path: Path) -> None:
    """An empty class appears whole. If two programs do this at once, neither replaces the other's."""
    with saving.draft_beside(path) as draft:
        _make_empty(draft)
        if not path.exists():
            # SQLite would apply a deleted class's journal to the new file of that name.
            journal_of(path).unlink(missing_ok=True)
        try:
            path.hardlink_to(draft)
        except OSError:
            # It is there already, or this is a memory stick, which has no links.
            if not path.exists():
                saving.move_in(draft, saving.followed(path))


@contextmanager
def new_class(path: Path) -> Iterator[Path]:
    """An empty class to fill. It takes the place of whatever is at ``path`` only if the block ends well."""
    with ExitStack() as stack:
        with _writing:
            draft = stack.enter_context(saving.replacing(path, saving.CLASS, _move_class_in))
        _make_empty(draft)
        yield draft


def copy_class(source: Path, path: Path) -> None:
    with new_class(path) as draft, transaction(source) as original:
        check_pages(original, source)
        with _sqlite_errors(path), _connect(draft) as copy:
            original.backup(copy)


def _make_empty(draft: Path) -> None:
    draft.touch()
    with _sqlite_errors(draft), _connect(draft) as database:
        database.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA}")


def _move_class_in(draft: Path, path: Path) -> None:
    """Wait for any writer of the earlier class, whose journal SQLite would apply to the new one."""
    with _writing, ExitStack() as lock:
        # What is damaged, or is no class, has no writer.
        with suppress(InputError):
            check_header(path)
            lock.enter_context(transaction(path, write=True))
        if os.name == "nt":
            # Windows cannot replace an open file, so there it keeps other writers out by itself.
            lock.close()
        journal_of(path).unlink(missing_ok=True)
        saving.move_in(draft, path)


def journal_of(path: Path) -> Path:
    """Where SQLite keeps the pages that it is changing, until the write is complete."""
    return Path(f"{saving.followed(path)}-journal")


def sqlite_address(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a Windows network path needs four slashes: file:////server/share."""
    return "file:///" + quote(os.fsencode(path.as_posix()).removeprefix(b"/"), safe="/:")


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    address = sqlite_address(path.absolute())
    with closing(
        sqlite3.connect(f"{address}?mode=rw", uri=True, timeout=_WAIT_SECONDS, isolation_level=None)
    ) as database:
        for setting in ("secure_delete = ON", "temp_store = MEMORY", "trusted_schema = OFF"):
            database.execute(f"PRAGMA {setting}")
        yield database


@contextmanager
def _sqlite_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise _explained(path, getattr(error, "sqlite_errorcode", 0) & 0xFF) from error
    except MemoryError as error:
        raise _explained(path, sqlite3.SQLITE_NOMEM) from error


def _explained(path: Path, code: int) -> HnbError:
    causes = {
        sqlite3.SQLITE_BUSY: "is in use by another window or program. Try again in a moment",
        sqlite3.SQLITE_NOMEM: "needs more memory than is free. Close other programs and try again",
        sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. Free some space, or save the class elsewhere",
        sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Save the class elsewhere",
        sqlite3.SQLITE_CANTOPEN: "has moved, or its folder is read-only. Reopen it, or save it elsewhere",
        sqlite3.SQLITE_IOERR: "is on a disk that is full, faulty or unplugged. Save the class elsewhere",
    }
    if code in causes:
        return MachineError(f"{path.name} {causes[code]}. Nothing in it was lost.")
    return damaged(path)
