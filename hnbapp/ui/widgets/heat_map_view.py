"""Draws a ``HeatMap``, such as a confusion matrix."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from hnbapp.report.content import HeatMap
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.heat_grid import NAMES, CellText, HeatGrid
from hnbapp.ui.widgets.painted import AXIS_TEXT, CENTRE, Painted, text_height, write
from hnbapp.ui.wording import tooltip

_TITLE_SIZE = 1.15


class HeatMapView(Painted):
    def __init__(self, text: CellText | None = None) -> None:
        """By default, cells are written in the map's own format, and zeros are left blank."""
        super().__init__("")
        self.heat_map = HeatMap("", "", "", [], np.zeros((0, 0)))
        self._colours: Sequence[int] = ()
        self._text = text or (lambda value, _: format(value, self.heat_map.number_format) if value else "")
        self.setMinimumSize(150, 100)
        self.exporter = Exporter(self, lambda: self.heat_map.sheet())

    @property
    def grid(self) -> HeatGrid:
        chart, line = self.heat_map, text_height()
        room = QRectF(self.rect()).adjusted(
            line * bool(chart.y_label), text_height(_TITLE_SIZE) + line * bool(chart.x_label), 0, 0
        )
        return HeatGrid(chart, room, self._text, self._colours)

    def show_heat_map(self, heat_map: HeatMap, colours: Sequence[int] = ()) -> None:
        self.heat_map, self._colours = heat_map, colours
        self.setAccessibleName(heat_map.title)
        self.update()

    def tip_at(self, point: QPointF) -> str:
        chart = self.heat_map
        if (
            not chart.names
            or not (cell := self.grid.cell_at(point))
            or NAMES in cell
            or np.isnan(chart.values[cell])
        ):
            return super().tip_at(point)
        row, column = (chart.names[index] for index in cell)
        where = (
            f"{chart.y_label}: {row}\n{chart.x_label}: {column}"
            if chart.x_label
            else f"{row} against {column}"
        )
        return tooltip(f"{where}\n{chart.values[cell]:{chart.number_format}}")

    def backdrop_inputs(self) -> Iterable[object]:
        chart = self.heat_map
        return (
            chart.title,
            chart.x_label,
            chart.y_label,
            tuple(chart.names),
            self._colours,
            chart.values.tobytes(),
        )

    def paint_backdrop(self, painter: QPainter) -> None:
        if not (chart := self.heat_map).names:
            return
        grid, line, title = self.grid, text_height(), text_height(_TITLE_SIZE)
        cells, left = grid.cells, grid.box(0, NAMES).left()
        painter.setPen(theme.current().text)
        painter.setFont(theme.font(_TITLE_SIZE, bold=True))
        start = max(
            0, min(cells.left(), self.width() - painter.fontMetrics().horizontalAdvance(chart.title) - 2)
        )
        write(painter, QRectF(start, 0, self.width() - start, title), chart.title)
        painter.setPen(theme.current().muted)
        painter.setFont(theme.font(AXIS_TEXT))
        write(painter, QRectF(cells.left(), title, cells.width(), line), chart.x_label, CENTRE)
        painter.save()
        painter.translate(left - line, cells.center().y())
        painter.rotate(-90)
        write(painter, QRectF(-self.height() / 2, 0, self.height(), line), chart.y_label, CENTRE)
        painter.restore()
        grid.paint_names(painter)
        grid.paint_cells(painter)
