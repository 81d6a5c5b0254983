"""The vowel plane, with a point to drag."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QToolTip

from hnbapp.arrays import Floats
from hnbapp.coupling.plane import MOST_VOWELS
from hnbapp.report.coupling_plane import TITLE, X_LABEL, Y_LABEL, PlanePicture
from hnbapp.report.coupling_words import GOLD
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.plane import ARROWS, PlaneState
from hnbapp.ui.pairwise.views.plane_labels import PlaneLabels
from hnbapp.ui.widgets.chart_view import log_ticks
from hnbapp.ui.widgets.painted import faint
from hnbapp.ui.widgets.plot import Canvas
from hnbapp.ui.wording import tooltip

_DOT_PIXELS = 7


def region_colour(index: int) -> QColor:
    return theme.blend(theme.current().card, theme.colour(index), 0.2 if theme.current().dark else 0.14)


def strip_colour() -> QColor:
    return theme.blend(theme.current().card, theme.current().danger, 0.7)


class PlanePlot(Canvas):
    def __init__(self, state: PlaneState) -> None:
        # pyqtgraph sends events while it is being built.
        self._picture: PlanePicture | None = None
        super().__init__(TITLE)
        self._state = state
        self._drag: object = None
        self.axes = self.add_axes(X_LABEL, Y_LABEL)
        self.axes.invertX()
        self.axes.invertY()
        self._regions = [QGraphicsPathItem() for _ in range(MOST_VOWELS)]
        self._strips = [QGraphicsPathItem() for _ in range(MOST_VOWELS)]
        self._patches = QGraphicsPathItem()
        self._clouds = [pg.ScatterPlotItem(pen=None, antialias=True) for _ in range(MOST_VOWELS)]
        self._dashed_lines = pg.PlotCurveItem(antialias=True)
        self._solid_lines = pg.PlotCurveItem(antialias=True)
        self.point = pg.ScatterPlotItem(antialias=True, useCache=False)
        self.labels = PlaneLabels(self.axes)
        drawn = [
            *self._regions,
            *self._strips,
            self._patches,
            *self._clouds,
            self._dashed_lines,
            self._solid_lines,
        ]
        for item in (*drawn, self.point):
            self.axes.addItem(item)
        for height, item in enumerate([*drawn, *self.labels.items, self.point]):
            item.setZValue(height)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.axes.getViewBox().sigResized.connect(self._arrange_labels)

    def refresh(self) -> None:
        """Draw again only what has changed, so that dragging stays quick."""
        old = self._picture
        picture = self._picture = self._state.picture
        if old is None or (old.plane, old.names) != (picture.plane, picture.names):
            self._draw_plane(picture)
        if old is not picture:
            self._draw_areas(picture)
        self.point.setPos(*self._state.spot.place)

    def restyle(self) -> None:
        super().restyle()
        self._picture = None
        if self.isVisible():
            self.refresh()

    def place_at(self, pixel: QPoint) -> Floats | None:
        """None outside the axes."""
        inside = self.axes.getViewBox().sceneBoundingRect().contains(self.mapToScene(pixel))
        return self._place(pixel) if inside else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position().toPoint())
        if place is not None and event.button() == Qt.MouseButton.LeftButton:
            self._drag = object()
            self._state.move_to(place, self._drag)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = event.position().toPoint()
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            QToolTip.hideText()
            self._state.move_to(self._place(pixel), self._drag)
        elif QToolTip.isVisible():
            self._show_tip(pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._show_tip(event.pos()):
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(QKeySequence(event.key()).toString()):
            self._state.step(*step)
        else:
            event.ignore()

    def _show_tip(self, pixel: QPoint) -> bool:
        place = self.place_at(pixel)
        text = "" if place is None else tooltip(self._state.describe(place))
        QToolTip.showText(self.mapToGlobal(pixel), text, self)
        return bool(text)

    def _place(self, pixel: QPoint) -> Floats:
        place = self.axes.getViewBox().mapSceneToView(self.mapToScene(pixel))
        return np.array([place.x(), place.y()])

    def _draw_plane(self, picture: PlanePicture) -> None:
        plane = picture.plane
        colours = theme.current()
        across, up = zip(plane.low, plane.high, strict=True)
        self.axes.setRange(xRange=across, yRange=up, padding=0)
        self.axes.getAxis("bottom").setTicks([log_ticks(*across)])
        self.axes.getAxis("left").setTicks([log_ticks(*up)])
        for item in self._clouds:
            item.clear()
        for index, cloud in enumerate(plane.clouds):
            ink = faint(theme.colour(index), 0.7)
            self._clouds[index].setData(*cloud.T, symbol=theme.symbol(index), size=_DOT_PIXELS, brush=ink)
        ends = np.concatenate([boundary.places[[0, -1]] for boundary in plane.boundaries])
        self._dashed_lines.setData(*ends.T, connect="pairs", pen=self.pen(colours.muted, 1, dashed=True))
        solid = np.concatenate([boundary.solid_ends for boundary in plane.boundaries])
        self._solid_lines.setData(*solid.T, connect="pairs", pen=self.pen(colours.text, 1.8))
        self.point.setData(
            [0, 0, 0],
            [0, 0, 0],
            size=[theme.pixels(size) for size in (21, 17, 8)],
            brush=[pg.mkBrush(ink) for ink in (colours.card, colours.text, colours.card)],
            pen=None,
        )
        self._arrange_labels()

    def _draw_areas(self, picture: PlanePicture) -> None:
        for item in (*self._regions, *self._strips):
            item.setPath(QPainterPath())
        if regions := picture.regions:
            for index, shape in enumerate(regions.before):
                _fill(self._regions[index], shape, region_colour(index))
            for item, shape in zip(self._strips, regions.strips, strict=False):
                _fill(item, shape, strip_colour())
        _fill(self._patches, picture.patches, faint(GOLD, 0.8))

    def _arrange_labels(self) -> None:
        if self._picture:
            self.labels.arrange(self._picture)


def _fill(item: QGraphicsPathItem, outlines: Sequence[Floats], ink: QColor) -> None:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for outline in outlines:
        path.addPath(pg.arrayToQPath(*outline.T))
    item.setPen(pg.mkPen(None))
    item.setBrush(ink)
    item.setPath(path)
