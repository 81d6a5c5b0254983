"""A strip of the sound itself, with the frames that count as speech underlined."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from hnbapp.audio import RATE
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import Ink, KeyEntry
from hnbapp.report.rounding import even_ticks
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui import theme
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
_RANGE_DB = 55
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
        self._shades: list[int] = []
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
        self._shades = [theme.blend(colours.well, colours.accent, n / 153).rgb() for n in range(154)]
        self._shades += [theme.blend(colours.accent, colours.text, n / 101).rgb() for n in range(102)]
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
        for second, text in even_ticks(first, last, 7):
            x = float(area.x(second * FRAMES_PER_SECOND))
            painter.drawText(QRectF(x - 40, self.height() - line, 80, line), CENTRE, text)
        if not len(decibels):
            return
        # With no speech in view, the room's own noise is not stretched to look loud.
        top = decibels.max() if len(self._speech) else max(0, decibels.max())
        bands = np.maximum(decibels[:, -1::-2], decibels[:, -2::-2])
        shades = ((bands.T - (top - _RANGE_DB)) * (255 / _RANGE_DB)).clip(0, 255).astype(np.uint8, order="C")
        image = QImage(
            shades.data, shades.shape[1], shades.shape[0], shades.shape[1], QImage.Format.Format_Indexed8
        )
        image.setColorTable(self._shades)
        covered = box.adjusted(0, 0, float(area.x(self._start + len(decibels))) - box.right(), 0)
        painter.drawImage(covered, image.convertToFormat(QImage.Format.Format_RGB32))
        for stretch in filter(len, np.split(self._speech, 1 + np.flatnonzero(np.diff(self._speech) > 1))):
            left, right = area.x([stretch[0], stretch[-1] + 1]).tolist()
            painter.fillRect(QRectF(left, box.bottom() + 1, right - left, _UNDERLINE), colours.good)
        if self._position >= 0 and not theme.is_exporting():
            x = float(area.x(self._position + 0.5))
            painter.fillRect(QRectF(x - 1, 0, theme.pixels(2), box.bottom() + _UNDERLINE), colours.danger)

    def _numbers(self) -> Sheet:
        bands = self._decibels.shape[1] if len(self._decibels) else 0
        columns = [f"{(band + 0.75) * RATE / 2 / bands:.0f} Hz (dB)" for band in range(bands)]
        rows: list[list[Cell]] = [
            [position / FRAMES_PER_SECOND, int(position in self._speech), *levels]
            for position, levels in enumerate(self._decibels.tolist(), self._start)
        ]
        return Sheet("Spectrogram", ["Time (s)", "Speech", *columns], rows)
