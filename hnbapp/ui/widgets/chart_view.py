"""Shows a ``LineChart`` between its title and its key."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from hnbapp.report.content import LineChart
from hnbapp.report.line_chart import line_plot, places_of
from hnbapp.report.marks import Ink, Line
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import ElidedLabel, column
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.plot_view import PlotView

_REACH_PIXELS = 16


class _Curves(PlotView):
    """Near a curve, it gives that curve's values without waiting for the pointer to rest."""

    chart = LineChart("", "", "", [])

    def value_at(self, pixel: QPoint) -> str:
        return self._nearest_point(pixel) or super().value_at(pixel)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.show_tip(event.position().toPoint(), self._nearest_point(event.position().toPoint()))

    def _nearest_point(self, pixel: QPoint) -> str:
        chart, area = self.chart, self.area
        nearest, text = float(theme.pixels(_REACH_PIXELS)), ""
        for line in chart.series:
            across, up = places_of(chart, line.x, line.y).T
            x, y = area.x(across) - pixel.x(), area.y(up) - pixel.y()
            known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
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


class ChartView(QWidget):
    def __init__(self, *, titled: bool = True) -> None:
        super().__init__()
        self.curves = _Curves("")
        self._title, self._legend = ElidedLabel(), Legend()
        self.setLayout(column(self._title, (self.curves, 1), self._legend, gap=2))
        self._title.setVisible(titled)
        theme.set_font(self._title, 1.08, bold=True)
        self.exporter = Exporter(self.curves, lambda: self.chart.sheet(), key=lambda: self.chart.key())

    @property
    def chart(self) -> LineChart:
        return self.curves.chart

    def show_chart(self, chart: LineChart, cursor: float | None = None) -> None:
        """``cursor`` puts an upright line at this x."""
        plot = line_plot(chart)
        if cursor:
            ends = places_of(chart, np.full(2, cursor), np.array([plot.y.start, plot.y.end]))
            plot = replace(plot, cursor=[Line(ends, Ink("muted", 0.3), 2)])
        self.curves.chart = chart
        self.curves.setAccessibleName(chart.title)
        self.curves.show_plot(plot)
        self._title.setText(chart.title)
        self._legend.show_key(plot.key)
