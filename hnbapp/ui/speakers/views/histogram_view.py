"""Shows a few speakers' histograms of one feature, with a line at the present frame's value."""

from dataclasses import replace

import numpy as np

from hnbapp.report.speakers.histograms import HistogramChart, histogram_plot, upright_line
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot_view import PlotView


class HistogramView(PlotView):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.histograms = HistogramChart("", "", np.arange(2.0), np.zeros((1, 0)), [], [])
        self.exporter = Exporter(self, lambda: self.histograms.sheet(), key=lambda: self.plot.key)

    def show_histograms(self, histograms: HistogramChart) -> None:
        self.histograms = histograms
        self.show_plot(histogram_plot(histograms))

    def mark(self, value: float | None) -> None:
        cursor = [] if value is None else [upright_line(self.plot, value)]
        self.show_plot(replace(self.plot, cursor=cursor))
