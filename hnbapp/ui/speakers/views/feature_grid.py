"""Every feature's histograms for the two leading speakers, with the bin that this frame fell in."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import class_key
from hnbapp.speech.evidence.explain import FrameStep
from hnbapp.ui import theme
from hnbapp.ui.speakers.views.leading_pair import LeadingPair
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import Painted
from hnbapp.ui.wording import signed, tooltip

_CELL_SHAPE = 2.2
_GAP = 12
_ADVICE = "The leader's histogram rises and the runner-up's hangs. The box is this frame's bin."


class FeatureGrid(Painted):
    def __init__(self) -> None:
        super().__init__("Feature histograms")
        self._bins: list[tuple[int, QRectF]] = []
        self._step: FrameStep | None = None
        self._pair = LeadingPair()
        self.setMinimumSize(280, 150)
        self.exporter = Exporter(
            self, self._numbers, key=lambda: class_key(self._pair.names, self._pair.colours)
        )

    def show_step(self, step: FrameStep, pair: LeadingPair) -> None:
        self._step = step
        self._pair = pair
        self._bins = []
        self.update()

    def value_at(self, point: QPointF) -> str:
        return self._pair.bin_under(point, self._bins)

    def tip_at(self, point: QPointF) -> str:
        return tooltip(f"{self.value_at(point)}\n{_ADVICE}".strip())

    def paint_live(self, painter: QPainter) -> None:
        if (step := self._step) is None:
            return
        count = len(step.columns)
        down = max(1, round(np.sqrt(count * _CELL_SHAPE * self.height() / self.width())))
        across = math.ceil(count / down)
        width, height = self.width() / across, self.height() / down
        self._bins = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(theme.font(float(np.clip(width / theme.pixels(100), 0.7, 1.1))))
        for place, index in enumerate(step.columns):
            box = QRectF(place % across * width, place // across * height, width - _GAP, height - 3)
            self._draw_feature(painter, box, index, int(step.bins[index]), float(step.contributions[index]))

    def _draw_feature(self, painter: QPainter, box: QRectF, index: int, chosen: int, added: float) -> None:
        colours, histogram = theme.current(), self._pair.histograms[index]
        inks = [theme.colour(colour) for colour in self._pair.colours]
        number = signed(added, 1)
        room = box.width() - painter.fontMetrics().horizontalAdvance(number) - 1
        painter.setPen(colours.muted)
        name = painter.fontMetrics().elidedText(
            self._pair.features[index], Qt.TextElideMode.ElideRight, int(room)
        )
        painter.drawText(box, Qt.AlignmentFlag.AlignLeft, name)
        painter.setPen(inks[added < 0] if abs(added) >= 0.05 else QColor(colours.muted))
        # Close to its own feature's name, so that it cannot be taken for the next one's.
        after_name = painter.fontMetrics().horizontalAdvance(f"{name}  ")
        painter.drawText(box.adjusted(min(after_name, room), 0, 0, 0), Qt.AlignmentFlag.AlignLeft, number)
        plot = box.adjusted(0, painter.fontMetrics().height(), 0, 0)
        self._bins.append((index, plot))
        pitch, scale = plot.width() / len(histogram), plot.height() / 2 / histogram.max()
        middle = plot.center().y()
        painter.fillRect(plot, colours.well)
        pale = [theme.blend(ink, colours.well, 0.62) for ink in inks]
        # The leader's bars rise from the middle and the runner-up's hang from it.
        for place, (above, below) in enumerate((histogram * scale).tolist()):
            left, fills = plot.left() + place * pitch, inks if place == chosen else pale
            painter.fillRect(QRectF(left, middle - above, pitch, above), fills[0])
            painter.fillRect(QRectF(left, middle, pitch, below), fills[1])
        if chosen >= 0:
            painter.setPen(colours.text)
            painter.drawRect(QRectF(plot.left() + chosen * pitch, plot.top(), pitch, plot.height() - 1))

    def _numbers(self) -> Sheet:
        rows: list[list[Cell]] = [
            [name, place + 1, int(self._step is not None and place == self._step.bins[index]), *shares]
            for index, (name, histogram) in enumerate(
                zip(self._pair.features, self._pair.histograms, strict=True)
            )
            for place, shares in enumerate(histogram.tolist())
        ]
        return Sheet("Feature histograms", ["Feature", "Bin", "This frame", *self._pair.names], rows)
