"""Shows a ``HeatMap``, such as a confusion matrix."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from hnbapp.report.content import HeatMap
from hnbapp.report.heat_map import NAMES, grid_of, heat_diagram
from hnbapp.ui import theme
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter


class HeatMapView(DiagramView):
    def __init__(self) -> None:
        super().__init__()
        self.heat_map = HeatMap("", "", "", [], np.zeros((0, 0)))
        self.setMinimumSize(150, 100)
        self.exporter = Exporter(self, lambda: self.heat_map.sheet(), stand_in=self._without_title)

    def show_heat_map(self, heat_map: HeatMap) -> None:
        if not heat_map.looks_like(self.heat_map):
            self.heat_map = heat_map
            self.setAccessibleName(heat_map.title)
            self.show_diagram(partial(heat_diagram, heat_map))

    def value_at(self, point: QPointF) -> str:
        chart, place = self.heat_map, point / theme.text_scale()
        cell = grid_of(chart, self.room).cell_at(place.x(), place.y()) if chart.names else None
        if cell is None or NAMES in cell or np.isnan(chart.values[cell]):
            return ""
        row, column = (chart.names[index] for index in cell)
        value = format(chart.values[cell], chart.number_format)
        if chart.x_label:
            return f"{chart.y_label}: {row}\n{chart.x_label}: {column}\n{value}"
        return f"{row} against {column}\n{value}"

    def _without_title(self) -> DiagramView:
        """A figure has a title of its own."""
        view = DiagramView()
        view.resize(self.size())
        view.show_diagram(partial(heat_diagram, replace(self.heat_map, title="")))
        return view
