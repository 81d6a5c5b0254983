"""Shows a ``Plot`` between pyqtgraph's axes, and gives the value under the pointer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPixmap, Qt
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QToolTip, QWidget

from hnbapp.arrays import Floats
from hnbapp.report.marks import Axis, Plot, Size
from hnbapp.report.rounding import even_ticks
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import PlotArea, text_height
from hnbapp.ui.widgets.plot import Canvas
from hnbapp.ui.widgets.screen_marks import paint_marks
from hnbapp.ui.wording import tooltip

_EMPTY = Plot("", Axis("", 0, 1), Axis("", 0, 1), [])


class _Layer(QGraphicsWidget):
    """It lies over the whole canvas, so that its coordinates are the canvas's pixels."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None = None) -> None:
        self._draw(painter)


class PlotView(Canvas):
    def __init__(self, name: str) -> None:
        # pyqtgraph sends events while it is being built.
        self.plot = _EMPTY
        super().__init__(name)
        self.axes = self.add_axes("", "")
        self._still = QPixmap()
        self._painted_for: tuple[object, ...] = ()
        self._layer = _Layer(self._paint)
        self._layer.setZValue(1)
        self.scene().addItem(self._layer)
        self.axes.getViewBox().sigResized.connect(self._fit)

    @property
    def area(self) -> PlotArea:
        x, y = self.plot.x, self.plot.y
        box = self.axes.getViewBox()
        return PlotArea(box.mapRectToScene(box.rect()), (x.start, x.end), (y.start, y.end))

    @property
    def room(self) -> Size:
        """The room between the axes, in pixels that grow with the text."""
        size = self.area.box.size() / theme.text_scale()
        return Size(max(1.0, size.width()), max(1.0, size.height()))

    def show_plot(self, plot: Plot) -> None:
        """Give the same ``marks`` again while they have not changed, and they are not painted again."""
        old = self.plot
        self.plot = plot
        if (old.x, old.y) != (plot.x, plot.y):
            self.axes.set_labels(plot.x.title, plot.y.title)
            self._set_axes()
        self._layer.update()

    def refresh(self) -> None:
        """Called when ``room`` changes, for a plot whose names are placed to fit it."""

    def place_at(self, pixel: QPoint) -> Floats:
        return np.array([self.area.x_at(pixel.x()), self.area.y_at(pixel.y())])

    def value_at(self, pixel: QPoint) -> str:
        return self.area.reading(QPointF(pixel), self.plot.x.title, self.plot.y.title)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if QToolTip.isVisible():
            self._show_value(event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._show_value(event.pos()):
            return True
        return bool(super().viewportEvent(event))

    def _show_value(self, pixel: QPoint) -> bool:
        text = self.value_at(pixel) if self.area.box.contains(pixel) else ""
        QToolTip.showText(self.mapToGlobal(pixel), tooltip(text) if text else "", self)
        return bool(text)

    def _fit(self) -> None:
        self._layer.resize(self.width(), self.height())
        self._set_axes()
        self.refresh()

    def _set_axes(self) -> None:
        x, y = self.plot.x, self.plot.y
        box = self.area.box
        self.axes.invertX(x.start > x.end)
        self.axes.invertY(y.start > y.end)
        self.axes.setRange(xRange=sorted((x.start, x.end)), yRange=sorted((y.start, y.end)), padding=0)
        for side, axis, most in (
            ("bottom", x, min(8, int(box.width() / text_height() / 3))),
            ("left", y, min(5, int(box.height() / text_height() / 1.5))),
        ):
            self.axes.getAxis(side).setTicks([axis.ticks or even_ticks(axis.start, axis.end, most)])

    def _paint(self, painter: QPainter) -> None:
        area = self.area
        painter.setClipRect(area.box.adjusted(-1, -1, 1, 1))
        if theme.is_exporting():
            paint_marks(painter, area, [*self.plot.marks, *self.plot.moving])
        else:
            painter.drawPixmap(0, 0, self._still_marks(area))
            painter.setClipping(False)
            paint_marks(painter, area, [*self.plot.moving, *self.plot.cursor])

    def _still_marks(self, area: PlotArea) -> QPixmap:
        ratio = self.devicePixelRatioF()
        inputs = (self.plot.marks, area, ratio, theme.current(), theme.text_scale())
        if inputs != self._painted_for:
            self._painted_for = inputs
            self._still = QPixmap(self.size() * ratio)
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(Qt.GlobalColor.transparent)
            with QPainter(self._still) as painter:
                paint_marks(painter, area, self.plot.marks)
        return self._still
