"""A strip of the sound itself, with the frames that count as speech underlined.

It is painted by hand, as ``benchmarks/live_plots.py`` shows a repaint to cost far more with pyqtgraph.
"""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from hnbapp.audio import RATE
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import Ink, KeyEntry
from hnbapp.report.rounding import even_ticks
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui import theme
from hnbapp.ui.speakers.views.spectrogram_image import SpectrogramImage
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import (
    AXIS_TEXT,
    CENTRE,
    LEFT,
    RIGHT,
    Painted,
    PlotArea,
    text_height,
)

_SHOWN_FRAMES = 600
_LEAST_FRAMES = 10
_TOP_KHZ = RATE // 2000
_UNDERLINE = 4
_KEY = [KeyEntry("Frames that count as speech", Ink("good"), "none")]


class Spectrogram(Painted):
    frame_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Spectrogram")
        self._start = 0
        self._width = _SHOWN_FRAMES
        self._position = -1
        self._decibels, self._speech = np.zeros((0, 0)), np.zeros(0, int)
        """The frames in view, and where those that are speech stand among all the frames."""
        self._speech_before = 0
        self._image = SpectrogramImage()
        self.exporter = Exporter(self, self._numbers, key=lambda: _KEY)

    def show_run(self, run: Run, position: int | None, end: int) -> None:
        """Centre on the frame at ``position``, or with None keep up with the sound. Hide all from ``end``."""
        last = end if position is None else min(end, position + _SHOWN_FRAMES // 2)
        self._show(run, max(run.spectrogram.start, last - _SHOWN_FRAMES), _SHOWN_FRAMES, end, position)

    def show_first_frames(self, run: Run, heard: int, released: int) -> None:
        """The first ``heard`` speech frames, on an axis that the first ``released`` will fill."""
        start = run.position(1)
        width = max(_LEAST_FRAMES, run.position(released) + 1 - start)
        self._show(run, start, width, run.position(heard) + 1 if heard else start, None)

    def _show(self, run: Run, start: int, width: int, end: int, position: int | None) -> None:
        self._start = start
        self._width = width
        self._decibels = run.spectrogram.between(start, min(end, start + width))
        self._image.show(run.spectrogram, start, start + len(self._decibels))
        positions = run.positions.kept()
        positions = np.sort(positions) if run.shuffled else positions
        first, after = np.searchsorted(positions, [start, start + len(self._decibels)])
        self._speech, self._speech_before = positions[first:after], run.positions.start + int(first)
        self._position = -1 if position is None else position
        self.update()

    @property
    def _area(self) -> PlotArea:
        line = text_height()
        box = QRectF(self.rect()).adjusted(4.4 * line, 2, -line / 2, -line - _UNDERLINE - 2)
        return PlotArea(box, (self._start, self._start + self._width), (0, _TOP_KHZ))

    def words_at(self, point: QPointF) -> str:
        return "Spectrogram frame"

    def value_at(self, point: QPointF) -> str:
        area = self._area
        first, last = (frame / FRAMES_PER_SECOND for frame in area.x_range)
        return PlotArea(area.box, (first, last), area.y_range).reading(point, "Time (s)", "Frequency (kHz)")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and len(self._speech):
            nearest = np.abs(self._speech - self._area.x_at(event.position().x())).argmin()
            self.frame_picked.emit(self._speech_before + int(nearest) + 1)

    def paint_backdrop(self, painter: QPainter) -> None:
        colours, box, line = theme.current(), self._area.box, text_height()
        painter.fillRect(box, colours.well)
        painter.setFont(theme.font(AXIS_TEXT))
        painter.setPen(colours.muted)
        painter.drawText(QRectF(0, box.top(), box.left(), box.height()), LEFT, "Freq.\n(kHz)")
        painter.drawText(QRectF(0, self.height() - line, box.left(), line), LEFT, "Time (s)")
        for khz, top in ((_TOP_KHZ, box.top() - 2), (0, box.bottom() - line + 2)):
            painter.drawText(QRectF(0, top, box.left() - 4, line), RIGHT, str(khz))

    def paint_live(self, painter: QPainter) -> None:
        colours, area, line, decibels = theme.current(), self._area, text_height(), self._decibels
        box = area.box
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(theme.font(AXIS_TEXT))
        painter.setPen(colours.muted)
        first, last = (frame / FRAMES_PER_SECOND for frame in area.x_range)
        ticks = even_ticks(first, last, 7)
        places = area.x([second * FRAMES_PER_SECOND for second, _ in ticks])
        for x, (_, text) in zip(places.tolist(), ticks, strict=True):
            painter.drawText(QRectF(x - 40, self.height() - line, 80, line), CENTRE, text)
        if not len(decibels):
            return
        covered = box.adjusted(0, 0, float(area.x(self._start + len(decibels))) - box.right(), 0)
        # With no speech in view, the room's own noise is not stretched to look loud.
        painter.drawImage(covered, self._image.picture(least_top=-np.inf if len(self._speech) else 0))
        self._underline_speech(painter, area)
        if self._position >= 0 and not theme.is_exporting():
            x = float(area.x(self._position + 0.5))
            painter.fillRect(QRectF(x - 1, 0, theme.pixels(2), box.bottom() + _UNDERLINE), colours.danger)

    def _underline_speech(self, painter: QPainter, area: PlotArea) -> None:
        if not len(self._speech):
            return
        gaps = np.flatnonzero(self._speech[1:] > self._speech[:-1] + 1)
        starts = [self._speech[0], *self._speech[gaps + 1]]
        ends = [*(self._speech[gaps] + 1), self._speech[-1] + 1]
        top = area.box.bottom() + 1
        ink = QColor(theme.current().good)
        for left, right in zip(*area.x([starts, ends]).tolist(), strict=True):
            painter.fillRect(QRectF(left, top, right - left, _UNDERLINE), ink)

    def _numbers(self) -> Sheet:
        bands = self._decibels.shape[1] if len(self._decibels) else 0
        columns = [f"{(band + 0.75) * RATE / 2 / bands:.0f} Hz (dB)" for band in range(bands)]
        rows: list[list[Cell]] = [
            [position / FRAMES_PER_SECOND, int(position in self._speech), *levels]
            for position, levels in enumerate(self._decibels.tolist(), self._start)
        ]
        return Sheet("Spectrogram", ["Time (s)", "Speech", *columns], rows)
