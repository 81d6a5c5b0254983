"""Three classes with an arrow from each to the next, labelled with that pair's odds."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from hnbapp.coupling.triangle import CORNERS, HEIGHT
from hnbapp.coupling.working import CYCLE
from hnbapp.report.coupling_words import odds_text
from hnbapp.report.coupling_working import Cycle
from hnbapp.ui import theme
from hnbapp.ui.pairwise.views.arrow import draw_arrow
from hnbapp.ui.widgets.painted import CENTRE, Align, Painted, draw_marker, text_height, write

_WIDEST_SIDE = 380


class CycleView(Painted):
    def __init__(self) -> None:
        super().__init__("")
        self.cycle = Cycle("", np.zeros(3))
        self._names: Sequence[str] = ()
        self._colours: Sequence[int] = ()

    def show_cycle(self, cycle: Cycle, names: Sequence[str], colours: Sequence[int]) -> None:
        self.cycle, self._names, self._colours = cycle, names, colours
        self.setAccessibleName(cycle.title)
        self.setAccessibleDescription("The odds are " + ", ".join(map(odds_text, cycle.log_odds)))
        self.update()

    def paint_live(self, painter: QPainter) -> None:
        if not self._names:
            return
        line, colours = text_height(1.15), theme.current()
        # Above and below the triangle there is room for a name and a weight, and above them for the title.
        above, below = 3.7 * line, 2.6 * line
        side = min(
            self.width() - 3 * line, (self.height() - above - below) / HEIGHT, theme.pixels(_WIDEST_SIDE)
        )
        top = (self.height() - above - below - side * HEIGHT) / 2
        corners = [
            QPointF((self.width() - side) / 2 + x, top + above + y) for x, y in (side * CORNERS).tolist()
        ]
        painter.setPen(colours.text)
        painter.setFont(theme.font(1.15, bold=True))
        write(painter, QRectF(0, top, self.width(), line), self.cycle.title, CENTRE)
        size = float(np.clip(side / theme.pixels(170), 1, 1.6))
        for i, j, log_odds in zip(*CYCLE, self.cycle.log_odds.tolist(), strict=True):
            edge, margin = QLineF(corners[i], corners[j]), 0.8 * line / max(side, 1)
            draw_arrow(painter, edge.pointAt(margin), edge.pointAt(1 - margin))
            _plate(painter, edge.center(), odds_text(log_odds), size)
            draw_marker(painter, corners[i], self._colours[i], 1.7)
            self._draw_name(painter, i, corners[i])
        if side > theme.pixels(190):
            centre = (corners[0] + corners[1] + corners[2]) / 3
            painter.setPen(colours.accent)
            painter.setFont(theme.font(size * 0.85, bold=True))
            product = f"Product\n{odds_text(self.cycle.log_odds.sum())}"
            painter.drawText(QRectF(-side, -side, 2 * side, 2 * side).translated(centre), CENTRE, product)

    def _draw_name(self, painter: QPainter, index: int, corner: QPointF) -> None:
        line, weights = text_height(1.15), self.cycle.log_weights
        lines = [self._names[index], *([] if weights is None else [f"weight {odds_text(weights[index])}"])]
        top = corner.y() + (0.6 * line if index else -(len(lines) + 0.6) * line)
        for place, text in enumerate(lines):
            painter.setFont(theme.font(1.15 if place == 0 else 1.05, bold=place == 0))
            painter.setPen(theme.colour(self._colours[index]) if place == 0 else theme.current().text)
            width = min(painter.fontMetrics().horizontalAdvance(text) + 2, self.width() / 2 - 4)
            left = max(0, min(corner.x() - width / 2, self.width() - width))
            write(painter, QRectF(left, top + place * line, width, line), text, Align.AlignCenter)


def _plate(painter: QPainter, centre: QPointF, text: str, size: float) -> None:
    font = theme.font(size, bold=True)
    box = QRectF(
        0, 0, QFontMetrics(font).horizontalAdvance(text) + theme.pixels(12), QFontMetrics(font).height()
    )
    box.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.blend(theme.current().well, theme.current().selected, 0.5))
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(theme.current().text)
    painter.setFont(font)
    painter.drawText(box, CENTRE, text)
