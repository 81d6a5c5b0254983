"""The first two stages of One frame, its sound and its spectrum, and the heading that every stage has."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from hnbapp.arrays import Floats
from hnbapp.report.speakers import frame
from hnbapp.speech.features.feature_set import Spectrum
from hnbapp.speech.signal.windowing import FRAME
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import RIGHT, Painted, text_height, write
from hnbapp.ui.widgets.plot_view import PlotView


def heading_height() -> int:
    return round(1.3 * text_height(1.0))


def draw_heading(painter: QPainter, left: float, width: float, text: str, *, leads_on: bool = True) -> None:
    """A stage's title, with an arrow if it ``leads_on`` to another."""
    box = QRectF(left, 0, width, heading_height())
    painter.setFont(theme.font(bold=True))
    if leads_on:
        painter.setPen(theme.current().accent)
        painter.drawText(box.adjusted(0, 0, -4, 0), RIGHT, "→")
        box.setWidth(width - theme.pixels(18))
    painter.setPen(theme.current().text)
    write(painter, box, text)


class _Heading(Painted):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._fit()
        theme.changed.connect(self._fit)

    def paint_backdrop(self, painter: QPainter) -> None:
        draw_heading(painter, 0, self.width(), self.accessibleName())

    def _fit(self) -> None:
        self.setFixedHeight(heading_height())


class _Stage(QWidget):
    def __init__(self, heading: str, title: str) -> None:
        super().__init__()
        self.view = PlotView(title)
        self.setLayout(column(_Heading(heading), (self.view, 1), gap=0))


class WaveformStage(_Stage):
    def __init__(self) -> None:
        super().__init__("1  Sound", frame.WAVEFORM_TITLE)
        self._samples: Floats = np.zeros(FRAME)
        self.exporter = Exporter(self.view, lambda: frame.waveform_sheet(self._samples))

    def show_window(self, window: Floats) -> None:
        self._samples = window[-FRAME:]
        self.view.show_plot(frame.waveform_plot(self._samples))


class SpectrumStage(_Stage):
    def __init__(self) -> None:
        super().__init__("2  Spectrum", frame.SPECTRUM_TITLE)
        self.spectrum = Spectrum(*np.zeros((3, 0)))
        self.exporter = Exporter(
            self.view, lambda: frame.spectrum_sheet(self.spectrum), key=lambda: self.view.plot.key
        )

    def show_spectrum(self, spectrum: Spectrum, envelope_title: str) -> None:
        self.spectrum = spectrum
        self.view.show_plot(frame.spectrum_plot(spectrum, envelope_title))
