"""Marks on a ``QPainter``, for the screen."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPainterPath, QTransform

from hnbapp.report.marks import TEXT_PIXELS, Area, Blocks, Ink, Line, Mark, Mask, Points, Text
from hnbapp.report.palette import GLYPHS
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import PlotArea, faint, pen

_GLYPH_SHARE = 0.74
"""How much of its font's size a marker's character fills."""
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_SYMBOLS = {"circle": "o", "square": "s", "triangle": "t1", "diamond": "d", "triangle_down": "t",
            "cross": "+", "star": "star", "hexagon": "h", "x": "x", "triangle_right": "t2", "pentagon": "p",
            "triangle_left": "t3"}  # fmt: skip
"""The markers as pyqtgraph names them."""
_LEFT_OF_PLACE = {"left": 0.0, "center": 0.5, "right": 1.0}


def paint_marks(painter: QPainter, area: PlotArea, marks: Sequence[Mark]) -> None:
    """Later marks cover earlier ones."""
    painter.setRenderHints(_SMOOTH)
    to_pixels = _transform(area)
    for mark in marks:
        match mark:
            case Area():
                _paint_area(painter, to_pixels, mark)
            case Blocks():
                _paint_blocks(painter, to_pixels, mark)
            case Mask():
                _paint_mask(painter, to_pixels, mark)
            case Line():
                _paint_line(painter, area, mark)
            case Points():
                _paint_points(painter, to_pixels, mark)
            case Text():
                _paint_text(painter, to_pixels, mark)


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


def _paint_blocks(painter: QPainter, to_pixels: QTransform, blocks: Blocks) -> None:
    colour = _colour(blocks.ink)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for box in blocks.boxes:
        painter.fillRect(to_pixels.mapRect(QRectF(*box)), colour)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_mask(painter: QPainter, to_pixels: QTransform, mask: Mask) -> None:
    rows, columns = mask.inside.shape
    pixels = np.where(mask.inside, _colour(mask.ink).rgba(), 0).astype(np.uint32).tobytes()
    image = QImage(pixels, columns, rows, QImage.Format.Format_ARGB32).copy()
    painter.drawImage(to_pixels.mapRect(QRectF(*mask.box)), image)


def _paint_line(painter: QPainter, area: PlotArea, line: Line) -> None:
    x, y = np.asarray(line.places).T
    stroke = pen(_colour(line.ink), line.width, dashed=line.dashed)
    if line.dashed:
        stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
    area.draw_line(painter, x, y, stroke)


def _paint_points(painter: QPainter, to_pixels: QTransform, points: Points) -> None:
    places = [to_pixels.map(QPointF(x, y)) for x, y in np.asarray(points.places).tolist()]
    if points.outline:
        side = points.size * theme.text_scale()
        outline = QTransform.fromScale(side, side).map(Symbols[_SYMBOLS[points.shape]])
        painter.setPen(pen(_colour(points.ink), points.outline))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for place in places:
            painter.drawPath(outline.translated(place))
    elif points.shape == "circle" and (not 5 <= points.size < 8):
        # The dots of a cloud are quicker to draw as characters, but only a shape has an exact middle.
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
