"""Where the matrix's cells and names lie, and how they are painted."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.problem import Problem
from hnbapp.report.coupling_words import contradicting_pairs
from hnbapp.ui import theme

NAMES = -1
"""The row, or the column, that holds the names."""

_Align = Qt.AlignmentFlag
_TALLEST_CELL = 64
_NUMBERED_FROM = QSize(20, 13)
_ROOMY_CELL = 44
_SHADES = 40


def cell_text(r: float, *, roomy: bool = True) -> str:
    """A probability that never rounds to 0 or 1."""
    if not roomy:
        return "≈0" if r < 0.005 else "≈1" if r >= 0.995 else f"{r:.2f}"[1:]
    if 0.00995 <= r <= 0.99005:
        return f"{r:.2f}"
    return "<.001" if r < 0.0005 else ">.999" if r >= 0.9995 else f"{r:.3f}"


class Grid:
    def __init__(self, problem: Problem, size: QSize) -> None:
        self.problem, self.count = problem, len(problem)
        widest = max(map(QFontMetrics(theme.font()).horizontalAdvance, problem.names))
        self.left = min(widest + 24.0, size.width() * (0.28 if self.count <= 6 else 0.22))
        self.across = (size.width() - self.left - 1) / self.count
        self.names_fit = self.across >= min(widest, _ROOMY_CELL)
        self.top = 22.0 if self.names_fit else min(widest + 6.0, 44)
        self.down = max(
            1.0, min((size.height() - self.top - 1) / self.count, _TALLEST_CELL, 1.1 * self.across)
        )

    @property
    def height(self) -> int:
        return round(self.top + self.count * self.down) + 1

    def box(self, row: int, column: int) -> QRectF:
        x, width = (0, self.left) if column == NAMES else (self.left + column * self.across, self.across)
        y, height = (0, self.top) if row == NAMES else (self.top + row * self.down, self.down)
        return QRectF(x, y, width, height)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        row = max(NAMES, int((point.y() - self.top) // self.down))
        column = max(NAMES, int((point.x() - self.left) // self.across))
        return (row, column) if NAMES < max(row, column) < self.count else None

    def paint(self, painter: QPainter, current: tuple[int, int], focused: bool) -> None:
        self._paint_names(painter, current)
        self._paint_cells(painter)
        colours, (row, column) = theme.current(), current
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pair in contradicting_pairs(self.problem):
            box = self.box(*pair).adjusted(1.5, 1.5, -1.5, -1.5)
            corner, side = box.topRight(), min(13, 0.45 * box.height())
            painter.setPen(QPen(theme.colour(4), 2))
            painter.drawRect(box)
            painter.setBrush(theme.colour(4))
            painter.drawPolygon([corner, corner - QPointF(side, 0), corner + QPointF(0, side)])
            painter.setBrush(Qt.BrushStyle.NoBrush)
        if focused:
            painter.setPen(QPen(QColor(colours.text), 2))
            painter.drawRect(self.box(row, column))
            if column not in (row, NAMES):
                painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DashLine))
                painter.drawRect(self.box(column, row))

    def _paint_names(self, painter: QPainter, current: tuple[int, int]) -> None:
        scale = float(np.clip(self.down / 16, 0.6, 1 if self.across >= 28 else 0.86))
        for index, name in enumerate(self.problem.names):
            painter.setFont(theme.font(scale, bold=index == current[0]))
            box = self.box(index, NAMES).adjusted(2, -4, -3, 4)
            painter.setPen(theme.colour(index))
            painter.drawText(box, _Align.AlignVCenter, theme.glyph(index))
            _write(painter, box.adjusted(15 * scale, 0, 0, 0), name, _Align.AlignVCenter)
            painter.setFont(theme.font(scale))
            box = self.box(NAMES, index)
            if self.names_fit:
                _write(painter, box, name, _Align.AlignCenter)
                continue
            painter.save()
            painter.translate(box.center().x(), box.bottom() - 3)
            painter.rotate(-90)
            _write(painter, QRectF(0, -10, box.height() - 3, 20), name, _Align.AlignVCenter)
            painter.restore()

    def _paint_cells(self, painter: QPainter) -> None:
        colours, roomy = theme.current(), self.across >= _ROOMY_CELL
        numbered = self.across >= _NUMBERED_FROM.width() and self.down >= _NUMBERED_FROM.height()
        shades = [theme.blend(colours.well, colours.accent, (n / _SHADES) ** 1.4) for n in range(_SHADES + 1)]
        inks, inset = (QColor(colours.text), QColor(colours.on_accent)), 1 if numbered else 0.5
        painter.setFont(theme.font(1.2 if self.across >= 64 and self.down > 30 else 1 if roomy else 0.82))
        for row, values in enumerate(probabilities(self.problem.logits).tolist()):
            for column, r in enumerate(values):
                box = self.box(row, column).adjusted(inset, inset, -inset, -inset)
                if row != column:
                    painter.fillRect(box, shades[round(r * _SHADES)])
                if numbered:
                    painter.setPen(inks[r > 0.76] if row != column else QColor(colours.line))
                    painter.drawText(
                        box, _Align.AlignCenter, cell_text(r, roomy=roomy) if row != column else "—"
                    )


def _write(painter: QPainter, box: QRectF, name: str, align: Qt.AlignmentFlag) -> None:
    painter.setPen(theme.current().text)
    shown = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()) + 2)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, shown)
