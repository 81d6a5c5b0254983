"""The sound itself: the spectrogram with the kept frames, and one frame's waveform and spectrum."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.features.feature_set import Spectrum
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot import Canvas, live_curve

_SHOWN_FRAMES = 600
_RANGE_DB = 55
_TOP_KHZ = RATE / 2000
_KEPT_BAND_KHZ = 0.8


class Spectrogram(Canvas):
    def __init__(self) -> None:
        super().__init__("Spectrogram")
        self._axes = self.add_axes("Time (s), with the kept frames underlined", "Freq. (kHz)")
        self._image, self._kept = (pg.ImageItem(axisOrder="row-major") for _ in range(2))
        self._cursor = pg.InfiniteLine()
        for item in (self._image, self._kept, self._cursor):
            self._axes.addItem(item)
        self._axes.setYRange(-_KEPT_BAND_KHZ - 0.2, _TOP_KHZ, padding=0)
        self._axes.getAxis("left").setTicks([[(khz, str(khz)) for khz in (0, 4, 8)]])
        self._axes.getAxis("bottom").setTickSpacing(levels=[(1, 0)])
        self._start, self._decibels, self._is_kept = 0, np.zeros((0, 0)), np.zeros(0, np.uint8)
        self.exporter = Exporter(self, self._numbers)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        colours = theme.current()
        shades = pg.ColorMap([0, 0.6, 1], [QColor(c) for c in (colours.well, colours.accent, colours.text)])
        self._image.setLookupTable(shades.getLookupTable(nPts=256, alpha=False))
        marks = [pg.colorTuple(QColor(colour))[:3] for colour in (colours.card, colours.good)]
        self._kept.setLookupTable(np.repeat(np.array(marks, np.uint8), 128, axis=0))
        self._cursor.setPen(self.pen(colours.danger, 1.5))

    def show_run(self, run: Run, position: int | None) -> None:
        """Centre on the frame at ``position``, or with None keep up with the latest sound."""
        history = run.spectrogram
        end = history.end if position is None else min(history.end, position + _SHOWN_FRAMES // 2)
        self._start = start = max(history.start, end - _SHOWN_FRAMES)
        self._decibels = decibels = history.between(start, start + _SHOWN_FRAMES)
        self._axes.setXRange(
            start / FRAMES_PER_SECOND, (start + _SHOWN_FRAMES) / FRAMES_PER_SECOND, padding=0
        )
        # Left until the repaint, this would ask for a second one.
        self._axes.vb.updateMatrix()
        self._cursor.setVisible(position is not None)
        self._cursor.setValue(((position or 0) + 0.5) / FRAMES_PER_SECOND)
        for image in (self._image, self._kept):
            image.setVisible(bool(len(decibels)))
        if not len(decibels):
            return
        self._is_kept = np.isin(start + np.arange(len(decibels)), run.positions.kept()).astype(np.uint8)
        # With no speech in view, the room's own noise is not stretched to look loud.
        top = decibels.max() if self._is_kept.any() else max(0, decibels.max())
        shades = (
            ((decibels.T - (top - _RANGE_DB)) * (255 / _RANGE_DB)).clip(0, 255).astype(np.uint8, order="C")
        )
        left, width = start / FRAMES_PER_SECOND, len(decibels) / FRAMES_PER_SECOND
        self._image.setImage(shades, autoLevels=False, rect=QRectF(left, 0, width, _TOP_KHZ))
        band = QRectF(left, -_KEPT_BAND_KHZ - 0.2, width, _KEPT_BAND_KHZ)
        self._kept.setImage(255 * self._is_kept[None], autoLevels=False, rect=band)

    def _numbers(self) -> Sheet:
        bands = self._decibels.shape[1] if len(self._decibels) else 0
        columns = [f"{(band + 0.75) * RATE / 2 / bands:.0f} Hz (dB)" for band in range(bands)]
        rows: list[list[Cell]] = [
            [(self._start + index) / FRAMES_PER_SECOND, int(self._is_kept[index]), *levels]
            for index, levels in enumerate(self._decibels.tolist())
        ]
        return Sheet("Spectrogram", ["Time (s)", "Kept", *columns], rows)


class SpectrumPlot(Canvas):
    def __init__(self) -> None:
        super().__init__("Spectrum and LPC envelope")
        axes = self.add_axes("LPC envelope: frequency (kHz)", "Level (dB)")
        self._power, self._envelope = live_curve(axes), live_curve(axes)
        axes.setRange(xRange=(0, _TOP_KHZ), yRange=(-70, 5), padding=0.02)
        axes.getAxis("left").setTicks([[(level, str(level)) for level in (-60, -30, 0)]])
        axes.getAxis("bottom").setTickSpacing(levels=[(2, 0)])
        self.spectrum = Spectrum(*np.zeros((3, 0)))
        self.exporter = Exporter(self, self._numbers)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self._power.setPen(self.pen(theme.blend(theme.current().muted, theme.current().card, 0.4), 1))
        self._envelope.setPen(self.pen(theme.current().accent))

    def show_spectrum(self, spectrum: Spectrum | None) -> None:
        self.spectrum = shown = spectrum or Spectrum(*np.zeros((3, 0)))
        self._power.setData(shown.hertz / 1000, shown.power, antialias=True)
        self._envelope.setData(shown.hertz / 1000, shown.envelope, antialias=True)

    def _numbers(self) -> Sheet:
        rows = np.column_stack([self.spectrum.hertz, self.spectrum.power, self.spectrum.envelope]).tolist()
        return Sheet("Spectrum", ["Frequency (Hz)", "Spectrum (dB)", "LPC envelope (dB)"], rows)


class WaveformPlot(Canvas):
    def __init__(self) -> None:
        super().__init__("Waveform of the frame")
        axes = self.add_axes("This frame: time (ms)", "Size (peak 1)")
        self._curve = live_curve(axes)
        self._milliseconds = np.arange(FRAME) * 1000 / RATE
        self._samples: Floats = np.zeros(FRAME)
        axes.setRange(xRange=(0, 30), yRange=(-1, 1), padding=0.04)
        axes.getAxis("left").setTickSpacing(levels=[(1, 0)])
        axes.getAxis("bottom").setTickSpacing(levels=[(10, 0)])
        self.exporter = Exporter(self, self._numbers)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self._curve.setPen(self.pen(theme.current().accent, 1))

    def show_window(self, window: Floats | None) -> None:
        self._samples = np.zeros(FRAME) if window is None else window[-FRAME:]
        self._curve.setData(
            self._milliseconds, self._samples / (np.abs(self._samples).max() or 1), antialias=True
        )

    def _numbers(self) -> Sheet:
        return Sheet("Waveform", ["Time (ms)", "Sample"], np.c_[self._milliseconds, self._samples].tolist())
