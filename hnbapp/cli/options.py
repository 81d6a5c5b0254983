"""Options and value types that several subcommands share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hnbapp import saving

_OUTPUT_KINDS = {"report": saving.HTML, "output": saving.CSV, "notes": saving.HTML}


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


@contextmanager
def protected_inputs(args: argparse.Namespace) -> Iterator[None]:
    """No file that a command was given can be written over. A bad output is refused before any work."""
    given = [value for name, value in vars(args).items() if name not in _OUTPUT_KINDS]
    values = [each for value in given for each in (value if isinstance(value, list) else [value])]
    inputs = [Path(value) for value in values if isinstance(value, str | Path)]
    with saving.protecting(lambda: inputs):
        for name, kind in _OUTPUT_KINDS.items():
            if path := vars(args).get(name):
                saving.check_target(Path(path), kind)
        yield
