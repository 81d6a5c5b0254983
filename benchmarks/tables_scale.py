"""Time and memory of ``hnbapp evaluate`` as a table grows, and refusals past the limits. Linux only.

python -m benchmarks.tables_scale
"""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.child import GIGABYTE, run_hnbapp
from benchmarks.last_release import last_release
from benchmarks.measure import longest_silence, show
from hnbapp import limits
from hnbapp.progress import Progress
from hnbapp.tables.preparing.dataset import prepare
from hnbapp.tables.preparing.roles import guess_roles
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.validation.evaluation import Options, evaluate

_BLOCK_ROWS = 10_000


def write_table(path: Path, rows: int, classes: int = 26) -> None:
    """20 measurements of nine digits each, nearly all different, and a label."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(classes, 20)) / 2
    with path.open("w") as file:
        file.write(",".join(f"x{n}" for n in range(20)) + ",class\n")
        for _ in range(rows // _BLOCK_ROWS):
            labels = rng.integers(classes, size=_BLOCK_ROWS)
            block = np.column_stack([centres[labels] + rng.normal(size=(_BLOCK_ROWS, 20)), labels])
            np.savetxt(file, block, fmt="%.8f," * 20 + "c%d")


def read_and_evaluate(path: Path, progress: Progress) -> None:
    table = read_table(path, progress=progress)
    evaluate(prepare(table, guess_roles(table, {})[0]), Options(rules=("hnb",)), progress)


def oversized(folder: Path) -> Iterator[tuple[str, Path]]:
    path = folder / "large.csv"
    path.write_text("x,class\n" + "1,a\n2,b\n" * limits.MAX_TABLE_ROWS)
    yield "rows", path
    path.write_text(("1," * 50_000 + "a\n") * 500)
    yield "columns", path
    path.write_text("1," * 50_000_000)
    yield "characters in a line", path
    path.write_text(("1," * 99 + "a\n") * (limits.MAX_TABLE_CELLS // 90))
    yield "cells", path
    path.write_text("x,class\n" + "".join(f"{n},c{n % 5000}\n" for n in range(50_000)))
    yield "classes", path
    os.truncate(path, 4 * limits.MAX_TABLE_BYTES)
    yield "bytes", path
    path = folder / "large.xlsx"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book,
        book.open("xl/sharedStrings.xml", "w") as entry,
    ):
        for _ in range(2 * limits.MAX_XLSX_UNPACKED_BYTES // 1_000_000):
            entry.write(b" " * 1_000_000)
    yield "unpacked bytes of a workbook", path


def main(folder: Path) -> None:
    paths = {rows: folder / f"{rows}.csv" for rows in (10_000, 100_000, 1_000_000)}
    for rows, path in paths.items():
        write_table(path, rows)
    # The short runs come on both sides of the long one, so that a change in the machine's load meets all.
    short = [10_000, 100_000] * 3
    outcomes = [(rows, run_hnbapp("evaluate", paths[rows])) for rows in [*short, 1_000_000, *short]]
    seconds = {rows: fmean(outcome.seconds for n, outcome in outcomes if n == rows) for rows in paths}
    megabytes = {rows: outcome.megabytes for rows, outcome in outcomes}
    for rows in paths:
        show(f"{rows:,} rows, 20 features, 26 classes, six rules: time", seconds[rows], "s")
        show(f"{rows:,} rows: peak memory", megabytes[rows], "MB", most=2000)
    for fewer, more in pairwise(paths):
        show(f"{fewer:,} to {more:,} rows: time", seconds[more] / seconds[fewer], "×", most=12)
        show(f"{fewer:,} to {more:,} rows: memory", megabytes[more] / megabytes[fewer], "×", most=12)
    with last_release() as old:
        before = run_hnbapp("evaluate", paths[1_000_000], checkout=old)
    again = run_hnbapp("evaluate", paths[1_000_000])
    ratio = fmean([seconds[1_000_000], again.seconds]) / before.seconds
    show("1,000,000 rows, against the last release: time", ratio, "×", most=1)
    show("1,000,000 rows, against the last release: memory", again.megabytes / before.megabytes, "×", most=1)
    for what, large in oversized(folder):
        outcome = run_hnbapp("evaluate", large, cap=GIGABYTE, status=2)
        show(f"Too many {what}: refused within 1 GB", outcome.seconds, "s", most=2)
    wait = longest_silence(lambda progress: read_and_evaluate(paths[1_000_000], progress))
    show("1,000,000 rows: longest wait for Cancel", wait, "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
