"""The held-out rows on the shared map, to be clicked or stepped through."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from hnbapp.arrays import Floats
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.widgets.cloud_map import CloudMap, Clouds
from hnbapp.ui.widgets.painted import PlotArea

_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class RowMap(CloudMap):
    def __init__(self, state: ClassifiersState) -> None:
        super().__init__("Held-out rows")
        self._state, self._rows = state, np.zeros(0, dtype=int)
        self._drawn_for: tuple[object, ...] = ()
        self.picked.connect(state.pick)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleDescription("Click a point, or use the arrow keys, to load its matrix.")

    def refresh(self) -> None:
        state = self._state
        if (items := state.items) is None:
            return
        rows = state.shown
        if (inputs := (state.source, items.names, rows.tobytes())) != self._drawn_for:
            self._drawn_for, self._rows = inputs, rows
            self.show_clouds(
                Clouds(
                    items.places[rows], items.truth[rows], items.names, state.matrix.colours, *items.axes,
                    reversed_axes=items.reversed_axes, extent=items.places,
                )
            )  # fmt: skip
        self.mark(items.places[state.ringed], items.places[[state.picked]])

    def draw_under_points(self, painter: QPainter, area: PlotArea) -> None:
        """The rows that the resample leaves out."""
        if self.clouds.extent is not None:
            left_out = np.delete(self.clouds.extent, self._rows, axis=0)
            area.draw_dots(painter, left_out, QColor(theme.current().line), 3)

    def pickable(self) -> Floats:
        """Every row, also one that the resample leaves out."""
        return self.clouds.points if self.clouds.extent is None else self.clouds.extent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self._state.pick_next(_STEPS[event.key()])
        else:
            event.ignore()
