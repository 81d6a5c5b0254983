"""Options and value types that several subcommands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from hnbapp.errors import InputError


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
        return int(text)

    return parse


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json",
        action="store_true",
        help="print the results for a program to read: one JSON object on each line",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=whole_number(0),
        default=0,
        metavar="S",
        help="the seed of the random choices (default: 0)",
    )


def add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write an HTML report")


def protect_inputs(args: argparse.Namespace) -> None:
    """Refuse a ``--report`` or ``--output`` that would replace an input, a recording or a class file."""
    given = dict(vars(args))
    outputs = {flag: Path(path) for flag in ("report", "output") if (path := given.pop(flag, None))}
    values = [each for value in given.values() for each in (value if isinstance(value, list) else [value])]
    inputs = [value for value in values if isinstance(value, str | Path)]
    for flag, path in outputs.items():
        if what := _precious(path, inputs):
            raise InputError(f"--{flag} would overwrite {path}, which is {what}. Give it another name.")


def _precious(path: Path, inputs: list[str | Path]) -> str:
    # Imported here, so that commands which write nothing start sooner.
    from hnbapp.audio.files import SUFFIXES
    from hnbapp.speech.classes.class_store import is_class_file

    # Unlike Path's, these tests take any text, such as a column's name.
    if not os.path.isfile(path):  # noqa: PTH113
        return ""
    if any(os.path.isfile(each) and path.samefile(each) for each in inputs):  # noqa: PTH113
        return "an input of this command"
    return "a class file" if is_class_file(path) else "a recording" * (path.suffix.lower() in SUFFIXES)
