"""The picture that a lesson has measured: a chart, or histograms."""

from PySide6.QtWidgets import QStackedWidget

from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.widgets.basics import ElidedLabel, column, panel
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.histograms import HistogramPlot
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer


class PictureView(Observer):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state.changed)
        self._state = state
        self.chart, self.histograms = ChartView(titled=False), HistogramPlot("Histograms")
        self._title, self._legend, self._stack = ElidedLabel(), Legend(), QStackedWidget()
        theme.set_font(self._title, 1.25, bold=True)
        self._stack.addWidget(self.chart)
        self._stack.addWidget(panel(column((self.histograms, 1), self._legend, gap=2)))
        self.setLayout(column(self._title, (self._stack, 1)))

    def refresh(self) -> None:
        if (picture := self._state.picture) is None:
            return
        self._title.setText(picture.title)
        self._stack.setCurrentIndex(isinstance(picture, HistogramChart))
        if isinstance(picture, HistogramChart):
            self.histograms.show_histograms(picture)
            self._legend.set_entries(
                (name, colour, False) for name, colour in zip(picture.names, picture.colours, strict=True)
            )
        else:
            self.chart.show_chart(picture)
