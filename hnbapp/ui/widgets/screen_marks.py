"""Marks on a ``QPainter``, for the screen."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPainterPath, QStaticText, QTransform

from hnbapp.report.marks import TEXT_PIXELS, Area, Blocks, Ink, Line, Mark, Mask, Points, Size, Text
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
    return _colour_in_theme(ink, theme.current().dark)


# A drag paints the same few hundred colours and words again and again, and making one takes longer than
# painting with it. So they are kept.
@lru_cache(maxsize=1024)
def _colour_in_theme(ink: Ink, dark: bool) -> QColor:
    return faint(ink.code(theme.DARK if dark else theme.LIGHT), ink.opacity)


class _Words(NamedTuple):
    font: QFont
    shaped: QStaticText
    size: Size


@lru_cache(maxsize=2048)
def _words(text: str, size: float, bold: bool, room: float | None, text_scale: float) -> _Words:
    font = theme.font(size, bold=bold)
    metrics = QFontMetrics(font)
    text = text.replace("\n", " ")
    if room is not None:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, round(room * text_scale) + 1)
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return _Words(font, shaped, Size(metrics.horizontalAdvance(text), metrics.height()))


@lru_cache(maxsize=128)
def _glyph(shape: str, size: float, text_scale: float) -> tuple[QFont, QPointF]:
    """The font in which a marker's character has this size, and where the character's middle is."""
    font = theme.font(size / _GLYPH_SHARE / TEXT_PIXELS)
    return font, QRectF(QFontMetrics(font).tightBoundingRect(GLYPHS[shape])).center()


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
        font, middle = _glyph(points.shape, points.size, theme.text_scale())
        painter.setFont(font)
        painter.setPen(_colour(points.ink))
        for place in places:
            painter.drawText(place - middle, GLYPHS[points.shape])


def _paint_text(painter: QPainter, to_pixels: QTransform, text: Text) -> None:
    font, shaped, (width, height) = _words(text.text, text.size, text.bold, text.room, theme.text_scale())
    place = to_pixels.map(QPointF(*text.place))
    if text.angle:
        painter.save()
        painter.translate(place)
        painter.rotate(-text.angle)
        place = QPointF()
    left, top = place.x() - _LEFT_OF_PLACE[text.align] * width, place.y() - height / 2
    if text.backing:
        margin = height / 5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_colour(text.backing))
        painter.drawRoundedRect(QRectF(left - margin, top, width + 2 * margin, height), 5, 5)
    painter.setFont(font)
    painter.setPen(_colour(text.ink))
    painter.drawStaticText(QPointF(left, top), shaped)
    if text.angle:
        painter.restore()
