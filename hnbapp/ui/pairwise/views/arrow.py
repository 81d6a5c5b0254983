"""The labelled arrows between the pictures of the working."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy

from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import Align, Painted, pen, write


def draw_arrow(painter: QPainter, start: QPointF, end: QPointF, colour: str = "") -> None:
    ink, back = QColor(colour or theme.current().muted), QLineF(end, start)
    head = [end, *(end + QLineF.fromPolar(theme.pixels(12), back.angle() + turn).p2() for turn in (24, -24))]
    painter.setPen(pen(ink, 2.2))
    painter.drawLine(start, (head[1] + head[2]) / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawPolygon(head)


class Arrow(Painted):
    def __init__(self, *, upright: bool) -> None:
        super().__init__("")
        self._upright, self._backwards = upright, False
        fixed, free = QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding
        self.setSizePolicy(*((free, fixed) if upright else (fixed, free)))
        self.setMinimumSize(1, 1)

    def sizeHint(self) -> QSize:
        return QSize(theme.pixels(84), theme.pixels(32))

    def show_step(self, text: str, *, backwards: bool) -> None:
        """It points right or down, unless ``backwards``."""
        if (text, backwards) != (self.accessibleName(), self._backwards):
            self._backwards = backwards
            self.setAccessibleName(text)
            self.update()

    def backdrop_inputs(self) -> Iterable[object]:
        return self.accessibleName(), self._backwards

    def paint_backdrop(self, painter: QPainter) -> None:
        room, accent, text = QRectF(self.rect()), theme.current().accent, self.accessibleName()
        centre = room.center()
        reach = QPointF(0, room.height() / 2 - 3) if self._upright else QPointF(room.width() / 2 - 8, 0)
        reach *= -1 if self._backwards else 1
        draw_arrow(painter, centre - reach, centre + reach, accent)
        painter.setPen(accent)
        painter.setFont(theme.font(0.95, bold=True))
        if self._upright:
            write(painter, room.adjusted(centre.x() + theme.pixels(12), 0, 0, 0), text)
        else:
            above = room.adjusted(0, 0, 0, -centre.y() - theme.pixels(8))
            painter.drawText(above, Align.AlignHCenter | Align.AlignBottom | Qt.TextFlag.TextWordWrap, text)
