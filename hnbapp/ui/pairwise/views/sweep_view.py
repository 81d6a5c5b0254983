"""The two methods' posteriors as one prior goes from 0 to 1."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.report.content import LineChart, Sheet
from hnbapp.report.coupling import MOST_SWEPT_CLASSES, sweep_charts
from hnbapp.report.coupling_words import short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.plot import Canvas, LiveMarks, live_curve

_TICKS = [[(0, "0"), (0.5, "0.5"), (1, "1")]]


class _Plot(Canvas):
    """A ``ChartView`` is too slow to follow a drag; here the ranges are fixed and only the lines change."""

    def __init__(self, method: str) -> None:
        super().__init__(f"{METHODS[method].title}'s sweep")
        self.axes = self.add_axes("", "")
        self.axes.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.05)
        self.axes.show_grid()
        for side in ("left", "bottom"):
            self.axes.getAxis(side).setTicks(_TICKS)
        self._cursor = pg.PlotCurveItem()
        self.axes.addItem(self._cursor)
        self._curves = [live_curve(self.axes) for _ in range(2 * MOST_SWEPT_CLASSES)]
        self._heads = LiveMarks(self.axes)

    def draw(self, chart: LineChart, prior: float) -> None:
        self.axes.set_labels(chart.x_label, chart.y_label)
        self._cursor.setData([prior, prior], [0, 1], pen=self.pen(theme.current().muted, 1))
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(chart.series))
        for curve, line in zip(self._curves, chart.series, strict=False):
            # Every other segment left out makes a dashed line that is quicker to draw than a solid one.
            pen, connect = self.pen(theme.colour(line.colour)), "pairs" if line.dashed else "all"
            x = np.linspace(0, 1, 60) if line.dashed else line.x
            curve.setData(x, np.interp(x, line.x, line.y), pen=pen, connect=connect, antialias=True)
        solid = [line for line in chart.series if not line.dashed]
        heads = [(QPointF(prior, np.interp(prior, line.x, line.y)), line.colour) for line in solid]
        self._heads.place(heads, 9 * self.scale_of_text)


class SweepView(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.charts: list[LineChart] = []
        self._names: tuple[str, ...] = ()
        self.choice = Choice("The class whose prior is swept", {}, lambda key: state.set_focus(int(key)))
        self.choice.limit_width(6)
        self.controls = panel(row(label("Sweep the prior of", "muted"), (self.choice, 1)))
        self._titles = [ElidedLabel(METHODS[method].title) for method in HEADLINE]
        self._plots = [_Plot(method) for method in HEADLINE]
        self._legend, self._key = Legend(), ElidedLabel("Solid: priors before. Dashed: after.", "muted")
        stack = [
            column(title, (plot, 1), gap=0) for title, plot in zip(self._titles, self._plots, strict=True)
        ]
        picture = panel(column(*((each, 1) for each in stack), self._legend, self._key, gap=2))
        picture.setAccessibleName("Posteriors as one prior sweeps")
        self.exporter = Exporter(picture, self._sheet)
        self.setLayout(column(self.controls, (picture, 1), gap=4))
        for title in self._titles:
            theme.set_font(title, 1.08, bold=True)

    def refresh(self) -> None:
        problem, focus = self.state.problem, self.state.focus
        if problem.names != self._names:
            self._names = problem.names
            self.choice.set_options({str(index): short(name) for index, name in enumerate(problem.names)})
        self.choice.select(str(focus))
        self.charts = sweep_charts(problem, focus)
        for plot, chart in zip(self._plots, self.charts, strict=True):
            plot.draw(chart, float(problem.priors[focus]))
        shown = [line.colour for line in self.charts[0].series if not line.dashed]
        self._legend.set_entries((short(problem.names[index]), index, False) for index in shown)

    def _sheet(self) -> Sheet:
        lines = [
            replace(line, name=f"{chart.title}: {line.name}")
            for chart in self.charts
            for line in chart.series
        ]
        return replace(self.charts[0], title="Sweep", series=lines).sheet()
