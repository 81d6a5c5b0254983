"""The paper's opening argument: two classes whose overlap can be dragged, and three exact accuracies."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from hnbapp.arrays import Floats
from hnbapp.report.content import Sheet
from hnbapp.report.two_classes import MOST_ROWS, exact_chart, exact_headline
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.state.theory import ALL_WAYS, DISTANCE_STEP, MOST_DISTANCE, TheoryState
from hnbapp.ui.datasets.views.parts import Headline, MarkedChart
from hnbapp.ui.widgets.basics import button, column, label, panel, row, slider
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.painted import CENTRE, Painted, PlotArea, draw_marker, faint, pen, text_height, write

_REACH = 4.5
_X = np.linspace(-_REACH, _REACH, 361)


def _density(mean: float, rows: int) -> Floats:
    density: Floats = np.sqrt(rows / (2 * np.pi)) * np.exp(-rows * (_X - mean) ** 2 / 2)
    return density


class Bells(Painted):
    """Above, where one row of each class falls; below, where the mean of a set does."""

    def __init__(self, theory: TheoryState) -> None:
        super().__init__("Two classes and their overlap")
        self._theory = theory
        self._grip = (0.0, 0.0)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.exporter = Exporter(self, self._sheet)

    def _sheet(self) -> Sheet:
        half = self._theory.distance / 2
        rows = np.column_stack([_X, _density(-half, 1), _density(half, 1)]).tolist()
        return Sheet(self.accessibleName(), ["Feature", "Density of A", "Density of B"], rows)

    def _area(self, place: int, rows: int) -> PlotArea:
        height = self.height() / (2 if self._theory.ways > 2 else 1)
        box = QRectF(0, place * height, self.width(), height).adjusted(0, 1.1 * text_height(1.08), 0, -4)
        return PlotArea.inside(box, (-_REACH, _REACH), (0, 0.5 * np.sqrt(rows)), 4)

    def backdrop_inputs(self) -> Iterable[object]:
        return self._theory.distance, self._theory.size, self._theory.ways

    def paint_backdrop(self, painter: QPainter) -> None:
        self._paint_pair(painter, self._area(0, 1), 1, "One row: drag a class sideways", "Feature")
        if self._theory.ways > 2:
            size = self._theory.size
            title = f"HNB judges the mean of {size} {'row' if size == 1 else 'rows'}"
            self._paint_pair(painter, self._area(1, size), size, title, "Mean of the feature")

    def _paint_pair(self, painter: QPainter, area: PlotArea, rows: int, title: str, x_title: str) -> None:
        colours, line = theme.current(), text_height(1.08)
        area.draw_axes(painter, f"{x_title} (standard deviations)", "Density")
        painter.setFont(theme.font(1.08, bold=True))
        painter.setPen(colours.text)
        write(painter, QRectF(0, area.box.top() - 1.55 * line, self.width(), line), title)
        for index, side in enumerate((-1, 1)):
            mean, ink = side * self._theory.distance / 2, theme.colour(index)
            density = _density(mean, rows)
            # The tail on the other class's side of the boundary is the chance of a mistake.
            for shown, opacity in ((np.isfinite(_X), 0.12), (side * _X <= 0, 0.6)):
                x, y = np.r_[_X[shown][0], _X[shown], _X[shown][-1]], np.r_[0, density[shown], 0]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faint(ink, opacity))
                painter.drawPolygon(list(map(QPointF, area.x(x).tolist(), area.y(y).tolist())))
            area.draw_line(painter, _X, density, pen(ink, 2))
            peak = area.point(mean, float(density.max()))
            draw_marker(painter, peak, index, 1.2)
            name = QRectF(peak.x() + (side * 0.9 - 0.5) * line, peak.y() - line, line, line)
            write(painter, name, "AB"[index], CENTRE)
        area.draw_line(painter, (0, 0), area.y_range, pen(colours.muted, dashed=True))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self._area(0, 1).x_at(event.position().x()), self._theory.distance

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, distance = self._grip
        moved = self._area(0, 1).x_at(event.position().x()) - start
        self._theory.set_distance(distance + 2 * (moved if start >= 0 else -moved))


class TheoryView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state, theory = state, state.theory
        self.headline, self.bells, self.chart = Headline(), Bells(theory), MarkedChart()
        self.distance = slider(
            "Distance between the classes",
            0,
            round(MOST_DISTANCE / DISTANCE_STEP),
            lambda n: theory.set_distance(n * DISTANCE_STEP),
        )
        self.rows = slider("Set size", 1, MOST_ROWS, theory.set_size)
        self._distance_text = label()
        self._uncover = button("Show all three curves", theory.uncover)
        self._controls = panel(
            row(self._distance_text, (self.distance, 1), label("  Set size"), (self.rows, 1), self._uncover)
        )
        self.setLayout(
            column(
                self.headline,
                (row((self.bells, 2), (self.chart, 3), gap=2 * theme.MARGIN), 1),
                self._controls,
            )
        )

    def refresh(self) -> None:
        theory = self._state.theory
        self._controls.setVisible(not self._state.presenting)
        self.headline.say(
            exact_headline(theory.distance, theory.size, theory.ways),
            "Knowing that rows share a class gains nothing until the classifier uses it. "
            "The solid tails are the mistakes.",
        )
        self.chart.show_chart(exact_chart(theory.distance, theory.ways))
        self.chart.mark(theory.size)
        self.bells.update()
        self._uncover.setVisible(theory.ways < ALL_WAYS)
        self._distance_text.setText(f"Distance {theory.distance:.2f}")
        for control, value in (
            (self.distance, round(theory.distance / DISTANCE_STEP)),
            (self.rows, theory.size),
        ):
            with QSignalBlocker(control):
                control.setValue(value)
