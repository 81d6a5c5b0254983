"""Each feature's share of a drawn set's evidence, over the class histograms of the selected one."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from hnbapp.report.datasets.features import Histograms, evidence_sheet, histograms
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.validation.drawing import DrawnSet
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.bar_sheet import BarSheet
from hnbapp.ui.widgets.basics import ElidedLabel, column
from hnbapp.ui.widgets.chart_view import ChartView


class FeaturesView(QWidget):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__()
        self._state = state
        self._histograms: Histograms | None = None
        self._title, self._caption = ElidedLabel("What each feature says"), ElidedLabel(role="muted")
        theme.set_font(self._title, 1.08, bold=True)
        self.shares, self.chart = BarSheet(), ChartView(titled=False)
        self.shares.setAccessibleDescription("Select a feature to see its class histograms.")
        self.shares.selectionModel().currentRowChanged.connect(self._pick)
        self.chart.exporter.numbers = lambda: (self._histograms or self.chart.chart).sheet()
        self.shares.exporter.note = lambda: f"{self._caption.text()}."
        self.setLayout(column(self._title, self._caption, (self.shares, 4), (self.chart, 6), gap=2))

    def show_set(self, drawn: DrawnSet) -> None:
        seen, names = self._state.drawing.seen, self._state.names(drawn.data.classes)
        alone = ", taking each feature alone" if drawn.model.aode else ""
        self._caption.setText(f"For {quoted(names[drawn.truth])} against {quoted(names[drawn.rival])}{alone}")
        sides = np.where(drawn.feature_evidence(seen) < 0, drawn.rival, drawn.truth).tolist()
        self.shares.show_bars(evidence_sheet(drawn, seen), sides, self._state.drawing.feature)
        self._show_histograms()

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() != self._state.drawing.feature:
            self._state.drawing.select_feature(index.row())

    def _show_histograms(self) -> None:
        if drawn := self._state.drawing.drawn:
            self._histograms = histograms(
                drawn,
                self._state.drawing.feature,
                self._state.drawing.seen,
                self._state.names(drawn.data.classes),
            )
            self.chart.show_chart(self._histograms.chart)
