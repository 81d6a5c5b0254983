"""How long the Pairwise tab takes to redraw after an edit. It needs a display, or Xvfb.

python -m benchmarks.coupling_tab
"""

import os
import tempfile
import time
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.measure import show
from hnbapp.coupling.examples import EXAMPLES
from hnbapp.ui import theme
from hnbapp.ui.page import Context
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.settings import Settings


def redraw_ms(edit: Callable[[float], None]) -> list[float]:
    """Processor time from each of 100 edits until everything has been painted."""
    times = []
    for value in np.linspace(0.05, 0.95, 100).tolist():
        start = time.process_time()
        edit(value)
        for _ in range(3):  # layout, the plots' scenes, then the paint that they ask for
            QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return times


def main() -> None:
    app = QApplication([])
    theme.apply(theme.LIGHT)
    page = PairwisePage(Context(Settings()))
    page.resize(1280, 660)
    page.show()
    model = page.state.matrix
    edits: dict[str, Callable[[float], None]] = {
        "a cell": lambda value: model.set_cell(0, 1, value),
        "a prior": lambda value: model.set_prior(0, value),
    }
    for classes in (3, 10, 30):
        model.load(EXAMPLES["random"].problem(classes=classes))
        for what, edit in edits.items():
            median, worst = np.percentile(redraw_ms(edit), [50, 95])
            target = 30 if classes == 10 else None
            show(f"{classes} classes, {what}: median", median, "ms", most=target)
            show(f"{classes} classes, {what}: 95th percentile", worst, "ms", most=target)
    page.shut_down()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HNBAPP_HOME"] = home
        main()
