"""The app's one exception family. Each message is a plain sentence with the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OUT_OF_MEMORY = "There is not enough free memory for this. Close other programs, or use less data."


class HnbError(Exception):
    """A problem that the user can read about and act on."""


class InputError(HnbError, ValueError):
    """A file, value or option is wrong, or past a limit."""


class DamagedClassError(InputError):
    """A class file is damaged. Some of its recordings may still be whole."""


class MachineError(HnbError):
    """A device, the disk or the system failed."""


class Cancelled(HnbError):
    """The user stopped the work."""


@contextmanager
def file_errors(path: Path | str, verb: str) -> Iterator[None]:
    """Turn the system's refusal to ``verb`` (read, write) a file into one of the app's errors."""
    try:
        yield
    except OSError as error:
        wrong_path = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
        kind = InputError if wrong_path else MachineError
        remedy = "Check the name." if wrong_path else "Check the folder's permissions and free space."
        raise kind(f"Cannot {verb} {path}: {error.strerror or error}. {remedy}") from error
