"""Widgets that move thirty times a second. What stands still is painted once and kept as a picture.

A plot with numeric axes belongs in ``PlotView``, unless ``benchmarks/live_plots.py`` shows the need.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from hnbapp.arrays import Floats
from hnbapp.report.rounding import Ticks, axis_value, even_ticks
from hnbapp.ui import glossary, theme
from hnbapp.ui.wording import tooltip

Align = Qt.AlignmentFlag
LEFT, RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter
CENTRE = Align.AlignCenter
AXIS_TEXT = 0.92
"""The size of ticks and axis titles, against ordinary text."""
_LEAST_SHRINK = 0.7


def text_height(scale: float = AXIS_TEXT) -> int:
    return QFontMetrics(theme.font(scale)).height()


def faint(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: QColor | str, width: float = 1.0, *, dashed: bool = False) -> QPen:
    """``width`` grows with the text."""
    return QPen(
        QColor(colour), width * theme.text_scale(), Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    )


def write(painter: QPainter, box: QRectF, text: str, align: Align = LEFT) -> None:
    """One line of text, cut short with an ellipsis where it would not fit."""
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, shown)


def write_to_fit(
    painter: QPainter, box: QRectF, text: str, size: float, *, bold: bool = False, align: Align = LEFT
) -> None:
    """One line of text at this size, or a little smaller if it would not fit."""
    font = theme.font(size, bold=bold)
    least = _LEAST_SHRINK * font.pixelSize()
    while font.pixelSize() > least and QFontMetrics(font).horizontalAdvance(text) > box.width():
        font.setPixelSize(font.pixelSize() - 1)
    painter.setFont(font)
    write(painter, box, text, align)


def spread_out(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Places near those wanted, within bounds and ``gap`` apart, for labels that must not overlap."""
    order, places = np.argsort(wanted).tolist(), list(wanted)
    for index in order:
        places[index] = max(places[index], low)
        low = places[index] + gap
    for index in reversed(order):
        places[index] = min(places[index], high)
        high = places[index] - gap
    return places


@dataclass(frozen=True)
class PlotArea:
    """A box of pixels, and the values at its left and right and at its bottom and top."""

    box: QRectF
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    @classmethod
    def inside(
        cls, outer: QRectF, x_range: tuple[float, float], y_range: tuple[float, float], digits: int = 3
    ) -> "PlotArea":
        """With room for the axes; ``digits`` is the length of the longest number on the vertical one."""
        line = text_height()
        left = line + 8 + digits * line * 0.48
        return cls(outer.adjusted(left, line / 2, -line * 0.85, -2 * line - 4), x_range, y_range)

    def x(self, values: ArrayLike) -> Floats:
        low, high = self.x_range
        pixels: Floats = self.box.left() + np.subtract(values, low) * (self.box.width() / (high - low or 1))
        return pixels

    def y(self, values: ArrayLike) -> Floats:
        low, high = self.y_range
        pixels: Floats = self.box.bottom() - np.subtract(values, low) * (
            self.box.height() / (high - low or 1)
        )
        return pixels

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.x(x)), float(self.y(y)))

    def x_at(self, pixel: float) -> float:
        low, high = self.x_range
        return low + (pixel - self.box.left()) / max(1.0, self.box.width()) * (high - low)

    def y_at(self, pixel: float) -> float:
        low, high = self.y_range
        return low + (self.box.bottom() - pixel) / max(1.0, self.box.height()) * (high - low)

    def reading(self, point: QPointF, x_title: str, y_title: str) -> str:
        """The two values at a pixel, if it lies between the axes."""
        if not self.box.contains(point):
            return ""
        x = axis_value(self.x_at(point.x()), self.x_range)
        y = axis_value(self.y_at(point.y()), self.y_range)
        return f"{x_title}: {x}\n{y_title}: {y}"

    def draw_axes(
        self,
        painter: QPainter,
        x_title: str,
        y_title: str,
        x_ticks: Ticks | None = None,
        y_ticks: Ticks | None = None,
        overhang: float = np.inf,
    ) -> None:
        """The last number along the bottom ends at most ``overhang`` pixels beyond the axis."""
        colours, box, line = theme.current(), self.box, text_height()
        painter.setFont(theme.font(AXIS_TEXT))
        x_ticks = (
            even_ticks(*self.x_range, min(8, int(box.width() / line / 2.6))) if x_ticks is None else x_ticks
        )
        y_ticks = (
            even_ticks(*self.y_range, min(5, int(box.height() / line / 1.3))) if y_ticks is None else y_ticks
        )
        painter.setPen(colours.muted)
        for value, text in y_ticks:
            y = round(float(self.y(value)))
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), faint(colours.line, 0.55))
            painter.drawText(QRectF(box.left() - 105, y - line / 2, 100, line), RIGHT, text)
        for value, text in x_ticks:
            x = round(float(self.x(value)))
            painter.fillRect(QRectF(x, box.bottom(), 1, 4), colours.muted)
            middle = min(x, box.right() + overhang - painter.fontMetrics().horizontalAdvance(text) / 2)
            painter.drawText(QRectF(middle - 100, box.bottom() + 3, 200, line), CENTRE, text)
        painter.fillRect(QRectF(box.left(), round(box.bottom()), box.width(), 1), colours.line)
        painter.fillRect(QRectF(round(box.left()), box.top(), 1, box.height()), colours.line)
        write(
            painter,
            QRectF(box.left() - line, box.bottom() + line + 3, box.width() + 2 * line, line),
            x_title,
            CENTRE,
        )
        numbers = max((painter.fontMetrics().horizontalAdvance(text) for _, text in y_ticks), default=0)
        painter.save()
        painter.translate(max(0.0, box.left() - numbers - 8 - line), box.center().y())
        painter.rotate(-90)
        length = box.height() + line
        write(painter, QRectF(-length / 2, 0, length, line), y_title, CENTRE)
        painter.restore()

    def draw_line(self, painter: QPainter, x: ArrayLike, y: ArrayLike, stroke: QPen) -> None:
        points = list(map(QPointF, self.x(x).tolist(), self.y(y).tolist()))
        painter.setPen(stroke)
        if stroke.style() == Qt.PenStyle.SolidLine and stroke.color().alpha() == 255:
            # Qt strokes a wide path far slower than it fills the path's segments.
            painter.drawLines([QLineF(*ends) for ends in pairwise(points)])
        else:
            painter.drawPolyline(points)


def draw_marker(painter: QPainter, centre: QPointF, index: int, scale: float = 1.0) -> None:
    """The shape of the class with this palette index, in its colour."""
    painter.setFont(theme.font(scale))
    painter.setPen(theme.colour(index))
    middle = QRectF(painter.fontMetrics().tightBoundingRect(theme.glyph(index))).center()
    painter.drawText(centre - middle, theme.glyph(index))


class Painted(QWidget):
    """Subclasses paint what stands still in ``paint_backdrop`` and what moves in ``paint_live``."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.to_paint = QRect()
        """The part that is being painted, which ``paint_live`` need not go beyond."""
        self._backdrop = QPixmap()
        self._painted_for: list[object] = []
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(90, 60)

    def sizeHint(self) -> QSize:
        return QSize(120, 80)

    def backdrop_inputs(self) -> Iterable[object]:
        """The backdrop is painted again when any of these compares unequal to what it was."""
        return ()

    def paint_backdrop(self, painter: QPainter) -> None: ...

    def paint_live(self, painter: QPainter) -> None: ...

    def words_at(self, point: QPointF) -> str:
        """The text here whose terms a tooltip should explain."""
        return self.accessibleName()

    def value_at(self, point: QPointF) -> str:
        """What the plot shows here, as plain text."""
        return ""

    def tip_at(self, point: QPointF) -> str:
        if value := self.value_at(point):
            return tooltip(value)
        return glossary.explain(self.words_at(point))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.tip_at(QPointF(event.pos())), self)
            return True
        return super().event(event)

    def hideEvent(self, event: QEvent) -> None:
        self._backdrop, self._painted_for = QPixmap(), []

    def paintEvent(self, event: QPaintEvent) -> None:
        self.to_paint = event.rect()
        with QPainter(self) as painter:
            if theme.is_exporting():
                # What a subclass notes while it paints for a file is not right for the screen.
                self._painted_for = []
                self._paint_afresh(painter)
            else:
                painter.drawPixmap(0, 0, self._kept_backdrop())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_live(painter)

    def _kept_backdrop(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        inputs = [self.size(), ratio, theme.current(), theme.text_scale(), *self.backdrop_inputs()]
        if inputs != self._painted_for:
            self._backdrop, self._painted_for = QPixmap(self.size() * ratio), inputs
            self._backdrop.setDevicePixelRatio(ratio)
            with QPainter(self._backdrop) as painter:
                self._paint_afresh(painter)
        return self._backdrop

    def _paint_afresh(self, painter: QPainter) -> None:
        painter.save()
        painter.fillRect(self.rect(), theme.current().card)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.paint_backdrop(painter)
        painter.restore()
