"""A few classes' histograms of one quantity, laid over each other."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from hnbapp.report.marks import KeyEntry, class_key
from hnbapp.ui import theme
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import Painted, PlotArea, faint, pen


class HistogramPlot(Painted):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.histograms = HistogramChart("", "", np.arange(2.0), np.zeros((1, 0)), [], [])
        self._marked: float | None = None
        self.exporter = Exporter(self, lambda: self.histograms.sheet(), key=self._key)

    def show_histograms(self, histograms: HistogramChart) -> None:
        self.histograms = histograms
        self.update()

    def mark(self, value: float | None) -> None:
        """Draw an upright line at a value."""
        if value != self._marked:
            self._marked = value
            self.update()

    def _key(self) -> list[KeyEntry]:
        return class_key(self.histograms.names, self.histograms.colours)

    @property
    def _area(self) -> PlotArea:
        shown = self.histograms
        top = max(shown.least_top, 1.05 * float(shown.heights.max(initial=0))) or 1.0
        return PlotArea.inside(QRectF(self.rect()), (float(shown.edges[0]), float(shown.edges[-1])), (0, top))

    def words_at(self, point: QPointF) -> str:
        return self.histograms.x_label

    def value_at(self, point: QPointF) -> str:
        return self._area.reading(point, self.histograms.x_label, self.histograms.y_label)

    def backdrop_inputs(self) -> Iterable[object]:
        return (self.histograms,)

    def paint_backdrop(self, painter: QPainter) -> None:
        shown, area = self.histograms, self._area
        area.draw_axes(painter, shown.x_label, shown.y_label)
        x, is_crowd = np.repeat(shown.edges, 2), len(shown.colours) > 8
        for index in sorted(range(len(shown.colours)), key=lambda each: each in shown.filled):
            ink, y = theme.colour(shown.colours[index]), np.r_[0, np.repeat(shown.heights[:, index], 2), 0]
            outline = list(map(QPointF, area.x(x).tolist(), area.y(y).tolist()))
            is_solid = index in shown.filled
            stands_back = not is_solid and (is_crowd or (bool(shown.filled) and len(shown.colours) > 2))
            painter.setPen(pen(faint(ink, 0.5), 1) if stands_back else pen(ink, 1.6))
            painter.setBrush(faint(ink, 0.6 if is_solid else 0.0 if stands_back else 0.13))
            painter.drawPolygon(outline)

    def paint_live(self, painter: QPainter) -> None:
        if self._marked is not None and not theme.is_exporting():
            area = self._area
            value = float(np.clip(self._marked, *area.x_range))
            area.draw_line(painter, (value, value), area.y_range, pen(theme.current().text, 2))
