"""The stages of One frame: its sound, its spectrum, and its features' bins with what each adds."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import ACCENT, MUTED, KeyEntry
from hnbapp.speech.evidence.explain import FrameStep
from hnbapp.speech.features import units
from hnbapp.speech.features.feature_set import Spectrum
from hnbapp.speech.signal.windowing import FRAME
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import (
    CENTRE,
    LEFT,
    RIGHT,
    Align,
    Painted,
    PlotArea,
    faint,
    pen,
    text_height,
    write,
    write_to_fit,
)
from hnbapp.ui.wording import signed

_SHOWN_FEATURES = 3
_LIKE_HUES = 20
_SPECTRUM_KEY = [KeyEntry("Spectrum", MUTED, "none"), KeyEntry("Envelope", ACCENT, "none")]


def _heading(painter: QPainter, left: float, width: float, text: str, *, leads_on: bool = True) -> float:
    """A stage's title, with an arrow to the next. Returns its height."""
    box = QRectF(left, 0, width, text_height(1.0) * 1.3)
    painter.setFont(theme.font(bold=True))
    painter.setPen(theme.current().text)
    write(painter, box.adjusted(0, 0, -theme.pixels(18) * leads_on, 0), text)
    painter.setPen(theme.current().accent)
    painter.drawText(box.adjusted(0, 0, -4, 0), RIGHT, "→" * leads_on)
    return box.height()


class WaveformPlot(Painted):
    def __init__(self) -> None:
        super().__init__("Waveform of the frame")
        self._milliseconds = np.arange(FRAME) * 1000 / RATE
        self._samples: Floats = np.zeros(FRAME)
        self._area = PlotArea(QRectF(), (0, 1), (0, 1))
        self.exporter = Exporter(
            self,
            lambda: Sheet(
                "Waveform", ["Time (ms)", "Sample"], np.c_[self._milliseconds, self._samples].tolist()
            ),
        )

    def show_window(self, window: Floats) -> None:
        self._samples = window[-FRAME:]
        self.update()

    def value_at(self, point: QPointF) -> str:
        return self._area.reading(point, "Time (ms)", "Pressure (peak = 1)")

    def paint_backdrop(self, painter: QPainter) -> None:
        top = _heading(painter, 0, self.width(), "1  Sound")
        self._area = PlotArea.inside(
            QRectF(self.rect()).adjusted(0, top, 0, 0), (0, 30), (-1.05, 1.05), digits=2
        )
        self._area.draw_axes(
            painter, "Time (ms)", "Pressure (peak = 1)", y_ticks=[(-1, "−1"), (0, "0"), (1, "1")]
        )

    def paint_live(self, painter: QPainter) -> None:
        scaled = self._samples / (np.abs(self._samples).max() or 1)
        self._area.draw_line(painter, self._milliseconds, scaled, pen(theme.current().accent, 1.1))


class SpectrumPlot(Painted):
    def __init__(self) -> None:
        super().__init__("Spectrum and envelope of the frame")
        self.spectrum, self._key = Spectrum(*np.zeros((3, 0))), ""
        self._area = PlotArea(QRectF(), (0, 1), (0, 1))
        self.exporter = Exporter(self, self._numbers, key=lambda: _SPECTRUM_KEY)

    def show_spectrum(self, spectrum: Spectrum, key: str) -> None:
        self.spectrum, self._key = spectrum, key
        self.update()

    def words_at(self, point: QPointF) -> str:
        return f"Spectrum {self._key}"

    def value_at(self, point: QPointF) -> str:
        return self._area.reading(point, "Frequency (kHz)", "Level (dB)")

    def paint_backdrop(self, painter: QPainter) -> None:
        top = _heading(painter, 0, self.width(), "2  Spectrum")
        self._area = PlotArea.inside(QRectF(self.rect()).adjusted(0, top, 0, 0), (0, RATE / 2000), (-80, 12))
        self._area.draw_axes(painter, "Frequency (kHz)", "Level (dB)")

    def paint_live(self, painter: QPainter) -> None:
        area, colours, khz = self._area, theme.current(), self.spectrum.hertz / 1000
        painter.setClipRect(area.box)
        area.draw_line(
            painter, khz, self.spectrum.power, pen(theme.blend(colours.muted, colours.card, 0.35), 1)
        )
        area.draw_line(painter, khz, self.spectrum.envelope, pen(colours.accent, 2.8))
        painter.setFont(theme.font(0.92, bold=True))
        painter.drawText(area.box, Align.AlignTop | Align.AlignRight | Qt.TextFlag.TextWordWrap, self._key)

    def _numbers(self) -> Sheet:
        rows = np.column_stack([self.spectrum.hertz, self.spectrum.power, self.spectrum.envelope]).tolist()
        return Sheet("Spectrum", ["Frequency (Hz)", "Spectrum (dB)", "Envelope (dB)"], rows)


class FeatureSteps(Painted):
    """A row for each of the features that matter most in this frame, one for the rest, and their sum."""

    def __init__(self) -> None:
        super().__init__("What each feature adds to the log-odds")
        self.shown: list[int] = []
        self._step: FrameStep | None = None
        self._features: Sequence[str] = ()
        self._values: Floats = np.zeros(0)
        self._histograms: list[Floats] = []
        self._names, self._colours = ["", ""], [0, 0]
        self.exporter = Exporter(self, self._numbers)

    def show_step(
        self,
        step: FrameStep,
        features: Sequence[str],
        values: Floats,
        histograms: list[Floats],
        names: list[str],
        colours: list[int],
    ) -> None:
        """``histograms`` are each feature's ``[bin, 2]``. Like ``names``, they are the two leaders'."""
        self._step, self._features, self._values, self._histograms = step, features, values, histograms
        self._names, self._colours = names, colours
        self.shown = sorted(step.columns, key=lambda each: -abs(step.contributions[each]))[:_SHOWN_FEATURES]
        self.update()

    def words_at(self, point: QPointF) -> str:
        return "Feature likelihood log-odds"

    def paint_live(self, painter: QPainter) -> None:
        if (step := self._step) is None:
            return
        colours, line, edges = theme.current(), text_height(1.0), np.array([0, 0.25, 0.62, 1]) * self.width()
        for place, title in enumerate(("3  Features", "4  Their bins", "5  Log-odds")):
            top = _heading(
                painter, edges[place], edges[place + 1] - edges[place] - 4, title, leads_on=place < 2
            )
        self._draw_key(painter, QRectF(edges[1], top, edges[3] - edges[1], line))
        top += line + 2
        sums = self._sums(step)
        pitch = (self.height() - top - (0.8 + 1.4 * len(sums)) * line) / len(self.shown)
        reach = max(1.0, *(abs(value) for _, value in sums), float(np.abs(step.contributions).max()))
        for place, feature in enumerate(self.shown):
            number, bins, added = (
                QRectF(edges[n], top + place * pitch, edges[n + 1] - edges[n] - 12, pitch - 8)
                for n in range(3)
            )
            self._draw_number(painter, number, feature)
            self._draw_bins(painter, bins, self._histograms[feature], int(step.bins[feature]))
            self._draw_step(painter, added, float(step.contributions[feature]), reach)
            self._draw_ratio(painter, added, np.exp(step.log_likelihoods[feature]))
        bottom = top + len(self.shown) * pitch
        painter.setFont(theme.font(0.85))
        painter.setPen(colours.muted)
        write(
            painter,
            QRectF(edges[1], bottom - 8, edges[2] - edges[1] + 40, line),
            "Share of frames in each bin",
            LEFT,
        )
        for place, (title, value) in enumerate(sums):
            box = QRectF(0, bottom + (0.8 + 1.4 * place) * line, edges[2] - 12, 1.3 * line)
            painter.setFont(theme.font(bold=place == len(sums) - 1))
            painter.setPen(colours.text)
            write(painter, box, title, RIGHT)
            self._draw_step(
                painter, QRectF(edges[2], box.top(), edges[3] - edges[2] - 12, box.height()), value, reach
            )
        rule = bottom + (0.75 + 1.4 * (len(sums) - 1)) * line
        painter.fillRect(QRectF(edges[1], rule, edges[3] - edges[1], 1), colours.muted)

    def _sums(self, step: FrameStep) -> list[tuple[str, float]]:
        """The rows under the features. The last is what the log-odds gain."""
        sums = [("This frame in all", step.total)]
        if others := len(step.columns) - len(self.shown):
            rest = step.total - float(step.contributions[self.shown].sum())
            sums.insert(0, (f"The other {others} features", rest))
        if step.discount != 1:
            sums.append((f"Divided by k = {step.discount:g}", step.added))
        return sums

    def _draw_ratio(self, painter: QPainter, box: QRectF, heights: Floats) -> None:
        """How the two bars' heights give the step."""
        line = text_height(1.0)
        place = QRectF(box.left(), box.center().y() - theme.pixels(13) - line, box.width(), line)
        if place.top() >= box.top() - 4:
            painter.fillRect(place, theme.current().card)
            painter.setPen(theme.current().muted)
            write_to_fit(painter, place, f"ln({heights[0]:.3g} ÷ {heights[1]:.3g})", 1.0, align=CENTRE)

    def _ink(self, who: int) -> QColor:
        """In a large class two speakers can have like colours. The runner-up is then drawn in the text's."""
        first, second = map(theme.colour, self._colours)
        alike = abs(first.hue() - second.hue()) < _LIKE_HUES
        return (first, QColor(theme.current().text) if alike else second)[who]

    def _draw_key(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(theme.font(0.92))
        for who, (name, colour) in enumerate(zip(self._names, self._colours, strict=True)):
            text = f"{theme.glyph(colour)} {name}"
            width = min(box.width() / 2, painter.fontMetrics().horizontalAdvance(text) + 2)
            painter.setPen(self._ink(who))
            write(painter, QRectF(box.left(), box.top(), width, box.height()), text)
            box.translate(width + theme.pixels(10), 0)

    def _draw_number(self, painter: QPainter, box: QRectF, feature: int) -> None:
        colours, line = theme.current(), text_height(1.25)
        chip = QRectF(box.left(), box.center().y() - line, box.width(), 2 * line).intersected(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.well))
        painter.drawRoundedRect(chip, 6, 6)
        painter.setPen(colours.text)
        painter.setFont(theme.font(1.2, bold=True))
        write(painter, chip.adjusted(0, 0, 0, -chip.height() / 2), self._features[feature], CENTRE)
        painter.setFont(theme.font(1.2))
        write(
            painter,
            chip.adjusted(0, chip.height() / 2, 0, 0),
            units.value_text(self._features[feature], self._values[feature]),
            CENTRE,
        )

    def _draw_bins(self, painter: QPainter, box: QRectF, shares: Floats, chosen: int) -> None:
        colours, pitch = theme.current(), box.width() / len(shares)
        if chosen >= 0:
            painter.setPen(pen(colours.text, 1.2))
            painter.setBrush(faint(colours.selected, 0.8))
            painter.drawRect(QRectF(box.left() + chosen * pitch - 1, box.top(), pitch + 1, box.height() + 1))
        for (place, who), share in np.ndenumerate(shares):
            height = max(1.0, float(share / shares.max()) * (box.height() - 3))
            bar = QRectF(
                box.left() + (place + 0.08 + 0.42 * who) * pitch, box.bottom() - height, 0.42 * pitch, height
            )
            painter.fillRect(bar, faint(self._ink(who), 1 if place == chosen else 0.42))
        painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), colours.line)

    def _draw_step(self, painter: QPainter, box: QRectF, value: float, reach: float) -> None:
        """To the right for the leader, and to the left for the runner-up."""
        middle, half = box.center(), min(box.height() / 2 - 1, theme.pixels(11))
        painter.fillRect(QRectF(middle.x(), box.top() - 4, 1, box.height() + 8), theme.current().muted)
        bar = QRectF(middle.x(), middle.y() - half, value / reach * box.width() / 2, 2 * half).normalized()
        painter.fillRect(bar, self._ink(value < 0))
        painter.setFont(theme.font(1.15, bold=True))
        painter.setPen(theme.current().text)
        if value < 0:
            painter.drawText(box.adjusted(box.width() / 2 + 6, 0, 0, 0), LEFT, signed(value, 2))
        else:
            painter.drawText(box.adjusted(0, 0, -box.width() / 2 - 6, 0), RIGHT, signed(value, 2))

    def _numbers(self) -> Sheet:
        rows: list[list[Cell]] = []
        if step := self._step:
            for each in step.columns:
                name = self._features[each]
                value = float(units.in_units(name, self._values[each]))
                ratio = float(step.contributions[each])
                rows.append(
                    [name, value, *np.exp(step.log_likelihoods[each]).tolist(), ratio, ratio / step.discount]
                )
        likelihoods = [f"Likelihood under {name}" for name in self._names]
        columns = ["Feature", "Value", *likelihoods, "ln of their ratio", "Added to the log-odds"]
        return Sheet("What each feature adds", columns, rows)
