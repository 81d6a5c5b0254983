"""Where each part of the Bayes' rule picture lies: a row for each speaker, and a column for each number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics

from hnbapp.ui import theme
from hnbapp.ui.speakers.state.bayes_table import BayesTable

_HEADER = 42
_FOOTER = 48
_ROW_HEIGHTS = (42, 100)
_NAME_WIDTHS = (76, 130)
_SIGN_WIDTH = 26
_HISTOGRAM_WIDTH = 2.2
"""Against an ordinary column."""


def rows_that_fit(height: int) -> int:
    return max(2, (height - theme.pixels(_HEADER + _FOOTER)) // theme.pixels(_ROW_HEIGHTS[0]))


@dataclass(frozen=True)
class Grid:
    names_width: float
    columns: list[QRectF]
    """Each reaches from the top of the first row to the bottom of the last."""
    row_height: float

    @classmethod
    def of(cls, table: BayesTable, names: Sequence[str], rows: int, width: int, height: int) -> Self:
        metrics = QFontMetrics(theme.font(1.15))
        widest = max(map(metrics.horizontalAdvance, names)) + theme.pixels(34)
        names_width = min(max(widest, theme.pixels(_NAME_WIDTHS[0])), theme.pixels(_NAME_WIDTHS[1]))
        room = height - theme.pixels(_HEADER + _FOOTER)
        row_height = min(room / rows, theme.pixels(_ROW_HEIGHTS[1]))
        shares = [1.0] * len(table.columns)
        if table.counted:
            shares[1] = _HISTOGRAM_WIDTH
        gap = theme.pixels(_SIGN_WIDTH)
        unit = (width - names_width - gap * (len(shares) - 1)) / sum(shares)
        columns = []
        left = float(names_width)
        for share in shares:
            columns.append(QRectF(left, theme.pixels(_HEADER), share * unit, rows * row_height))
            left += share * unit + gap
        return cls(names_width, columns, row_height)

    @property
    def top(self) -> float:
        return self.columns[0].top()

    @property
    def bottom(self) -> float:
        return self.columns[0].bottom()

    @property
    def bar_height(self) -> float:
        return 0.24 * self.row_height

    @property
    def number_size(self) -> float:
        """Against ordinary text. A few speakers leave room for larger numbers."""
        return min(1.9, max(1.3, self.row_height / theme.pixels(48)))

    def row_at(self, y: float) -> int | None:
        return int((y - self.top) // self.row_height) if self.top <= y < self.bottom else None

    def cell(self, row: int, column: int) -> QRectF:
        box = self.columns[column]
        return QRectF(box.left(), self.top + row * self.row_height, box.width(), self.row_height)

    def track(self, cell: QRectF) -> QRectF:
        """A full bar. The number stands above it, and there is a line of small text below it."""
        return QRectF(cell.left(), cell.top() + 0.44 * cell.height(), cell.width(), self.bar_height)

    def sign(self, cell: QRectF) -> QRectF:
        """The space to the left of a cell."""
        gap = theme.pixels(_SIGN_WIDTH)
        return QRectF(cell.left() - gap, cell.top(), gap, cell.height())
