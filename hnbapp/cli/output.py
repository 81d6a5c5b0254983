"""Results go to standard output; progress and warnings go to standard error."""

import json
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from hnbapp.progress import Progress, silent
from hnbapp.report.content import Sheet


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def print_sheet(sheet: Sheet) -> None:
    lines = [list(sheet.columns), *([sheet.text(cell) for cell in row] for row in sheet.rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(sheet.title)
    for line in lines:
        padding = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        right_aligned = (spaces + cell for spaces, cell in zip(padding[1:], line[1:], strict=True))
        print("  ".join([line[0] + padding[0], *right_aligned]).rstrip())
    print(f"{sheet.note}\n" if sheet.note else "")


def _width(text: str) -> int:
    """In a terminal, a Chinese character takes two columns and a separate accent takes none."""
    shown = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in shown)


def warn(message: str) -> None:
    print(f"hnbapp: {message}", file=sys.stderr)


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """A percentage that rewrites itself on a terminal, and is silent elsewhere."""
    if not sys.stderr.isatty():
        yield silent
        return
    try:
        yield lambda share: print(f"\r{label} {share:4.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print("\r" + " " * (len(label) + 5) + "\r", end="", file=sys.stderr)
