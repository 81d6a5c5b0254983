"""The SQLite side of a class file: its schema, and safe ways to create, check and open it."""

import os
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hnbapp.errors import HnbError, InputError, MachineError, file_errors

APPLICATION_ID = int.from_bytes(b"HNBc")
FORMAT_VERSION = 1

_WAIT_SECONDS = 3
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
"""


def damaged(path: Path) -> InputError:
    return InputError(f"{path.name} is damaged, and was left as it is. Use another copy of it.")


def check_header(path: Path) -> None:
    """Refuse a foreign or newer file before SQLite, which may write to what it opens, sees it."""
    with file_errors(path, "read"), path.open("rb") as file:
        header = file.read(100).ljust(100, b"\0")
    version, _, application = struct.unpack_from(">iii", header, 60)
    if not header.startswith(b"SQLite format 3\0") or application != APPLICATION_ID:
        raise InputError(
            f"{path.name} is not an hnbapp class file, and was left as it is. Choose a .hnb file."
        )
    if version > FORMAT_VERSION:
        raise InputError(f"{path.name} was made by a newer hnbapp, and was left as it is. Update hnbapp.")
    if version < 1:
        raise damaged(path)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection for one piece of work. None is held between, so windows can share a file."""
    with _translated(path), closing(_connect(path, "rw")) as database:
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield database
        database.execute("COMMIT")


def write_whole(path: Path, source: Path | None = None) -> None:
    """Put an empty class, or a copy of ``source``, at ``path``: all of it or none."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    with file_errors(path, "write"):
        partial.write_bytes(b"")
        try:
            with _translated(path), closing(_connect(partial, "rw")) as database:
                if source is None:
                    database.executescript(_SCHEMA)
                else:
                    with closing(_connect(source, "ro")) as original:
                        original.backup(database)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # A URI with an empty host also suits a Windows network path.
    address = "file:///" + path.absolute().as_uri().removeprefix("file:").removeprefix("///")
    database = sqlite3.connect(
        f"{address}?mode={mode}", uri=True, timeout=_WAIT_SECONDS, isolation_level=None
    )
    database.execute("PRAGMA secure_delete = ON")
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def _translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
        raise _explained(path, getattr(error, "sqlite_errorcode", 0) & 0xFF) from error


def _explained(path: Path, code: int) -> HnbError:
    causes = {
        sqlite3.SQLITE_BUSY: "is in use by another window or program. Try again in a moment",
        sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. Free some space, or save the class elsewhere",
        sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Save the class elsewhere",
        sqlite3.SQLITE_CANTOPEN: "has moved, or its folder is read-only. Reopen it, or save it elsewhere",
        sqlite3.SQLITE_IOERR: "met a disk error; the disk may be full or unplugged. Save the class elsewhere",
    }
    return (
        MachineError(f"{path.name} {causes[code]}. Nothing in it was lost.")
        if code in causes
        else damaged(path)
    )
