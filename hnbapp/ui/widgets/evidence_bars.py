"""One row for each class and one column of bars for each method."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hnbapp.arrays import Floats
from hnbapp.ui import theme
from hnbapp.ui.widgets.evidence_model import Trace, seat
from hnbapp.ui.wording import percent

COLUMN_GAP = 22
RIGHT_MARGIN = 14

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW_HEIGHTS = (19, 44)
_NAME_WIDTHS = (64, 150)


class EvidenceBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = []
        self.colours: Sequence[int] = []
        self.traces: Sequence[Trace] = []
        self.standing: Floats = np.zeros(0)
        self.rows: list[int] = []
        self.scale = 1.0
        self.faded = False
        """Set while the bars answer the wrong question, as for a stranger."""
        self.name_width = 0
        self.setMinimumSize(260, 100)

    def set_classes(self, names: Sequence[str], colours: Sequence[int], scale: float) -> None:
        self.names, self.colours, self.scale = names, colours, scale
        metrics = QFontMetrics(theme.font(scale * 1.08, bold=True))
        widest = max(map(metrics.horizontalAdvance, [*names, "Others" * (len(names) > 6)]))
        self.name_width = round(np.clip(widest + 30 * scale, *np.multiply(_NAME_WIDTHS, scale)))
        self.setMaximumHeight(round(scale * (_ROW_HEIGHTS[1] * max(2, len(names)) + 44)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.traces or len(self.standing) != len(self.names):
            return
        header = 38 * self.scale
        fitting = max(2, int((self.height() - header) / (_ROW_HEIGHTS[0] * self.scale)))
        crowded = len(self.names) > fitting
        self.rows = seat(self.rows, self.standing, fitting - crowded)
        row_height = min((self.height() - header) / max(1, len(self.rows) + crowded), 44 * self.scale)
        pitch = (self.width() - self.name_width - RIGHT_MARGIN + COLUMN_GAP) / len(self.traces)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_names(painter, QRectF(0, header, self.name_width - 6, row_height), crowded)
            for place, trace in enumerate(self.traces):
                left, width = self.name_width + place * pitch, pitch - COLUMN_GAP
                self._draw_heading(painter, trace, QRectF(left, 0, width + COLUMN_GAP / 2, header - 2))
                self._draw_bars(painter, trace, QRectF(left, header, width, row_height), crowded)

    def _write(self, painter: QPainter, box: QRectF, text: str) -> None:
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, _LEFT, shown)

    def _draw_names(self, painter: QPainter, box: QRectF, crowded: bool) -> None:
        painter.setFont(theme.font(self.scale * 1.08))
        for index in self.rows:
            painter.setPen(theme.colour(self.colours[index]))
            painter.drawText(box, _LEFT, theme.glyph(self.colours[index]))
            painter.setPen(theme.current().text)
            self._write(painter, box.adjusted(19 * self.scale, 0, 0, 0), self.names[index])
            box.translate(0, box.height())
        if crowded:
            painter.setPen(theme.current().muted)
            self._write(painter, box, f"{len(self.names) - len(self.rows)} others")

    def _draw_heading(self, painter: QPainter, trace: Trace, box: QRectF) -> None:
        painter.setPen(theme.current().text)
        painter.setFont(theme.font(self.scale * 1.15, bold=True))
        self._write(painter, box.adjusted(0, 0, 0, -0.45 * box.height()), trace.title)
        painter.setPen(theme.current().muted)
        painter.setFont(theme.font(self.scale * 0.88))
        self._write(painter, box.adjusted(0, 0.52 * box.height(), 0, 0), trace.caption)

    def _draw_bars(self, painter: QPainter, trace: Trace, box: QRectF, crowded: bool) -> None:
        colours, shares = theme.current(), trace.shares
        known = np.zeros(len(self.names)) if shares is None else shares
        bars = [(float(known[index]), theme.colour(self.colours[index])) for index in self.rows]
        if crowded:
            bars.append((float(np.delete(known, self.rows).sum()), QColor(colours.muted)))
        fonts = theme.font(self.scale), theme.font(self.scale, bold=True)
        number_width = QFontMetrics(fonts[1]).horizontalAdvance(">99") + 5
        inset, top = max(2.5, 0.17 * box.height()), known.max()
        has_leader = np.count_nonzero(known == top) == 1
        for share, colour in bars:
            track = box.adjusted(0, inset, -number_width, -inset)
            painter.fillRect(track, colours.well)
            track.setWidth(track.width() * share)
            painter.fillRect(track, theme.blend(colour, colours.well, 0.65 * self.faded))
            leads = bool(has_leader and share == top and not self.faded)
            painter.setFont(fonts[leads])
            painter.setPen(colours.text if leads else colours.muted)
            painter.drawText(box, _RIGHT, "–" if shares is None else percent(share))
            box.translate(0, box.height())
