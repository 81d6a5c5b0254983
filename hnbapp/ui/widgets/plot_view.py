"""Shows a ``Plot`` between pyqtgraph's axes, and gives the value under the pointer."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, QSize
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPixmap, Qt
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QToolTip, QWidget

from hnbapp.arrays import Floats
from hnbapp.report.marks import Axis, Diagram, Mark, Plot, Size
from hnbapp.ui import theme
from hnbapp.ui.widgets.axes import Axes
from hnbapp.ui.widgets.painted import PlotArea
from hnbapp.ui.widgets.screen_marks import paint_marks
from hnbapp.ui.wording import tooltip

_EMPTY = Plot("", Axis("", 0, 1), Axis("", 0, 1), [])


class _Layer(QGraphicsWidget):
    """It lies over the whole view, so that its coordinates are the view's pixels."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None = None) -> None:
        self._draw(painter)


class _Kept:
    """Marks as a picture, which is painted again only when they or their look change."""

    def __init__(self) -> None:
        self._picture = QPixmap()
        self._painted_for: tuple[object, ...] = ()

    def picture(self, view: QWidget, area: PlotArea, marks: Sequence[Mark], table: Diagram | None) -> QPixmap:
        ratio = view.devicePixelRatioF()
        inputs = (marks, table, area, ratio, theme.current(), theme.text_scale())
        if inputs != self._painted_for:
            self._painted_for = inputs
            self._picture = QPixmap(view.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as painter:
                _paint_between_axes(painter, area, marks, table)
        return self._picture


def _paint_between_axes(
    painter: QPainter, area: PlotArea, marks: Sequence[Mark], table: Diagram | None
) -> None:
    if table:
        beside = QRectF(0, area.box.top(), area.box.left(), area.box.height())
        paint_marks(painter, PlotArea(beside, (0, table.size.width), (table.size.height, 0)), table.marks)
    painter.setClipRect(area.box.adjusted(-1, -1, 1, 1))
    paint_marks(painter, area, marks)


class PlotView(pg.GraphicsView):
    def __init__(self, name: str) -> None:
        # pyqtgraph sends events while it is being built.
        self.plot = _EMPTY
        super().__init__()
        self.axes = Axes()
        self.setCentralItem(self.axes)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A cached background would go into an SVG or a PDF as a large image.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setMinimumSize(120, 90)
        self._ground = _Kept()
        self._marks = _Kept()
        self._layer = _Layer(self._paint)
        self._layer.setZValue(1)
        self.scene().addItem(self._layer)
        self._restyle()
        self.axes.getViewBox().sigResized.connect(self._fit)
        theme.changed.connect(self._restyle)

    def sizeHint(self) -> QSize:
        return QSize(240, 120)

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
        if (old.x, old.y, old.table) != (plot.x, plot.y, plot.table):
            self._restyle()
        self._layer.update()

    def refresh(self) -> None:
        """Called when ``room`` changes, for a plot whose names are placed to fit it."""

    def place_at(self, pixel: QPoint) -> Floats:
        return np.array([self.area.x_at(pixel.x()), self.area.y_at(pixel.y())])

    def value_at(self, pixel: QPoint) -> str:
        x, y = self.place_at(pixel).tolist()
        return f"{self.plot.x.reading(x)}\n{self.plot.y.reading(y)}"

    def show_tip(self, pixel: QPoint, text: str) -> None:
        QToolTip.showText(self.mapToGlobal(pixel), tooltip(text) if text else "", self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if QToolTip.isVisible():
            self._show_value(event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._show_value(event.pos()):
            return True
        return bool(super().viewportEvent(event))

    def _show_value(self, pixel: QPoint) -> bool:
        text = self.value_at(pixel) if self._with_table(self.area.box).contains(pixel) else ""
        self.show_tip(pixel, text)
        return bool(text)

    def _with_table(self, box: QRectF) -> QRectF:
        return box.adjusted(-box.left(), 0, 0, 0) if self.plot.table else box

    def _restyle(self) -> None:
        self.setBackground(theme.current().card)
        self.axes.label(self.plot)
        self.axes.number(self.plot.x, self.plot.y, self.room)

    def _fit(self) -> None:
        self._layer.resize(self.width(), self.height())
        self.axes.number(self.plot.x, self.plot.y, self.room)
        self.refresh()

    def _paint(self, painter: QPainter) -> None:
        plot, area = self.plot, self.area
        if theme.is_exporting():
            _paint_between_axes(painter, area, [*plot.ground, *plot.marks, *plot.moving], plot.table)
            return
        if plot.ground:
            painter.drawPixmap(0, 0, self._ground.picture(self, area, plot.ground, None))
        painter.drawPixmap(0, 0, self._marks.picture(self, area, plot.marks, plot.table))
        paint_marks(painter, area, [*plot.moving, *plot.cursor])
