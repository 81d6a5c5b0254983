"""The paper's opening argument: two classes whose overlap can be dragged, and three exact accuracies."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from hnbapp.plurals import counted
from hnbapp.report.datasets.two_classes import (
    BELLS_NOTE,
    MOST_ROWS,
    bells_plot,
    bells_sheet,
    exact_chart,
    exact_headline,
)
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.state.theory import ALL_WAYS, DISTANCE_STEP, MOST_DISTANCE, TheoryState
from hnbapp.ui.datasets.views.parts import Headline
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, label, panel, row, slider
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.plot_view import PlotView


class _BellsPlot(PlotView):
    def __init__(self, theory: TheoryState, name: str) -> None:
        super().__init__(name)
        self._theory = theory
        self._gripped_at = 0.0
        self._distance_when_gripped = 0.0
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gripped_at = self.area.x_at(event.position().x())
        self._distance_when_gripped = self._theory.distance

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            super().mouseMoveEvent(event)
            return
        moved = self.area.x_at(event.position().x()) - self._gripped_at
        outwards = moved if self._gripped_at >= 0 else -moved
        self._theory.set_distance(self._distance_when_gripped + 2 * outwards)


class Bells(QWidget):
    """Above, where one row of each class falls; below, where the mean of a set does."""

    def __init__(self, theory: TheoryState) -> None:
        super().__init__()
        self._theory = theory
        self.of_row = _BellsPlot(theory, "One row")
        self.of_mean = _BellsPlot(theory, "The mean of a set")
        self._row_title = ElidedLabel("One row")
        self._mean_title = ElidedLabel()
        for title in (self._row_title, self._mean_title):
            theme.set_font(title, 1.08, bold=True)
        self.setLayout(column(self._row_title, (self.of_row, 1), self._mean_title, (self.of_mean, 1), gap=4))
        self.setAccessibleName("Two classes and their overlap")
        self.exporter = Exporter(
            self, lambda: bells_sheet(self.accessibleName(), theory.distance), note=lambda: BELLS_NOTE
        )

    def refresh(self) -> None:
        theory = self._theory
        self._row_title.setText("One row" if theme.is_exporting() else "One row: drag a class sideways")
        self._mean_title.setText(f"HNB judges the mean of {counted(theory.size, 'row')}")
        self.of_row.show_plot(bells_plot(theory.distance, 1, "Feature"))
        self.of_mean.show_plot(bells_plot(theory.distance, theory.size, "Mean of the feature"))
        for part in (self._mean_title, self.of_mean):
            part.setVisible(theory.ways > 2)


class TheoryView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state, theory = state, state.theory
        self.headline, self.bells, self.chart = Headline(), Bells(theory), ChartView()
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
        self.chart.show_chart(exact_chart(theory.distance, theory.ways), cursor=theory.size)
        self.bells.refresh()
        self._uncover.setVisible(theory.ways < ALL_WAYS)
        self._distance_text.setText(f"Distance {theory.distance:.2f}")
        for control, value in (
            (self.distance, round(theory.distance / DISTANCE_STEP)),
            (self.rows, theory.size),
        ):
            with QSignalBlocker(control):
                control.setValue(value)
