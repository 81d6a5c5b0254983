"""Draws an ``IntervalChart``: a table whose last column is a picture."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPolygonF

from hnbapp.report.content import IntervalChart
from hnbapp.report.rounding import log_ticks
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import (
    AXIS_TEXT,
    CENTRE,
    LEFT,
    RIGHT,
    Painted,
    PlotArea,
    faint,
    pen,
    text_height,
    write,
)
from hnbapp.ui.wording import tooltip

_ROW_HEIGHTS = (20, 72)
_LINES_ABOVE, _LINES_BELOW = 2.7, 2.4
_LEAST_PLOT_SHARE = 0.36


class IntervalView(Painted):
    """It asks for the height that all its rows need, so it belongs in a scroll area."""

    def __init__(self) -> None:
        super().__init__("")
        self.chart: IntervalChart | None = None

    def show_chart(self, chart: IntervalChart) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription("; ".join(chart.names))
        margins = (_LINES_ABOVE + _LINES_BELOW) * text_height(1)
        self.setMinimumHeight(round(margins) + len(chart.names) * theme.pixels(_ROW_HEIGHTS[0]))
        self.update()

    def row_box(self, row: int) -> QRectF:
        assert self.chart
        line = text_height(1)
        room = (self.height() - (_LINES_ABOVE + _LINES_BELOW) * line) / len(self.chart.names)
        height = min(room, theme.pixels(_ROW_HEIGHTS[1]))
        return QRectF(0, _LINES_ABOVE * line + row * height, self.width(), height)

    def backdrop_inputs(self) -> Iterable[object]:
        return (self.chart,)

    def tip_at(self, point: QPointF) -> str:
        chart = self.chart
        for row, name in enumerate(chart.names if chart else ()):
            if chart and self.row_box(row).contains(point):
                (title, _), (other_title, _) = chart.legend
                figures = f"{chart.values[row]:.3g} ({chart.low[row]:.3g} to {chart.high[row]:.3g})"
                return tooltip(f"{name}\n{title}: {figures}\n{other_title}: {chart.others[row]:.3g}")
        return super().tip_at(point)

    def paint_backdrop(self, painter: QPainter) -> None:
        if (chart := self.chart) is None:
            return
        scale = 1.15 if self.row_box(0).height() >= theme.pixels(32) else 1.0
        for row in range(0, len(chart.names), 2):
            painter.fillRect(self.row_box(row), faint(theme.current().well, 0.6))
        left = self._draw_text(painter, chart, scale) + theme.pixels(22)
        top, bottom = self.row_box(0).top(), self.row_box(len(chart.names) - 1).bottom()
        logs = np.log10(np.maximum([chart.low, chart.high, chart.values, chart.others], 1e-300))
        box = QRectF(left, top, self.width() - left - theme.pixels(18), bottom - top)
        area = PlotArea(box, (logs.min() - 0.03, logs.max() + 0.03), (0, 1))
        self._draw_axis(painter, area, chart.x_label)
        for row, (low, high, value, other) in enumerate(area.x(logs.T).tolist()):
            y = self.row_box(row).center().y()
            _draw_interval(painter, QPointF(value, y), low, high, chart.legend[0][1], scale)
            _draw_diamond(painter, QPointF(other, y), chart.legend[1][1], scale)
        self._draw_legend(painter, chart)

    def _draw_text(self, painter: QPainter, chart: IntervalChart, scale: float) -> float:
        """The names, and as many columns of figures as leave room for the plot. Returns where they end."""
        metrics, line = QFontMetrics(theme.font(scale, bold=True)), text_height(1)
        columns = {"": chart.names, **chart.columns}
        widths = {
            title: max(map(metrics.horizontalAdvance, [title, *cells])) + theme.pixels(14)
            for title, cells in columns.items()
        }
        widths[""] = min(widths[""], round(0.3 * self.width()))
        while len(widths) > 1 and sum(widths.values()) > (1 - _LEAST_PLOT_SHARE) * self.width():
            widths.popitem()
        x = 6.0
        for title, width in widths.items():
            painter.setFont(theme.font(AXIS_TEXT))
            painter.setPen(theme.current().muted)
            write(painter, QRectF(x, self.row_box(0).top() - line - 2, width, line), title, RIGHT)
            painter.setPen(theme.current().text)
            for row, cell in enumerate(columns[title]):
                painter.setFont(theme.font(scale, bold=row == 0))
                box = self.row_box(row)
                write(painter, QRectF(x, box.top(), width, box.height()), cell, RIGHT if title else LEFT)
            x += width
        return x

    def _draw_axis(self, painter: QPainter, area: PlotArea, title: str) -> None:
        """The numbers stand above and below, as a long chart is scrolled."""
        box, line, free_from = area.box, text_height(1), 0.0
        painter.setFont(theme.font(AXIS_TEXT))
        painter.setPen(theme.current().muted)
        for value, text in log_ticks(*area.x_range):
            x, reach = float(area.x(value)), painter.fontMetrics().horizontalAdvance(text) / 2 + 4
            painter.fillRect(QRectF(round(x), box.top(), 1, box.height()), theme.current().line)
            if x - reach >= free_from:
                free_from = x + reach
                for y in (box.top() - line - 2, box.bottom() + 2):
                    painter.drawText(QRectF(x - 100, y, 200, line), CENTRE, text)
        width = max(box.width(), painter.fontMetrics().horizontalAdvance(title) + 2)
        write(painter, QRectF(box.right() - width, box.bottom() + line + 4, width, line), title, CENTRE)

    def _draw_legend(self, painter: QPainter, chart: IntervalChart) -> None:
        (title, colour), (other_title, other_colour) = chart.legend
        line, metrics = text_height(1), QFontMetrics(theme.font())
        second = self.width() - metrics.horizontalAdvance(other_title) - theme.pixels(18)
        first = second - metrics.horizontalAdvance(title) - 2.4 * line
        _draw_interval(
            painter,
            QPointF(first - 1.4 * line, 0.6 * line),
            first - 2.3 * line,
            first - 0.5 * line,
            colour,
            1,
        )
        _draw_diamond(painter, QPointF(second - 0.7 * line, 0.6 * line), other_colour, 1)
        painter.setFont(theme.font())
        painter.setPen(theme.current().text)
        for x, text in ((first, title), (second, other_title)):
            painter.drawText(QRectF(x, 0, self.width(), 1.2 * line), LEFT, text)


def _draw_interval(
    painter: QPainter, centre: QPointF, low: float, high: float, colour: int, scale: float
) -> None:
    half = theme.pixels(3.5 * scale**2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faint(theme.colour(colour), 0.3))
    painter.drawRoundedRect(QRectF(low, centre.y() - half, high - low, 2 * half), half, half)
    painter.setBrush(theme.colour(colour))
    painter.drawEllipse(centre, 1.3 * half, 1.3 * half)


def _draw_diamond(painter: QPainter, centre: QPointF, colour: int, scale: float) -> None:
    reach = theme.pixels(6 * scale**2)
    corners = [centre + QPointF(x, y) * reach for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    painter.setPen(pen(theme.colour(colour), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(QPolygonF(corners))
