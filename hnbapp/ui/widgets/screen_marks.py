"""Marks on a ``QPainter``, for the screen."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPainterPath, QTransform

from hnbapp.report.marks import TEXT_PIXELS, Area, Block, Ink, KeyEntry, Line, Mark, Mask, Points, Text
from hnbapp.report.palette import GLYPHS
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import PlotArea, faint, pen

_GLYPH_SHARE = 0.74
"""How much of its font's size a marker's character fills."""
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_LEFT_OF_PLACE = {"left": 0.0, "center": 0.5, "right": 1.0}


def paint_marks(painter: QPainter, area: PlotArea, marks: Sequence[Mark]) -> None:
    """Later marks cover earlier ones."""
    painter.setRenderHints(_SMOOTH)
    to_pixels = _transform(area)
    for mark in marks:
        match mark:
            case Area():
                _paint_area(painter, to_pixels, mark)
            case Block():
                painter.fillRect(to_pixels.mapRect(QRectF(*mark.box)), _colour(mark.ink))
            case Mask():
                _paint_mask(painter, to_pixels, mark)
            case Line():
                _paint_line(painter, area, mark)
            case Points():
                _paint_points(painter, to_pixels, mark)
            case Text():
                _paint_text(painter, to_pixels, mark)


def key_html(key: Sequence[KeyEntry]) -> str:
    """A key as text that wraps only between its entries."""
    pieces = []
    for entry in key:
        ink = theme.blend(theme.current().card, entry.ink.code(theme.current()), entry.ink.opacity)
        words = escape(entry.text).replace(" ", "&nbsp;").replace("-", "\N{NON-BREAKING HYPHEN}")
        pieces.append(f'<span style="color:{ink.name()}">{GLYPHS[entry.shape]}</span>&nbsp;{words}')
    return "&nbsp;&nbsp; ".join(pieces)


def _transform(area: PlotArea) -> QTransform:
    """From a mark's places to pixels."""
    origin = area.point(0, 0)
    unit = area.point(1, 1) - origin
    return QTransform(unit.x(), 0, 0, unit.y(), origin.x(), origin.y())


def _colour(ink: Ink) -> QColor:
    return faint(ink.code(theme.current()), ink.opacity)


def _set_font(painter: QPainter, size: float, *, bold: bool = False) -> QFontMetrics:
    font, metrics = _font(size, bold, theme.text_scale())
    painter.setFont(font)
    return metrics


@lru_cache(maxsize=64)
def _font(size: float, bold: bool, text_scale: float) -> tuple[QFont, QFontMetrics]:
    """Making a font takes longer than writing with it. ``text_scale`` keeps the cache true."""
    font = theme.font(size, bold=bold)
    return font, QFontMetrics(font)


def _paint_area(painter: QPainter, to_pixels: QTransform, area: Area) -> None:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for outline in area.outlines:
        path.addPolygon(to_pixels.map(pg.functions.arrayToQPolygonF(*outline.T)))
    painter.fillPath(path, _colour(area.ink))


def _paint_mask(painter: QPainter, to_pixels: QTransform, mask: Mask) -> None:
    rows, columns = mask.inside.shape
    pixels = np.where(mask.inside, _colour(mask.ink).rgba(), 0).astype(np.uint32).tobytes()
    image = QImage(pixels, columns, rows, QImage.Format.Format_ARGB32).copy()
    painter.drawImage(to_pixels.mapRect(QRectF(*mask.box)), image)


def _paint_line(painter: QPainter, area: PlotArea, line: Line) -> None:
    x, y = np.asarray(line.places).T
    area.draw_line(painter, x, y, pen(_colour(line.ink), line.width, dashed=line.dashed))


def _paint_points(painter: QPainter, to_pixels: QTransform, points: Points) -> None:
    places = [to_pixels.map(QPointF(x, y)) for x, y in np.asarray(points.places).tolist()]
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
        metrics = _set_font(painter, points.size / _GLYPH_SHARE / TEXT_PIXELS)
        painter.setPen(_colour(points.ink))
        middle = QRectF(metrics.tightBoundingRect(glyph)).center()
        for place in places:
            painter.drawText(place - middle, glyph)


def _paint_text(painter: QPainter, to_pixels: QTransform, text: Text) -> None:
    metrics = _set_font(painter, text.size, bold=text.bold)
    words = text.text
    width = metrics.horizontalAdvance(words)
    if text.room is not None and width > (room := theme.pixels(text.room) + 1):
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room)
        width = metrics.horizontalAdvance(words)
    box = QRectF(-_LEFT_OF_PLACE[text.align] * width, -metrics.height() / 2, width, metrics.height())
    place = to_pixels.map(QPointF(*text.place))
    if text.angle:
        painter.save()
        painter.translate(place)
        painter.rotate(-text.angle)
    else:
        box.translate(place)
    if text.backing:
        margin = metrics.height() / 5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_colour(text.backing))
        painter.drawRoundedRect(box.adjusted(-margin, 0, margin, 0), 5, 5)
    painter.setPen(_colour(text.ink))
    painter.drawText(QPointF(box.left(), box.top() + metrics.ascent()), words)
    if text.angle:
        painter.restore()
