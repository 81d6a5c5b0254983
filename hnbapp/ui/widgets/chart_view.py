"""Draws a ``LineChart``."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip, QWidget

from hnbapp.arrays import Floats
from hnbapp.report.content import LineChart, Series
from hnbapp.report.palette import REFERENCE
from hnbapp.report.rounding import even_ticks, log_ticks
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import ElidedLabel, column
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.plot import Axes, Canvas
from hnbapp.ui.wording import tooltip

_MOST_MARKERS = 25
_BAND_ALPHA = 40
_REACH_PIXELS = 16


class _Line:
    def __init__(self, axes: Axes) -> None:
        self.low, self.high = pg.PlotCurveItem(), pg.PlotCurveItem()
        self.band = pg.FillBetweenItem(self.low, self.high)
        self.curve = pg.PlotCurveItem(antialias=True, connect="finite")
        self.points = pg.ScatterPlotItem(pen=None, antialias=True, useCache=False)
        self.items = (self.band, self.curve, self.points)
        for item in self.items:
            axes.addItem(item)


class ChartView(QWidget):
    def __init__(self, *, titled: bool = True) -> None:
        super().__init__()
        self.chart = LineChart("", "", "", [])
        self.canvas = Canvas("")
        self.axes = self.canvas.add_axes("", "")
        self.axes.show_grid()
        self._title, self._legend = ElidedLabel(), Legend()
        self._lines: list[_Line] = []
        self.setLayout(column(self._title, (self.canvas, 1), self._legend, gap=2))
        self._title.setVisible(titled)
        theme.set_font(self._title, 1.08, bold=True)
        self.exporter = Exporter(self.canvas, lambda: self.chart.sheet(), key=lambda: self.chart.key())
        theme.changed.connect(self._draw)
        self.canvas.scene().sigMouseMoved.connect(self._point)

    def show_chart(self, chart: LineChart) -> None:
        self.chart = chart
        self.canvas.setAccessibleName(chart.title)
        self._title.setText(chart.title)
        self._legend.set_entries((line.name, line.colour, line.dashed) for line in chart.series)
        self.axes.set_labels(chart.x_label, chart.y_label)
        self._draw()

    def value_at(self, place: QPointF) -> str:
        """The values at the point of a line that is nearest to a place on the canvas, if one is near."""
        chart, box = self.chart, self.axes.getViewBox()
        pointer, (across, up) = box.mapSceneToView(place), box.viewPixelSize()
        nearest, text = float(theme.pixels(_REACH_PIXELS)), ""
        for line in chart.series if box.sceneBoundingRect().contains(place) else ():
            x = (_placed(line.x, chart.log_x) - pointer.x()) / across
            y = (_placed(line.y, chart.log_y) - pointer.y()) / up
            known = np.flatnonzero(np.isfinite(x + y))
            if not len(known):
                continue
            at = known[np.abs(x[known]).argmin()]
            in_order = known[np.argsort(x[known])]
            distance = min(np.hypot(x[at], y[at]), abs(np.interp(0, x[in_order], y[in_order])))
            if distance < nearest:
                nearest = distance
                text = f"{line.name}\n{chart.x_label}: {line.x[at]:.4g}\n{chart.y_label}: {line.y[at]:.3g}"
                if line.low is not None and line.high is not None:
                    text += f" ({line.low[at]:.3g} to {line.high[at]:.3g})"
        return text

    def _point(self, place: QPointF) -> None:
        text = self.value_at(place)
        QToolTip.showText(QCursor.pos(), tooltip(text) if text else "", self.canvas)

    def _draw(self) -> None:
        chart = self.chart
        while len(self._lines) < len(chart.series):
            self._lines.append(_Line(self.axes))
        for index, line in enumerate(self._lines):
            for item in line.items:
                item.setVisible(index < len(chart.series))
        for line, series in zip(self._lines, chart.series, strict=False):
            self._draw_series(line, series)
        ys = [y for series in chart.series for y in (series.y, series.low, series.high) if y is not None]
        self._fit("bottom", [series.x for series in chart.series], chart.log_x)
        self._fit("left", [np.array(chart.y_range)] if chart.y_range else ys, chart.log_y)

    def _draw_series(self, line: _Line, series: Series) -> None:
        x, y = _placed(series.x, self.chart.log_x), _placed(series.y, self.chart.log_y)
        colour, known = theme.colour(series.colour), np.isfinite(x + y)
        line.curve.setData(x, y, pen=self.canvas.pen(colour, dashed=series.dashed), connect="finite")
        # Even an unmarked line carries a marker or two, so that colour is not its only cue.
        spacing = -(-len(x) // _MOST_MARKERS) if self.chart.markers else max(1, len(x) // 2)
        first = 0 if self.chart.markers else (7 + 5 * series.colour) % spacing
        marked = np.flatnonzero(known & (series.colour != REFERENCE))[first :: max(1, spacing)]
        line.points.setData(
            x[marked], y[marked], symbol=theme.symbol(series.colour), size=theme.pixels(8),
            pen=pg.mkPen(colour), brush=theme.current().card if series.dashed else colour,
        )  # fmt: skip
        line.band.setVisible(series.low is not None)
        if series.low is not None and series.high is not None:
            low, high = _placed(series.low, self.chart.log_y), _placed(series.high, self.chart.log_y)
            known &= np.isfinite(low + high)
            line.low.setData(x[known], low[known])
            line.high.setData(x[known], high[known])
            colour.setAlpha(_BAND_ALPHA)
            line.band.setBrush(colour)

    def _fit(self, side: str, arrays: list[Floats], is_log: bool) -> None:
        values = _placed(np.concatenate([np.empty(0), *arrays]), is_log)
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        self.axes.getAxis(side).setTicks([log_ticks(low, high) if is_log else even_ticks(low, high)])
        (self.axes.setXRange if side == "bottom" else self.axes.setYRange)(low, high, padding=0.03)


def _placed(values: Floats, is_log: bool) -> Floats:
    values = np.asarray(values, dtype=float)
    return np.log10(np.where(values > 0, values, np.nan)) if is_log else values
