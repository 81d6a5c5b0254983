"""A square of shaded cells with the classes' names around it: where each lies, and how it is painted."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from hnbapp.report.content import HeatMap
from hnbapp.ui import theme
from hnbapp.ui.widgets.names import fitted_names
from hnbapp.ui.widgets.painted import CENTRE, LEFT, write

NAMES = -1
"""The row, or the column, that holds the names."""
CellText = Callable[[float, bool], str]
"""From a value, and whether its cell is roomy, to what is written there."""

_LARGEST_CELL = (130, 64)
_NUMBERED_FROM = (20, 12)
_ROOMY_CELL = 44
_SHADES = 40


def probability_text(r: float, roomy: bool = True) -> str:
    """A probability that never rounds to 0 or 1."""
    if not roomy:
        return "≈0" if r < 0.005 else "≈1" if r >= 0.995 else f"{r:.2f}"[1:]
    if 0.00995 <= r <= 0.99005:
        return f"{r:.2f}"
    return "<.001" if r < 0.0005 else ">.999" if r >= 0.9995 else f"{r:.3f}"


class HeatGrid:
    def __init__(self, chart: HeatMap, room: QRectF, text: CellText, colours: Sequence[int] = ()) -> None:
        """It stands at the top of ``room``. With ``colours``, each row shows its class's marker."""
        self.chart, self.count, self._text, self._colours = chart, len(chart.names), text, colours
        unit = self._unit = theme.text_scale()
        widest = max(map(QFontMetrics(theme.font(bold=True)).horizontalAdvance, chart.names))
        self._names_width = min(
            widest + unit * (22 if colours else 8), room.width() * (0.3 if self.count <= 6 else 0.22)
        )
        self.across = max(
            1.0, min((room.width() - self._names_width - 1) / self.count, _LARGEST_CELL[0] * unit)
        )
        self._names_fit = self.across >= min(widest, _ROOMY_CELL * unit) or max(map(len, chart.names)) == 1
        self._names_height = 22 * unit if self._names_fit else min(widest + 6.0, 44 * unit)
        tallest = min(_LARGEST_CELL[1] * unit, 1.1 * self.across)
        self.down = max(1.0, min((room.height() - self._names_height - 1) / self.count, tallest))
        width = self.count * self.across
        left = room.center().x() - (width - self._names_width) / 2
        self.cells = QRectF(left, room.top() + self._names_height, width, self.count * self.down)

    def box(self, row: int, column: int) -> QRectF:
        width = self._names_width if column == NAMES else self.across
        height = self._names_height if row == NAMES else self.down
        return QRectF(self.cells.left() + column * width, self.cells.top() + row * height, width, height)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        row = max(NAMES, int((point.y() - self.cells.top()) // self.down))
        column = max(NAMES, int((point.x() - self.cells.left()) // self.across))
        return (row, column) if NAMES < max(row, column) < self.count else None

    def paint_names(self, painter: QPainter, bold_row: int | None = None) -> None:
        scale = float(
            np.clip(self.down / self._unit / 16, 0.6, 1 if self.across >= 28 * self._unit else 0.86)
        )
        line, ink = QFontMetrics(theme.font(scale)).height(), theme.current().text
        metrics, marker = (
            QFontMetrics(theme.font(scale, bold=bold_row is not None)),
            theme.pixels(15 * scale) if self._colours else 0,
        )
        down = fitted_names(self.chart.names, metrics, self._names_width - marker - 4)
        across = fitted_names(
            self.chart.names,
            QFontMetrics(theme.font(scale)),
            (self.across if self._names_fit else self._names_height - 3) + 1,
        )
        # Where the cells are smaller than the text, only every few names are written.
        for index in range(0, self.count, int(np.ceil(0.62 * line / min(self.across, self.down)))):
            painter.setFont(theme.font(scale, bold=index == bold_row))
            box = self.box(index, NAMES).adjusted(2, -line, -3, line)
            if self._colours:
                painter.setPen(theme.colour(self._colours[index]))
                painter.drawText(box, LEFT, theme.glyph(self._colours[index]))
                box.adjust(marker, 0, 0, 0)
            painter.setPen(ink)
            write(painter, box, down[index])
            painter.setFont(theme.font(scale))
            box = self.box(NAMES, index)
            if self._names_fit:
                write(painter, box, across[index], CENTRE)
                continue
            painter.save()
            painter.translate(box.center().x(), box.bottom() - 3)
            painter.rotate(-90)
            write(painter, QRectF(0, -line, box.height() - 3, 2 * line), across[index])
            painter.restore()

    def paint_cells(self, painter: QPainter) -> None:
        across, down, values = self.across / self._unit, self.down / self._unit, self.chart.values
        roomy, numbered = across >= _ROOMY_CELL, across >= _NUMBERED_FROM[0] and down >= _NUMBERED_FROM[1]
        shares = np.nan_to_num(values / (self.chart.top or np.nanmax(values, initial=0) or 1))
        # Among counts, a square root lets rare ones show beside the largest.
        depths = np.rint(_SHADES * shares ** (1.4 if self.chart.top else 0.5)).astype(int)
        shades, inset, colours = _shades(theme.current()), 1 if numbered else 0.5, theme.current()
        inks = QColor(colours.text), QColor(colours.on_accent)
        size = 1.2 if across >= 64 and down > 28 else 1 if roomy and down > 16 else 0.82
        painter.setFont(theme.font(size))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        first = self.box(0, 0).adjusted(inset, inset, -inset, -inset)
        for row, (its_values, its_depths) in enumerate(zip(values.tolist(), depths.tolist(), strict=True)):
            for column, (value, depth) in enumerate(zip(its_values, its_depths, strict=True)):
                box, is_blank = first.translated(column * self.across, row * self.down), value != value
                if not is_blank:
                    painter.fillRect(box, shades[depth])
                if numbered and (text := "—" if is_blank else self._text(value, roomy)):
                    painter.setPen(QColor(colours.line) if is_blank else inks[depth > 0.67 * _SHADES])
                    painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@cache
def _shades(colours: theme.Theme) -> list[QColor]:
    return [theme.blend(colours.well, colours.accent, depth / _SHADES) for depth in range(_SHADES + 1)]
