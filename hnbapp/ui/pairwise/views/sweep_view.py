"""The two methods' posteriors as one prior goes from 0 to 1."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint

from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.problem import with_share
from hnbapp.report.content import LineChart, Sheet
from hnbapp.report.line_chart import line_plot
from hnbapp.report.marks import CARD, MUTED, Ink, Line, Mark, Points, class_entry
from hnbapp.report.names import short
from hnbapp.report.pairwise.matrix import sweep_charts
from hnbapp.report.rounding import even_ticks
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.plot_view import PlotView


class _Plot(PlotView):
    def __init__(self, method: str) -> None:
        super().__init__(METHODS[method].title)
        self._chart = LineChart("", "", "", [])

    def show_chart(self, chart: LineChart) -> None:
        self._chart = chart
        plot = line_plot(chart)
        # Two plots share the height, which leaves room for only a short title and few numbers.
        self.show_plot(replace(plot, y=plot.y._replace(title="Posterior", ticks=even_ticks(0, 1, 2))))

    def move_cursor(self, prior: float) -> None:
        cursor: list[Mark] = [Line([(prior, 0), (prior, 1)], MUTED)]
        for line in self._chart.series:
            if not line.dashed:
                place = (prior, float(np.interp(prior, line.x, line.y)))
                cursor += [Points([place], Ink(line.colour), 10), Points([place], CARD, 4.5)]
        self.show_plot(replace(self.plot, cursor=cursor))

    def value_at(self, pixel: QPoint) -> str:
        prior = float(self.place_at(pixel)[0])
        values = (f"{line.name}: {np.interp(prior, line.x, line.y):.2f}" for line in self._chart.series)
        return "\n".join([f"{self._chart.x_label}: {prior:.2f}", *values])


class SweepView(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.charts: list[LineChart] = []
        self._names: tuple[str, ...] = ()
        self._drawn_for: tuple[object, ...] = ()
        self.choice = Choice(
            "The class whose prior goes from 0 to 1", {}, lambda key: state.set_focus(int(key))
        )
        self.choice.limit_width(6)
        self.controls = panel(row(label("Vary the prior of", "muted"), (self.choice, 1)))
        self._plots, self._legend = [_Plot(method) for method in HEADLINE], Legend()
        key = ElidedLabel("Solid: priors before. Dashed: priors after.", "muted")
        titled = []
        for plot in self._plots:
            title = ElidedLabel(plot.accessibleName())
            theme.set_font(title, 1.08, bold=True)
            titled.append(column(title, (plot, 1), gap=0))
        picture = panel(column(*((each, 1) for each in titled), self._legend, key, gap=2))
        picture.setAccessibleName("Posteriors as one prior goes from 0 to 1")
        self.exporter = Exporter(picture, self._sheet)
        self.setLayout(column(self.controls, (picture, 1), gap=4))

    def refresh(self) -> None:
        problem, focus, colours = self.state.problem, self.state.focus, self.state.colours
        if problem.names != self._names:
            self._names = problem.names
            self.choice.set_options({str(index): short(name) for index, name in enumerate(problem.names)})
        self.choice.select(str(focus))
        # Dragging the swept prior leaves the others' proportions alone, so it moves only the cursor.
        others = with_share(problem.priors, focus, np.array([0.5])).round(9)
        given = (*problem.given_to("bradley_terry"), problem.logits, problem.trained, others)
        inputs = (problem.names, colours, focus, *(each.tobytes() for each in given if each is not None))
        if inputs != self._drawn_for:
            self._drawn_for = inputs
            self.charts = sweep_charts(problem, focus, colours)
            for plot, chart in zip(self._plots, self.charts, strict=True):
                plot.show_chart(chart)
            solid = [line for line in self.charts[0].series if not line.dashed]
            self._legend.show_key(
                [class_entry(line.name.removesuffix(" before"), line.colour) for line in solid]
            )
        for plot in self._plots:
            plot.move_cursor(float(problem.priors[focus]))

    def _sheet(self) -> Sheet:
        lines = [
            replace(line, name=f"{chart.title}: {line.name}")
            for chart in self.charts
            for line in chart.series
        ]
        return replace(self.charts[0], title="Sweep", series=lines).sheet()
