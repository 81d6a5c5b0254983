"""The one way to write a user's file: check the target, write beside it, and move it in when it is whole."""

import os
import re
import secrets
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from hnbapp.errors import InputError, MachineError, file_errors


@dataclass(frozen=True)
class FileKind:
    description: str
    suffix: str
    beginning: bytes
    """A regular expression for the first bytes of such a file, as the app writes it."""


CLASS = FileKind("a class file", ".hnb", rb"SQLite format 3\x00.{52}HNBc")
HTML = FileKind("an HTML page", ".html", rb"(?i)\s*<(!doctype )?html")
CSV = FileKind("a CSV table", ".csv", rb"\xef\xbb\xbf[^\n]*,")
PNG = FileKind("a PNG picture", ".png", rb"\x89PNG")
SVG = FileKind("an SVG picture", ".svg", rb"(<\?xml[^>]*>\s*)?<svg")
PDF = FileKind("a PDF document", ".pdf", rb"%PDF-")
WAV = FileKind("a WAV recording", ".wav", rb"RIFF.{4}WAVE")
TOML = FileKind("a lecture", ".toml", rb"format = \d")
_KINDS = (CLASS, HTML, CSV, PNG, SVG, PDF, WAV, TOML)

FilesInUse = Callable[[], Iterable[Path]]
_protected: list[FilesInUse] = []
_WORK_FOLDER = ".hnbapp-{}.part"
_ABANDONED_AFTER_SECONDS = 600


@contextmanager
def protecting(files_in_use: FilesInUse) -> Iterator[None]:
    """Meanwhile, no file that ``files_in_use()`` lists can be written over, from any thread."""
    _protected.append(files_in_use)
    try:
        yield
    finally:
        _protected.remove(files_in_use)


def write_file(path: Path, content: bytes, kind: FileKind) -> None:
    """If this fails, whatever was at ``path`` is as it was."""
    with file_errors(path, "write"):
        if _is_pipe_or_device(path):
            path.write_bytes(content)
            return
    with replacing(path, kind) as draft:
        draft.write_bytes(content)


def move_in(draft: Path, path: Path) -> None:
    """Give a finished draft its place, in one step, and the permissions of the file that was there."""
    with draft.open("r+b") as file:
        # Otherwise a power cut could leave the new name on an empty file.
        os.fsync(file.fileno())
    # A memory stick has no permissions to set.
    with suppress(OSError):
        shutil.copymode(path, draft)
    try:
        draft.replace(path)
    except PermissionError as error:
        raise MachineError(
            f"{path.name} cannot be replaced. Close it in other programs, or choose another name."
        ) from error


@contextmanager
def replacing(path: Path, kind: FileKind, finish: Callable[[Path, Path], None] = move_in) -> Iterator[Path]:
    """A path at which to build a file. If the block ends well, ``finish`` moves the file to ``path``."""
    check_target(path, kind)
    with draft_beside(path) as draft:
        yield draft
        finish(draft, followed(path))


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A path with the same name, in a hidden folder on the same disk. The folder is then deleted."""
    with file_errors(path, "write"):
        _delete_abandoned_drafts(path)
        target = followed(path)
        folder = target.parent / _WORK_FOLDER.format(secrets.token_hex(4))
        folder.mkdir()
        try:
            yield folder / target.name
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def unfinished_drafts(path: Path) -> list[Path]:
    """The drafts of ``path`` that lie beside it. One outlives its writer only if that program is killed."""
    target = followed(path)
    drafts = (folder / target.name for folder in target.parent.glob(_WORK_FOLDER.format("*")))
    return [draft for draft in drafts if draft.is_file()]


def check_target(path: Path, kind: FileKind) -> None:
    """Refuse a target that must not, or cannot, be replaced. Long work calls this before it starts."""
    with file_errors(path, "write"):
        if not path.exists():
            followed(path).parent.stat()
            return
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file.")
        if _is_pipe_or_device(path):
            if kind is CLASS:
                raise InputError(f"{path} is a pipe or a device. Give the name of a file.")
            return
        if any(is_same_file(path, used) for files_in_use in list(_protected) for used in files_in_use()):
            raise InputError(f"That would overwrite {path.name}, which is in use here. Choose another name.")
        found = kind_of(path)
        if found is not kind and path.stat().st_size:
            what = found.description if found else f"not {kind.description}"
            raise InputError(f"That would overwrite {path.name}, which is {what}. Choose another name.")
        if not os.access(path, os.W_OK):
            raise MachineError(f"{path.name} is read-only. Choose another name.")


def kind_of(path: Path) -> FileKind | None:
    """By the file's first bytes or, where those do not tell, by its suffix."""
    with file_errors(path, "read"), path.open("rb") as file:
        beginning = file.read(1024)
    by_content = [kind for kind in _KINDS if re.match(kind.beginning, beginning, re.DOTALL)]
    by_suffix = [kind for kind in _KINDS if kind.suffix == path.suffix.lower()]
    return next(iter(by_content + by_suffix), None)


def is_same_file(one: Path, other: Path) -> bool:
    """Through links and other spellings of the name. False if either does not exist."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def followed(path: Path) -> Path:
    """The file that a symbolic link leads to. That file is replaced, and the link stays."""
    return Path(os.path.realpath(path))


def _is_pipe_or_device(path: Path) -> bool:
    """Such as /dev/stdout, which holds nothing to lose and cannot be replaced."""
    if not path.exists():
        return False
    mode = path.stat().st_mode
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)


def _delete_abandoned_drafts(path: Path) -> None:
    with suppress(OSError):
        for draft in unfinished_drafts(path):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(draft.parent)
