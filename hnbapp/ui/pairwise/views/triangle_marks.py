"""The triangle's marks and their key. Before is a dot and after a ring, so agreement is a bull's-eye."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hnbapp.ui import theme

KEY_ROWS = 3
_KEY_WIDTH = 270


def flip_colour() -> QColor:
    colour = theme.colour(4)
    colour.setAlpha(135)
    return colour


def draw_mark(
    painter: QPainter, kind: str, scale: float, *, before: QPointF, after: QPointF | None = None
) -> None:
    """``kind`` is "prior", "covariant" or "bradley_terry"."""
    colours = theme.current()
    if kind == "prior":
        painter.setPen(QPen(QColor(colours.card), 2 * scale))
        painter.setBrush(QColor(colours.text))
        painter.drawEllipse(before, 9 * scale, 9 * scale)
        for arm in (QPointF(4.5 * scale, 0), QPointF(0, 4.5 * scale)):
            painter.drawLine(before - arm, before + arm)
        return
    ink = QColor(colours.accent if kind == "covariant" else colours.danger)
    painter.setPen(QPen(ink, 2.2 * scale))
    if after is not None:
        link = QLineF(before, after)
        if link.length() > 9 * scale:
            link.setLength(link.length() - 9 * scale)
            painter.drawLine(link)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        _shape(painter, kind, after, 8.5 * scale)
    painter.setBrush(ink)
    _shape(painter, kind, before, 3.6 * scale)


def _shape(painter: QPainter, kind: str, centre: QPointF, radius: float) -> None:
    if kind == "covariant":
        painter.drawEllipse(centre, radius, radius)
    else:
        reach = QPointF(radius, radius) * 0.9
        painter.drawRect(QRectF(centre - reach, centre + reach))


def draw_key(painter: QPainter, box: QRectF, flip_share: float, scale: float) -> None:
    line = box.height() / KEY_ROWS
    left = max(0.0, box.center().x() - _KEY_WIDTH * scale / 2)
    share = "none" if not flip_share else "under 1 %" if flip_share < 0.01 else f"{100 * flip_share:.0f} %"
    texts = {
        "covariant": "Covariant: before and after",
        "bradley_terry": "Bradley-Terry: before, after",
        "map": f"Priors that flip its winner: {share}",
    }
    painter.setFont(theme.font(0.95 * scale))
    for place, (kind, text) in enumerate(texts.items()):
        centre = QPointF(left + 18 * scale, box.top() + (place + 0.5) * line)
        apart, swatch = QPointF(10 * scale, 0), QPointF(13 * scale, line / 3)
        if kind == "map":
            painter.fillRect(QRectF(centre - swatch, centre + swatch), flip_colour())
        elif kind == "bradley_terry":
            draw_mark(painter, kind, 0.75 * scale, before=centre - apart, after=centre + apart)
        else:
            draw_mark(painter, kind, 0.8 * scale, before=centre, after=centre)
        painter.setPen(theme.current().text)
        painter.drawText(
            QRectF(left + 42 * scale, box.top() + place * line, box.width(), line),
            Qt.AlignmentFlag.AlignVCenter,
            text,
        )
