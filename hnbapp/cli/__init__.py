"""The command line. Each subcommand is a module with ``add_arguments(parser)`` and ``run(args)``."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module
from typing import NoReturn

from hnbapp import __version__
from hnbapp.cli.options import protected_inputs
from hnbapp.errors import OUT_OF_MEMORY, HnbError, InputError

COMMANDS = {
    "enroll": "add speakers to a class file, from audio files or the microphone",
    "identify": "say who is speaking in audio files or at the microphone",
    "merge": "gather many class files into one",
    "study": "measure how accurately each method names the speakers of a folder or a class file",
    "couple": "combine probabilities for pairs of classes into one probability for each class",
    "evaluate": "measure how accurately the rows of a table are classified, alone and in sets",
    "classify": "learn from one table, and classify the rows of another",
    "slides": "draw each scene of a lecture, and write its handout",
    "doctor": "check the installation and the microphone",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _dispatch(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)
    except HnbError as error:
        print("hnbapp:", *str(error).splitlines(), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        print("hnbapp:", OUT_OF_MEMORY, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Keep Python's last flush from complaining again.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A closed pipe means that the reader (head, say) has had enough. Windows calls that EINVAL.
        if not isinstance(error, BrokenPipeError) and (sys.platform, error.errno) != ("win32", errno.EINVAL):
            what = f"use {error.filename}" if error.filename else "write the output"
            print(f"hnbapp: Cannot {what}: {error.strerror or error}.", file=sys.stderr)
            return 1
    return 0


def _dispatch(words: list[str]) -> None:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = _Parser(prog=f"hnbapp {name}", description=COMMANDS[name], allow_abbrev=False)
    else:
        name = "window"
        parser = _Parser(
            prog="hnbapp",
            description="Watch Bayesian evidence add up. With no command, the window opens.",
            epilog="commands:\n" + "\n".join(f"  {key:<10}{text}" for key, text in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.add_argument("--version", action="version", version=f"hnbapp {__version__}")
    command = import_module(f"hnbapp.cli.{name}")
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(words)
    # The window knows for itself which of its files are still open.
    with nullcontext() if name == "window" else protected_inputs(args):
        command.run(args)
