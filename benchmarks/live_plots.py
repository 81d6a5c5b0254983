"""What one repaint of each hand-painted plot costs, beside the same picture between pyqtgraph's axes.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.live_plots

Each side is given the same sample speech, a few more frames at each repaint, and the sides take turns.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.driving import drive, pause, settle
from benchmarks.measure import show
from hnbapp.audio.files import read_audio
from hnbapp.bayes.model import posterior
from hnbapp.speech.classes.sample_class import clip_path
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.weighing import Source
from hnbapp.ui.speakers.views.spectrogram import Spectrogram
from hnbapp.ui.state.traces import Contest, Trace
from hnbapp.ui.widgets.evidence_curves import EvidenceCurves
from hnbapp.ui.window import Window

_FRAMES = range(3, 400, 3)
_SPECTROGRAM_FRAMES = 600
_TURNS = 5


class Side(NamedTuple):
    widget: QWidget
    move_to: Callable[[int], None]


def milliseconds(side: Side, size: tuple[int, int]) -> float:
    """The processor time of one repaint."""
    side.widget.setFixedSize(*size)
    side.widget.show()
    pause(0.2)
    start = time.process_time()
    for frame in _FRAMES:
        side.move_to(frame)
        # pyqtgraph updates its scene in one turn of the event loop, and paints it in the next.
        QApplication.processEvents()
        QApplication.processEvents()
    seconds = time.process_time() - start
    side.widget.hide()
    return 1000 * seconds / len(_FRAMES)


def compare(title: str, painted: Side, twin: Side, size: tuple[int, int]) -> None:
    turns = [[milliseconds(side, size) for side in (painted, twin)] for _ in range(_TURNS)]
    ours, theirs = np.median(turns, axis=0)
    show(f"{title}: painted by hand", ours, "ms")
    show(f"{title}: with pyqtgraph", theirs, "ms")
    show(f"{title}: times faster by hand", theirs / ours, "×", least=1.5)


def _until(trace: Trace, frame: int) -> Trace:
    seen = trace.steps <= frame
    return Trace(trace.title, trace.steps[seen], trace.log_scores[seen], None)


def painted_curves(contest: Contest, trace: Trace) -> Side:
    own = Contest(contest.names, contest.colours, focus=0, span=_FRAMES.stop, leaders=contest.leaders)
    curves = EvidenceCurves(own, "Speech (frames)")

    def move_to(frame: int) -> None:
        own.traces = [_until(trace, frame)]
        own.cursor = frame
        curves.update_if_heads_moved()

    return Side(curves, move_to)


def pyqtgraph_curves(contest: Contest, trace: Trace) -> Side:
    plot = pg.PlotWidget(labels={"left": "Belief (%)", "bottom": "Speech (frames)"})
    plot.setRange(xRange=(0, _FRAMES.stop), yRange=(0, 100))
    plot.showGrid(y=True)
    items = {}
    for index in contest.leaders:
        colour = theme.colour(contest.colours[index])
        curve = pg.PlotCurveItem(pen=pg.mkPen(colour, width=2.8), antialias=True, skipFiniteCheck=True)
        # This is pyqtgraph's quickest way to draw a wide line.
        curve.setSegmentedLineMode("on")
        name = pg.TextItem(contest.names[index], colour)
        plot.addItem(curve)
        plot.addItem(name)
        items[index] = curve, name

    def move_to(frame: int) -> None:
        seen = _until(trace, frame)
        heights = 100 * posterior(seen.log_scores)
        for index, (curve, name) in items.items():
            curve.setData(seen.steps, heights[:, index])
            name.setPos(seen.steps[-1], heights[-1, index])

    return Side(plot, move_to)


def painted_spectrogram(run: Run) -> Side:
    strip = Spectrogram()
    return Side(strip, lambda frame: strip.show_run(run, None, _SPECTROGRAM_FRAMES + frame))


def pyqtgraph_spectrogram(run: Run) -> Side:
    plot = pg.PlotWidget(labels={"left": "kHz", "bottom": "Time (s)"})
    image = pg.ImageItem(colorMap="viridis")
    plot.addItem(image)

    def move_to(frame: int) -> None:
        decibels = run.spectrogram.between(frame, frame + _SPECTROGRAM_FRAMES)
        box = QRectF(frame / FRAMES_PER_SECOND, 0, _SPECTROGRAM_FRAMES / FRAMES_PER_SECOND, 8)
        image.setImage(decibels, levels=(-60, 20), rect=box)
        plot.setRange(box, padding=0)

    return Side(plot, move_to)


def measure(window: Window) -> None:
    state = window.speakers.state
    settle(window)
    speech = np.tile(read_audio(clip_path("amy")), 3)
    state.session.play(Source("a sample"), lambda _: speech, aloud=False)
    settle(window)
    state.cursor.go_to(_FRAMES.stop)
    settle(window)
    contest = window.speakers.evidence.evidence.contest
    trace = contest.traces[contest.focus or 0]
    run = state.session.run
    assert run
    compare("Evidence curves", painted_curves(contest, trace), pyqtgraph_curves(contest, trace), (980, 260))
    compare("Spectrogram", painted_spectrogram(run), pyqtgraph_spectrogram(run), (980, 90))


if __name__ == "__main__":
    drive(measure)
