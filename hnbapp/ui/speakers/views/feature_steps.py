"""The last three stages of One frame: its features, their bins, and what each adds to the log-odds."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from hnbapp.arrays import Floats
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.evidence.explain import FrameStep
from hnbapp.speech.features import units
from hnbapp.ui import theme
from hnbapp.ui.speakers.views.frame_stages import draw_heading, heading_height
from hnbapp.ui.speakers.views.leading_pair import LeadingPair
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import (
    CENTRE,
    LEFT,
    RIGHT,
    Painted,
    faint,
    pen,
    text_height,
    write,
    write_to_fit,
)
from hnbapp.ui.wording import signed

_SHOWN_FEATURES = 3
_LIKE_HUES = 20


class FeatureSteps(Painted):
    """A row for each of the features that matter most in this frame, one for the rest, and their sum."""

    def __init__(self) -> None:
        super().__init__("What each feature adds to the log-odds")
        self.shown: list[int] = []
        self._step: FrameStep | None = None
        self._values: Floats = np.zeros(0)
        self._pair = LeadingPair()
        self._bins: list[tuple[int, QRectF]] = []
        """Where each feature's histograms were last drawn."""
        self.exporter = Exporter(self, self._numbers)

    def show_step(self, step: FrameStep, pair: LeadingPair, values: Floats) -> None:
        self._step = step
        self._pair = pair
        self._values = values
        self._bins = []
        self.shown = sorted(step.columns, key=lambda each: -abs(step.contributions[each]))[:_SHOWN_FEATURES]
        self.update()

    def words_at(self, point: QPointF) -> str:
        return "Feature likelihood log-odds"

    def value_at(self, point: QPointF) -> str:
        return self._pair.bin_under(point, self._bins)

    def paint_live(self, painter: QPainter) -> None:
        if (step := self._step) is None:
            return
        self._bins = []
        colours, line, edges = theme.current(), text_height(1.0), np.array([0, 0.25, 0.62, 1]) * self.width()
        for place, title in enumerate(("3  Features", "4  Their bins", "5  Log-odds")):
            draw_heading(
                painter, edges[place], edges[place + 1] - edges[place] - 4, title, leads_on=place < 2
            )
        top: float = heading_height()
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
            self._bins.append((feature, bins))
            self._draw_number(painter, number, feature)
            self._draw_bins(painter, bins, self._pair.histograms[feature], int(step.bins[feature]))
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
            painter.setPen(theme.current().muted)
            write_to_fit(painter, place, f"ln({heights[0]:.3g} ÷ {heights[1]:.3g})", 1.0, align=CENTRE)

    def _ink(self, who: int) -> QColor:
        """In a large class two speakers can have like colours. The runner-up is then drawn in the text's."""
        first, second = map(theme.colour, self._pair.colours)
        alike = abs(first.hue() - second.hue()) < _LIKE_HUES
        return (first, QColor(theme.current().text) if alike else second)[who]

    def _draw_key(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(theme.font(0.92))
        for who, (name, colour) in enumerate(zip(self._pair.names, self._pair.colours, strict=True)):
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
        write(painter, chip.adjusted(0, 0, 0, -chip.height() / 2), self._pair.features[feature], CENTRE)
        painter.setFont(theme.font(1.2))
        write(
            painter,
            chip.adjusted(0, chip.height() / 2, 0, 0),
            units.value_text(self._pair.features[feature], self._values[feature]),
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
        painter.fillRect(QRectF(middle.x(), middle.y() - half - 2, 1, 2 * half + 4), theme.current().muted)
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
                name = self._pair.features[each]
                value = float(units.in_units(name, self._values[each]))
                ratio = float(step.contributions[each])
                rows.append(
                    [name, value, *np.exp(step.log_likelihoods[each]).tolist(), ratio, ratio / step.discount]
                )
        likelihoods = [f"Likelihood under {name}" for name in self._pair.names]
        columns = ["Feature", "Value", *likelihoods, "ln of their ratio", "Added to the log-odds"]
        return Sheet("What each feature adds", columns, rows)
