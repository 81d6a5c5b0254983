"""The vowel plane, with a point to drag."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QToolTip

from hnbapp.report.pairwise.plane_picture import TITLE, plane_plot, the_point
from hnbapp.ui.pairwise.state.plane import ARROWS, PlaneState
from hnbapp.ui.widgets.plot_view import PlotView


class PlanePlot(PlotView):
    def __init__(self, state: PlaneState) -> None:
        super().__init__(TITLE)
        self._state = state
        self._drag: object = None
        self._drawn_for: tuple[object, ...] = ()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def refresh(self) -> None:
        """Describe again only what has changed, so that dragging stays quick."""
        state = self._state
        if not state.is_ready:
            return
        plot = self.plot
        if (inputs := (state.picture, self.room)) != self._drawn_for:
            self._drawn_for = inputs
            plot = plane_plot(*inputs)
        self.show_plot(replace(plot, moving=the_point(state.spot.place)))

    def value_at(self, pixel: QPoint) -> str:
        return self._state.describe(self.place_at(pixel))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.area.box.contains(event.position()) and event.button() == Qt.MouseButton.LeftButton:
            self._drag = object()
            self._state.move_to(self.place_at(event.position().toPoint()), self._drag)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            QToolTip.hideText()
            self._state.move_to(self.place_at(event.position().toPoint()), self._drag)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(QKeySequence(event.key()).toString()):
            self._state.step(*step)
        else:
            event.ignore()
