"""The held-out rows on a plane, to be clicked or stepped through."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from hnbapp.report.content import Cell, Sheet
from hnbapp.report.pairwise.score_pictures import ROWS_TITLE, picked_row, rows_plot, with_rings
from hnbapp.report.pairwise.scores import row_caption
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot_view import PlotView

_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_REACH_PIXELS = 24


class RowMap(PlotView):
    def __init__(self, state: ClassifiersState) -> None:
        super().__init__(ROWS_TITLE)
        self._state = state
        self._clouds = self.plot
        self._drawn_for: tuple[object, ...] = ()
        self.exporter = Exporter(self, self._sheet, key=lambda: self.plot.key)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleDescription("Click a point, or use the arrow keys, to load its matrix.")

    def refresh(self) -> None:
        state = self._state
        if (items := state.items) is None:
            return
        rows = state.shown
        if (inputs := (state.source, items.names, rows.tobytes(), self.room)) != self._drawn_for:
            self._drawn_for = inputs
            self._clouds = rows_plot(items, state.matrix.colours, rows, self.room)
        ringed = with_rings(self._clouds, items.places[state.ringed])
        self.show_plot(replace(ringed, cursor=picked_row(items.places[state.picked])))

    def value_at(self, pixel: QPoint) -> str:
        values = super().value_at(pixel)
        if (items := self._state.items) is None or (row := self._row_at(pixel)) is None:
            return values
        return f"{values}\n{row_caption(items, row)}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position().toPoint())
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            self._state.pick(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self._state.pick_next(_STEPS[event.key()])
        else:
            event.ignore()

    def _row_at(self, pixel: QPoint) -> int | None:
        """The nearest row, even one that the resample leaves out."""
        if (items := self._state.items) is None:
            return None
        x, y = items.places.T
        distances = np.hypot(self.area.x(x) - pixel.x(), self.area.y(y) - pixel.y())
        return int(distances.argmin()) if distances.min() <= theme.pixels(_REACH_PIXELS) else None

    def _sheet(self) -> Sheet:
        if (items := self._state.items) is None:
            return Sheet("", [], [])
        shown = self._state.shown
        rows: list[list[Cell]] = [
            [items.names[index] if index >= 0 else None, *place]
            for index, place in zip(items.truth[shown].tolist(), items.places[shown].tolist(), strict=True)
        ]
        return Sheet(ROWS_TITLE, ["Class", *items.axes], rows)
