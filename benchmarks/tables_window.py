"""The longest that any step blocks the Datasets tab, on a wide table and on a long one.

    python -m benchmarks.tables_window [ROWS]

A pause is counted in the whole process's processor time, so that other programs do not lengthen it.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from benchmarks.driving import drive, settle
from benchmarks.measure import show
from benchmarks.tables_scale import write_table
from hnbapp.tables.preparing.roles import Role
from hnbapp.ui.datasets.page import DatasetsPage
from hnbapp.ui.datasets.state.accuracy import PICTURES
from hnbapp.ui.window import Window


def write_wide_table(path: Path) -> None:
    rng = np.random.default_rng(0)
    header = ",".join([*(f"gene {n}" for n in range(998)), "class"])
    rows = np.column_stack([rng.normal(size=(300, 998)), rng.integers(3, size=300)])
    np.savetxt(path, rows, "%.4f," * 998 + "c%d", header=header, comments="")


def steps(page: DatasetsPage, path: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    state = page.state
    yield "open", partial(page.open_path, path)
    yield "change a role", partial(state.source.set_role, 1, Role.IGNORED)
    yield "run", state.run
    for picture in reversed(PICTURES):
        yield f"show {picture}", partial(state.accuracy.show_picture, picture)
    yield "draw a set", state.draw
    yield "classify each row", partial(state.open_query, path)
    yield "show the priors", partial(state.query.show_picture, "priors")


def main(paths: list[Path], window: Window) -> None:
    page, ticks = window.show_page("Datasets"), list[float]()
    assert isinstance(page, DatasetsPage)
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.process_time()))
    timer.start()
    settle(window)
    for path in paths:
        for name, step in steps(page, path):
            ticks[:] = [time.process_time()]
            step()
            settle(window)
            assert not page.state.problem, page.state.problem
            show(f"{path.stem}: {name}", 1000 * float(np.diff(ticks).max()), "ms", most=200)
    timer.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
        wide, long = Path(scratch, "999 columns.csv"), Path(scratch, f"{count:,} rows.csv")
        write_wide_table(wide)
        write_table(long, count, classes=10)
        drive(partial(main, [wide, long]))
