"""Marks on a ``QPainter``, for the screen."""

from collections.abc import Sequence
from html import escape

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from hnbapp.report.marks import TEXT_PIXELS, Area, Ink, KeyEntry, Line, Mark, Mask, Places, Points, Text
from hnbapp.report.palette import GLYPHS
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import CENTRE, PlotArea, faint, pen

_GLYPH_SHARE = 0.74
"""How much of its font's size a marker's character fills."""
_LEFT_OF_PLACE = {"left": 0.0, "center": 0.5, "right": 1.0}


def paint_marks(painter: QPainter, area: PlotArea, marks: Sequence[Mark]) -> None:
    """Later marks cover earlier ones."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    for mark in marks:
        match mark:
            case Area():
                _paint_area(painter, area, mark)
            case Mask():
                _paint_mask(painter, area, mark)
            case Line():
                _paint_line(painter, area, mark)
            case Points():
                _paint_points(painter, area, mark)
            case Text():
                _paint_text(painter, area, mark)


def key_html(key: Sequence[KeyEntry]) -> str:
    """A key as text that wraps only between its entries."""
    pieces = []
    for entry in key:
        ink = theme.blend(theme.current().card, entry.ink.code(theme.current()), entry.ink.opacity)
        words = escape(entry.text).replace(" ", "&nbsp;").replace("-", "\N{NON-BREAKING HYPHEN}")
        pieces.append(f'<span style="color:{ink.name()}">{GLYPHS[entry.shape]}</span>&nbsp;{words}')
    return "&nbsp;&nbsp; ".join(pieces)


def _colour(ink: Ink) -> QColor:
    return faint(ink.code(theme.current()), ink.opacity)


def _pixels(area: PlotArea, places: Places) -> list[QPointF]:
    x, y = np.asarray(places).T
    return list(map(QPointF, area.x(x).tolist(), area.y(y).tolist()))


def _paint_area(painter: QPainter, area: PlotArea, mark: Area) -> None:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for outline in mark.outlines:
        path.addPolygon(QPolygonF(_pixels(area, outline)))
    painter.fillPath(path, _colour(mark.ink))


def _paint_mask(painter: QPainter, area: PlotArea, mask: Mask) -> None:
    rows, columns = mask.inside.shape
    left, top, width, height = mask.box
    pixels = np.where(mask.inside, _colour(mask.ink).rgba(), 0).astype(np.uint32).tobytes()
    image = QImage(pixels, columns, rows, QImage.Format.Format_ARGB32).copy()
    painter.drawImage(QRectF(area.point(left, top), area.point(left + width, top + height)), image)


def _paint_line(painter: QPainter, area: PlotArea, line: Line) -> None:
    x, y = np.asarray(line.places).T
    area.draw_line(painter, x, y, pen(_colour(line.ink), line.width, dashed=line.dashed))


def _paint_points(painter: QPainter, area: PlotArea, points: Points) -> None:
    places = _pixels(area, points.places)
    is_round = points.shape == "circle"
    if points.outline:
        reach = QPointF(1, 1) * (points.size * theme.text_scale() / 2)
        painter.setPen(pen(_colour(points.ink), points.outline))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        draw = painter.drawEllipse if is_round else painter.drawRect
        for place in places:
            draw(QRectF(place - reach, place + reach))
    elif is_round and (points.size < 5 or len(places) == 1):
        # Characters are quicker to draw than shapes, but only a shape has an exact size and middle.
        stroke = pen(_colour(points.ink), points.size)
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(stroke)
        painter.drawPoints(places)
    else:
        glyph = GLYPHS[points.shape]
        painter.setFont(theme.font(points.size / _GLYPH_SHARE / TEXT_PIXELS))
        painter.setPen(_colour(points.ink))
        middle = QRectF(painter.fontMetrics().tightBoundingRect(glyph)).center()
        for place in places:
            painter.drawText(place - middle, glyph)


def _paint_text(painter: QPainter, area: PlotArea, text: Text) -> None:
    painter.save()
    painter.setFont(theme.font(text.size, bold=text.bold))
    metrics = painter.fontMetrics()
    words = text.text
    if text.room is not None:
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, theme.pixels(text.room) + 1)
    width = metrics.horizontalAdvance(words)
    box = QRectF(-_LEFT_OF_PLACE[text.align] * width, -metrics.height() / 2, width, metrics.height())
    painter.translate(area.point(*text.place))
    painter.rotate(-text.angle)
    if text.backing:
        margin = metrics.height() / 5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_colour(text.backing))
        painter.drawRoundedRect(box.adjusted(-margin, 0, margin, 0), 5, 5)
    painter.setPen(_colour(text.ink))
    painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, words)
    painter.restore()
