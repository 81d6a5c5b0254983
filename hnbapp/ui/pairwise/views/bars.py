"""Columns of probabilities, with as many rows as there is room for."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF

from hnbapp.arrays import Floats
from hnbapp.report.marks import Diagram, Size
from hnbapp.report.pairwise.bars import HEADER, LEAST_ROW_HEIGHT, caption, probability_bars
from hnbapp.ui.state.traces import choose_rows
from hnbapp.ui.widgets.diagram_view import DiagramView


class ProbabilityBars(DiagramView):
    def __init__(self) -> None:
        super().__init__("Bars")
        self.columns: Mapping[str, Floats] = {}
        self._names: Sequence[str] = ()
        self._colours: Sequence[int] = ()
        self._standing: Floats = np.zeros(0)

    def show_columns(
        self, columns: Mapping[str, Floats], names: Sequence[str], colours: Sequence[int], standing: Floats
    ) -> None:
        """Where not every class gets a row, those with the highest ``standing`` do."""
        self.columns = columns
        self._names = names
        self._colours = colours
        self._standing = standing
        self.setAccessibleDescription("; ".join(f"{key}: {caption(p, names)}" for key, p in columns.items()))
        self.show_diagram(self._bars)

    def words_at(self, point: QPointF) -> str:
        return " ".join(self.columns)

    def _bars(self, size: Size) -> Diagram:
        room = int((size.height - HEADER) // LEAST_ROW_HEIGHT)
        if room < len(self._names):
            # The classes that are left out share a row.
            room = max(1, room - 1)
        rows = choose_rows(range(len(self._names)), self._standing, room)
        return probability_bars(self.columns, self._names, self._colours, size, rows)
