"""The triangle's marks and their key. Priors before is a filled mark, and priors after an open one."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hnbapp.report.coupling_words import GOLD, method_colour, share_text
from hnbapp.ui import theme

KEY_ROWS = 3
_KEY_WIDTH = 270


def flip_colour() -> QColor:
    colour = QColor(GOLD)
    colour.setAlpha(135)
    return colour


def draw_mark(
    painter: QPainter, kind: str, scale: float, *, before: QPointF, after: QPointF | None = None
) -> None:
    """``kind`` is "prior", "covariant" or "bradley_terry"."""
    colours = theme.current()
    if kind == "prior":
        painter.setPen(QPen(QColor(colours.card), 2 * scale))
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(before, 9 * scale, 9 * scale)
        for arm in (QPointF(4.5 * scale, 0), QPointF(0, 4.5 * scale)):
            painter.drawLine(before - arm, before + arm)
        return
    ink = theme.colour(method_colour(kind))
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


def draw_key(painter: QPainter, box: QRectF, flip_share: float) -> None:
    line, scale = box.height() / KEY_ROWS, theme.text_scale()
    left = max(0.0, box.center().x() - _KEY_WIDTH * scale / 2)
    texts = {
        "covariant": "Covariant: before and after",
        "bradley_terry": "Bradley-Terry: before (filled), after",
        "map": f"Priors that flip its winner: {share_text(flip_share)}",
    }
    painter.setFont(theme.font(0.92))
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
