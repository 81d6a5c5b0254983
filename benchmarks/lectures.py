"""How soon the next scene appears, and what a handout costs.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.lectures
"""

import tempfile
import time

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from benchmarks.child import run_hnbapp
from benchmarks.driving import drive, settle
from benchmarks.measure import show
from hnbapp.ui.lectures.state.lecture import BUILT_IN, PREFIX
from hnbapp.ui.window import Window


def give(window: Window, source: str) -> list[float]:
    """Milliseconds from asking for each scene until it is painted."""
    desk = window.open_desk()
    desk.open(source)
    window.set_presenting(True)
    settle(window)
    times = []
    for place in range(1, len(desk.editor.lecture.slides)):
        start = time.perf_counter()
        desk.conductor.show(place)
        while not desk.conductor.is_ready:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        window.repaint()
        times.append(1000 * (time.perf_counter() - start))
        settle(window)
    return times


def give_all(window: Window) -> None:
    for name in BUILT_IN:
        first = give(window, PREFIX + name)
        trained = give(window, PREFIX + name)
        show(f"{name}: the slowest scene, with its training", max(first), "ms")
        show(f"{name}: the next scene once its models are trained, median", float(np.median(trained)), "ms")
        show(f"{name}: the same, slowest (scene {np.argmax(trained) + 2})", max(trained), "ms", most=300)


def main() -> None:
    for name in BUILT_IN:
        with tempfile.TemporaryDirectory() as folder:
            cost = run_hnbapp("slides", PREFIX + name, folder)
        show(f"slides {PREFIX}{name}: time", cost.waited, "s", most=60)
        show(f"slides {PREFIX}{name}: memory", cost.megabytes, "MB", most=600)
    drive(give_all)


if __name__ == "__main__":
    main()
