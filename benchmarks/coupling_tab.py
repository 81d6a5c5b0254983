"""How long the Pairwise tab takes to redraw after an edit. It needs a display, or Xvfb.

python -m benchmarks.coupling_tab
"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.measure import show
from hnbapp.coupling.examples import EXAMPLES
from hnbapp.ui import theme
from hnbapp.ui.page import Context
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.pairwise.state.plane import first_spot
from hnbapp.ui.pairwise.state.working import PARTS
from hnbapp.ui.settings import Settings

_FRAME_MS = 33


def redraw_ms(edit: Callable[[float], None]) -> list[float]:
    """Processor time from each of 100 edits until everything has been painted."""
    times = []
    for value in np.linspace(0.05, 0.95, 100).tolist():
        start = time.process_time()
        edit(value)
        for _ in range(3):  # layout, and then the paint that it asks for
            QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return times


def main() -> None:
    app = QApplication([])
    theme.apply(theme.LIGHT)
    page = PairwisePage(Context(Settings()))
    page.resize(1280, 660)
    page.show()
    state, matrix = page.state, page.state.matrix

    def measure(name: str, edit: Callable[[float], None], target: float | None) -> None:
        median, worst = np.percentile(redraw_ms(edit), [50, 95])
        show(f"{name}: median", median, "ms", most=target)
        show(f"{name}: 95th percentile", worst, "ms", most=target)

    for classes in (3, 10, 30):
        matrix.load(EXAMPLES["random"].problem(classes=classes))
        target = _FRAME_MS if classes == 10 else None
        state.show("compare")
        measure(f"{classes} classes, Before and after, a cell", partial(matrix.set_cell, 0, 1), target)
        measure(f"{classes} classes, Before and after, a prior", partial(matrix.set_prior, 0), target)
        state.show("working")
        for part, title in PARTS.items():
            state.working.show(part)
            measure(f"{classes} classes, {title}, a prior", partial(matrix.set_prior, 0), target)
    plane = state.plane
    plane.start_from(first_spot())
    state.show("plane")
    low, high = plane.spot.plane.low, plane.spot.plane.high
    measure("Vowel plane, a prior", partial(plane.matrix.set_prior, 2), None)
    measure("Vowel plane, the point", lambda share: plane.move_to(low + share * (high - low)), _FRAME_MS)
    page.shut_down()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HNBAPP_HOME"] = home
        main()
