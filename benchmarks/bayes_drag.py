"""Dragging k or a prior after a minute of speech, with 30 speakers.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.bayes_drag CORPORA
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

from benchmarks import classroom
from benchmarks.driving import drive, settle
from benchmarks.measure import show
from hnbapp.audio.files import read_audio
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.ui.speakers.state.weighing import Source
from hnbapp.ui.window import Window

_FRAMES = 6000
_MOVES = 40
# A move is drawn in one turn of the event loop, laid out in the next, and painted in a third.
_TURNS = 3


def milliseconds(move: Callable[[int], object]) -> list[float]:
    times = []
    for step in range(_MOVES):
        start = time.perf_counter()
        move(step)
        for _ in range(_TURNS):
            QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return times


def drag(window: Window, paths: list[Path]) -> None:
    page = window.speakers
    state = page.state
    settle(window)
    speech = np.concatenate([read_audio(path) for path in 2 * paths[classroom.ENROLLED :]])
    state.session.play(Source("a reader"), lambda _: speech, aloud=False)
    settle(window)
    assert state.cursor.end >= _FRAMES
    moves: dict[str, Callable[[int], object]] = {
        "k": lambda step: page.model_strip.discount.setValue(40 + step),
        "a prior": lambda step: page.bayes.bars.prior_dragged.emit(0, (step + 1) / 50),
    }
    for view, name in (("evidence", "k"), ("bayes", "k"), ("bayes", "a prior")):
        state.show(view)
        settle(window)
        times = milliseconds(moves[name])
        title = f"Dragging {name} in {view}, after {state.cursor.end:,} frames"
        show(f"{title}: median", float(np.median(times)), "ms", most=33)
        show(f"{title}: 95th percentile", float(np.percentile(times, 95)), "ms")
    show("Memory", psutil.Process().memory_info().rss / 1e6, "MB", most=400)


def main(corpora: str) -> None:
    folder = Path(corpora) / "speech" / "readers"
    paths = next(iter(speaker_folders(folder).values()))
    with tempfile.TemporaryDirectory() as scratch:
        drive(
            lambda window: drag(window, paths), classroom.write_class(folder, Path(scratch) / "readers.hnb")
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
