"""Draws a ``HeatMap``, such as a confusion matrix."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hnbapp.report.content import HeatMap
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.wording import tooltip

_Align = Qt.AlignmentFlag
_WIDEST_NAME = 96
_LARGEST_CELL = QSize(110, 64)


class HeatMapView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heat_map = HeatMap("", "", "", [], np.zeros((0, 0)))
        self._grid = QRectF()
        self.setMinimumSize(180, 140)
        self.setMouseTracking(True)
        self.exporter = Exporter(self, lambda: self.heat_map.sheet())

    def show_heat_map(self, heat_map: HeatMap) -> None:
        self.heat_map = heat_map
        self.setAccessibleName(heat_map.title)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart, grid, text = self.heat_map, self._grid, ""
        if chart.names and grid.adjusted(0, 0, -1, -1).contains(event.position()):
            row = int((event.position().y() - grid.top()) / grid.height() * len(chart.names))
            column = int((event.position().x() - grid.left()) / grid.width() * len(chart.names))
            text = tooltip(
                f"{chart.y_label}: {chart.names[row]}\n{chart.x_label}: {chart.names[column]}\n"
                f"{chart.values[row, column]:{chart.number_format}}"
            )
        self.setToolTip(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.heat_map.names:
            return
        with QPainter(self) as painter:
            painter.setFont(theme.font(1.08, bold=True))
            painter.drawText(self.rect(), _Align.AlignLeft | _Align.AlignTop, self.heat_map.title)
            painter.setFont(theme.font(0.92))
            self._draw_names(painter)
            self._draw_cells(painter)

    def _draw_names(self, painter: QPainter) -> None:
        """Lay out the grid, and write the names and axis titles around it."""
        chart, metrics, count = self.heat_map, painter.fontMetrics(), len(self.heat_map.names)
        line = metrics.height() + 4
        name_width = min(theme.pixels(_WIDEST_NAME), max(map(metrics.horizontalAdvance, chart.names)) + 2)
        left = line + name_width + 6
        width = min(self.width() - left, count * theme.pixels(_LARGEST_CELL.width()))
        upright = width / count >= min(name_width, 48)
        below = line if upright else name_width + 6
        height = min(self.height() - 2 * line - 8 - below, count * theme.pixels(_LARGEST_CELL.height()))
        grid = self._grid = QRectF(left + (self.width() - left - width) / 2, line + 8, width, height)
        across, down = width / count, height / count
        painter.setPen(theme.current().muted)
        painter.drawText(
            QRectF(grid.left(), grid.bottom() + below, width, line), _Align.AlignCenter, chart.x_label
        )
        painter.save()
        painter.translate(grid.left() - left, grid.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(-200, 0, 400, line), _Align.AlignCenter, chart.y_label)
        painter.restore()
        painter.setPen(theme.current().text)
        to_right = _Align.AlignRight | _Align.AlignVCenter
        for index in range(0, count, int(np.ceil(0.75 * metrics.height() / max(1, min(across, down))))):
            name = metrics.elidedText(chart.names[index], Qt.TextElideMode.ElideRight, name_width)
            box = QRectF(-name_width - 4, -line / 2, name_width, line)
            painter.drawText(box.translated(grid.left(), grid.top() + (index + 0.5) * down), to_right, name)
            painter.save()
            painter.translate(grid.left() + (index + 0.5) * across, grid.bottom())
            if upright:
                name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(across))
                painter.drawText(QRectF(-across / 2, 0, across, line), _Align.AlignCenter, name)
            else:
                painter.rotate(-90)
                painter.drawText(box, to_right, name)
            painter.restore()

    def _draw_cells(self, painter: QPainter) -> None:
        chart, grid, colours = self.heat_map, self._grid, theme.current()
        across, down = grid.width() / len(chart.names), grid.height() / len(chart.names)
        top = float(np.nanmax(chart.values, initial=0)) or 1.0
        metrics = painter.fontMetrics()
        numbered = down >= metrics.height() and across > metrics.horizontalAdvance(
            format(top, chart.number_format)
        )
        painter.fillRect(grid, colours.well)
        for row, column in np.argwhere(chart.values > 0).tolist():
            value = chart.values[row, column]
            # The square root lets rare confusions show beside a heavy diagonal.
            depth = float(np.sqrt(value / top))
            cell = QRectF(grid.left() + column * across, grid.top() + row * down, across, down)
            painter.fillRect(cell, theme.blend(colours.well, colours.accent, depth))
            if numbered:
                painter.setPen(colours.on_accent if depth > 0.65 else colours.text)
                painter.drawText(cell, _Align.AlignCenter, format(value, chart.number_format))
