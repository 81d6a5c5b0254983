"""The two methods' posteriors as one prior goes from 0 to 1."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.report.content import LineChart, Sheet
from hnbapp.report.coupling import sweep_charts
from hnbapp.report.coupling_words import short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.painted import Painted, PlotArea, draw_marker, pen, text_height, write

_TICKS = [(0, "0"), (0.5, "0.5"), (1, "1")]


class _Plot(Painted):
    """Dragging the swept prior moves only the cursor, so the curves are kept as the backdrop."""

    def __init__(self, method: str) -> None:
        super().__init__(METHODS[method].title)
        self._chart, self._prior = LineChart("", "", "", []), 0.0
        self._colours: Sequence[int] = ()

    @property
    def area(self) -> PlotArea:
        return PlotArea.inside(QRectF(self.rect()).adjusted(0, text_height(), 0, 0), (0, 1), (0, 1))

    def draw(self, chart: LineChart, colours: Sequence[int], prior: float) -> None:
        self._chart, self._colours, self._prior = chart, colours, prior
        self.update()

    def backdrop_inputs(self) -> Iterable[object]:
        return (
            self._chart.x_label,
            self._colours,
            [(s.colour, s.y.round(6).tobytes()) for s in self._chart.series],
        )

    def paint_backdrop(self, painter: QPainter) -> None:
        area, chart = self.area, self._chart
        painter.setPen(theme.current().text)
        painter.setFont(theme.font(1.08, bold=True))
        write(painter, QRectF(area.box.left(), 0, area.box.width(), text_height(1.08)), chart.title)
        area.draw_axes(painter, chart.x_label, chart.y_label, _TICKS, _TICKS)
        for line in chart.series:
            stroke = pen(theme.colour(self._colours[line.colour]), 2, dashed=line.dashed)
            area.draw_line(painter, line.x, line.y, stroke)

    def paint_live(self, painter: QPainter) -> None:
        area, prior = self.area, self._prior
        area.draw_line(painter, [prior, prior], [0, 1], pen(theme.current().muted))
        for line in self._chart.series:
            if not line.dashed:
                place = area.point(prior, float(np.interp(prior, line.x, line.y)))
                draw_marker(painter, place, self._colours[line.colour])


class SweepView(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.charts: list[LineChart] = []
        self._names: tuple[str, ...] = ()
        self.choice = Choice(
            "The class whose prior goes from 0 to 1", {}, lambda key: state.set_focus(int(key))
        )
        self.choice.limit_width(6)
        self.controls = panel(row(label("Vary the prior of", "muted"), (self.choice, 1)))
        self._plots, self._legend = [_Plot(method) for method in HEADLINE], Legend()
        key = ElidedLabel("Solid: priors before. Dashed: priors after.", "muted")
        picture = panel(column(*((plot, 1) for plot in self._plots), self._legend, key, gap=2))
        picture.setAccessibleName("Posteriors as one prior goes from 0 to 1")
        self.exporter = Exporter(picture, self._sheet)
        self.setLayout(column(self.controls, (picture, 1), gap=4))

    def refresh(self) -> None:
        problem, focus, colours = self.state.problem, self.state.focus, self.state.colours
        if problem.names != self._names:
            self._names = problem.names
            self.choice.set_options({str(index): short(name) for index, name in enumerate(problem.names)})
        self.choice.select(str(focus))
        self.charts = sweep_charts(problem, focus)
        for plot, chart in zip(self._plots, self.charts, strict=True):
            plot.draw(chart, colours, float(problem.priors[focus]))
        shown = [line.colour for line in self.charts[0].series if not line.dashed]
        self._legend.set_entries((short(problem.names[index]), colours[index], False) for index in shown)

    def _sheet(self) -> Sheet:
        lines = [
            replace(line, name=f"{chart.title}: {line.name}")
            for chart in self.charts
            for line in chart.series
        ]
        return replace(self.charts[0], title="Sweep", series=lines).sheet()
