"""Held-out items as points to click: for vowels, the F1-F2 plane."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from hnbapp.arrays import Floats
from hnbapp.coupling.heldout import HeldOut
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.coupling_words import short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.widgets.plot import Canvas

_REACH_PIXELS = 24
_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class Plane(Canvas):
    def __init__(self, state: ClassifiersState) -> None:
        super().__init__("Held-out items")
        self.state = state
        self.axes = self.add_axes("", "")
        self._points, self._rings, self._cursor = (pg.ScatterPlotItem(antialias=True) for _ in range(3))
        for item in (self._points, self._rings, self._cursor):
            self.axes.addItem(item)
        self._labels: list[pg.TextItem] = []
        self._drawn: tuple[HeldOut, Sequence[str]] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription("Click a point, or use the arrow keys, to load its matrix.")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def place(self, item: int) -> QPointF:
        """Where an item is drawn, in the widget's pixels."""
        assert self.state.items is not None
        return QPointF(
            self.mapFromScene(self.axes.vb.mapViewToScene(QPointF(*self.state.items.places[item])))
        )

    def refresh(self) -> None:
        if (items := self.state.items) is None:
            return
        if self._drawn != (items, self.state.names):
            self._drawn = items, self.state.names
            self._draw_items(items)
        size, colours = self.scale_of_text, theme.current()
        flipped = items.places[np.flatnonzero(self.state.flipped)]
        self._rings.setData(*flipped.T, size=12 * size, brush=None, pen=self.pen(colours.text, 1.3))
        loaded = items.places[[] if self.state.loaded is None else [self.state.loaded]]
        self._cursor.setData(
            *loaded.T, symbol="crosshair", size=20 * size, brush=None, pen=self.pen(colours.text)
        )

    def restyle(self) -> None:
        super().restyle()
        self._drawn = None
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (items := self.state.items) is None or event.button() != Qt.MouseButton.LeftButton:
            return
        at = self.axes.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
        pixels = np.hypot(*((items.places - (at.x(), at.y())) / self.axes.vb.viewPixelSize()).T)
        if pixels.min() <= _REACH_PIXELS:
            self.state.pick(int(pixels.argmin()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.state.pick_next(_STEPS[event.key()])
        else:
            event.ignore()

    def _draw_items(self, items: HeldOut) -> None:
        # Phoneticians turn both axes round, so that the plane maps the mouth.
        is_mouth = self.state.speech is None
        self.axes.invertX(is_mouth)
        self.axes.invertY(is_mouth)
        self.axes.set_labels(*items.axes)
        (left, low), (right, high) = items.places.min(axis=0), items.places.max(axis=0)
        self.axes.setRange(xRange=(left, right), yRange=(low, high), padding=0.05)
        self._points.clear()
        while len(self._labels) < len(items.names):
            self._labels.append(pg.TextItem(anchor=(0.5, 0.5)))
            self.axes.addItem(self._labels[-1])
        for index, text in enumerate(self._labels):
            text.setVisible(index < len(items.names))
        backing = pg.mkColor(theme.current().card)
        backing.setAlpha(205)
        for index, (name, text) in enumerate(zip(self.state.names, self._labels, strict=False)):
            places, colour = items.places[items.truth == index], theme.colour(index)
            text.setText(short(name), color=theme.blend(colour, theme.current().text, 0.3))
            text.setFont(theme.font(self.scale_of_text * (1 if len(items.names) <= 12 else 0.8), bold=True))
            text.fill = pg.mkBrush(backing)
            x, y = np.median(places, axis=0)
            text.setPos(x, y)
            # Near a side, a name leans inward rather than be cut off.
            across = (x - left) / (right - left + 1e-12)
            text.setAnchor((1 - across if is_mouth else across, 0.5))
            colour.setAlpha(175)
            self._add_points(places, theme.symbol(index), 6.5 * self.scale_of_text, colour)
        self._add_points(items.places[items.truth < 0], "star", 16, pg.mkColor(theme.current().text))
        self._cursor.setZValue(10)

    def _add_points(self, places: Floats, symbol: str, size: float, colour: QColor) -> None:
        # A style given only once would become that of the earlier points too.
        style = {"symbol": symbol, "size": size, "brush": pg.mkBrush(colour)}
        self._points.addPoints(
            *places.T, pen=None, **{key: [one] * len(places) for key, one in style.items()}
        )

    def sheet(self) -> Sheet:
        items, names = self.state.items, self.state.names
        if items is None:
            return Sheet("Held-out items", ["Item"], [])
        flipped = set(np.flatnonzero(self.state.flipped).tolist())
        rows: list[list[Cell]] = [
            [
                items.captions[item],
                names[truth] if truth >= 0 else None,
                *items.places[item].tolist(),
                int(item in flipped),
            ]
            for item, truth in enumerate(items.truth.tolist())
        ]
        return Sheet("Held-out items", ["Item", "Class", *items.axes, "Order changes Bradley-Terry"], rows)
