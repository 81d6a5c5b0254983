"""A ``HeatMap`` as marks: a square of shaded cells, with the classes' names around it."""

import math

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report import palette
from hnbapp.report.content import HeatMap
from hnbapp.report.marks import (
    CARD,
    LINE_PIXELS,
    MUTED,
    TEXT,
    Blocks,
    Box,
    Diagram,
    Ink,
    Mark,
    Points,
    Size,
    Text,
)
from hnbapp.report.names import BOLD, fitted_names, text_width
from hnbapp.report.rounding import probability_text

NAMES = -1
"""The row, or the column, that holds the names."""
_LARGEST_CELL = Size(130, 64)
_NUMBERED_FROM = Size(20, 12)
_ROOMY_CELL = 44
_SHADES = 40
_TITLE_SIZE = 1.15
_TITLE_HEIGHT = 19
_SMALL = 0.92
_SCALE_WIDTH = 80


class HeatGrid:
    """Where the cells and the names lie. They stand at the top of ``room``."""

    def __init__(self, chart: HeatMap, room: Box) -> None:
        self.chart = chart
        count = self.count = len(chart.names)
        widest = max(text_width(name, BOLD) for name in chart.names)
        wanted = _name_size(room.height / count) * (widest + (15 if chart.colours else 0)) + 8
        self._names_width = min(wanted, room.width * (0.3 if count <= 6 else 0.22))
        across = max(1.0, min((room.width - self._names_width - 1) / count, _LARGEST_CELL.width))
        self._names_are_level = across >= min(widest, _ROOMY_CELL) or max(map(len, chart.names)) == 1
        self._names_height = 22 if self._names_are_level else min(widest + 6, 44)
        tallest = min(_LARGEST_CELL.height, 1.1 * across)
        down = max(1.0, min((room.height - self._names_height - 1) / count, tallest))
        left = room.left + (room.width - count * across + self._names_width) / 2
        self.cell = Size(across, down)
        self.cells = Box(left, room.top + self._names_height, count * across, count * down)
        self.is_numbered = across >= _NUMBERED_FROM.width and down >= _NUMBERED_FROM.height

    def box(self, row: int, column: int) -> Box:
        width = self._names_width if column == NAMES else self.cell.width
        height = self._names_height if row == NAMES else self.cell.height
        return Box(self.cells.left + column * width, self.cells.top + row * height, width, height)

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        row = max(NAMES, int((y - self.cells.top) // self.cell.height))
        column = max(NAMES, int((x - self.cells.left) // self.cell.width))
        return (row, column) if NAMES < max(row, column) < self.count else None

    def marks(self, bold_row: int | None = None) -> list[Mark]:
        values = self.chart.values
        depths = _depths(self.chart, np.nan_to_num(values) / self.chart.top)
        marks = [*self._names(bold_row), *self._shades(depths)]
        return [*marks, *self._numbers(depths)] if self.is_numbered else marks

    def _names(self, bold_row: int | None) -> list[Mark]:
        names, colours = self.chart.names, self.chart.colours
        size = min(_name_size(self.cell.height), 1 if self.cell.width >= 28 else 0.86)
        marker_width = 15 * size if colours else 0
        row_names = fitted_names(names, self._names_width - marker_width - 4, size * BOLD)
        column_room = self.cell.width if self._names_are_level else self._names_height - 3
        column_names = fitted_names(names, column_room, size)
        marks: list[Mark] = []
        # Where the cells are smaller than the text, only every few names are written.
        for index in range(0, self.count, math.ceil(0.85 * LINE_PIXELS * size / min(self.cell))):
            left = self.box(index, NAMES).left + 2
            x, y = self.box(index, index).middle
            if colours:
                shape = palette.marker(colours[index])
                marks.append(Points([(left + 5 * size, y)], Ink(colours[index]), 10 * size, shape))
            is_bold = index == bold_row
            marks.append(Text((left + marker_width, y), row_names[index], TEXT, size, is_bold, "left"))
            name = column_names[index]
            if self._names_are_level:
                marks.append(Text((x, self.cells.top - 11), name, size=size))
            else:
                marks.append(Text((x, self.cells.top - 3), name, size=size, align="left", angle=90))
        return marks

    def _shades(self, depths: Floats) -> list[Mark]:
        left, top, width, height = self.cells
        marks: list[Mark] = [Blocks([self.cells], Ink("well"))]
        shaded: dict[Ink, list[Box]] = {}
        is_blank = np.isnan(self.chart.values)
        for row, column in np.argwhere(depths).tolist():
            shaded.setdefault(Ink("accent", depths.item(row, column)), []).append(self.box(row, column))
        marks += [Blocks(boxes, ink) for ink, boxes in shaded.items()]
        marks.append(Blocks([self.box(*cell) for cell in np.argwhere(is_blank).tolist()], CARD))
        if min(self.cell) >= 4:
            gap = 2 if self.is_numbered else 1
            corners = [self.box(index, index) for index in range(self.count + 1)]
            marks.append(Blocks([Box(at.left - gap / 2, top, gap, height) for at in corners], CARD))
            marks.append(Blocks([Box(left, at.top - gap / 2, width, gap) for at in corners], CARD))
        return marks

    def _numbers(self, depths: Floats) -> list[Mark]:
        chart, (across, down) = self.chart, self.cell
        is_roomy = across >= _ROOMY_CELL
        size = 1.0 if is_roomy and down > 16 else 0.82
        if across >= 64 and down > 28:
            size = 1.2
        marks: list[Mark] = []
        for row, values in enumerate(chart.values.tolist()):
            for column, value in enumerate(values):
                ink = Ink("on_accent") if depths.item(row, column) > 0.67 else TEXT
                if math.isnan(value):
                    text, ink = "—", Ink("line")
                elif chart.holds == "probabilities":
                    text = probability_text(value, roomy=is_roomy)
                elif value or chart.holds == "wins":
                    text = format(value, chart.number_format)
                else:
                    continue
                marks.append(Text(self.box(row, column).middle, text, ink, size))
        return marks


def grid_of(chart: HeatMap, size: Size) -> HeatGrid:
    """It leaves room for the titles and, where the cells are too small for numbers, for a scale."""
    left = LINE_PIXELS + 2 if chart.y_label else 0
    top = (_TITLE_HEIGHT if chart.title else 0) + (LINE_PIXELS if chart.x_label else 0)
    room = Box(left, top, size.width - left, size.height - top)
    grid = HeatGrid(chart, room)
    return grid if grid.is_numbered else HeatGrid(chart, room._replace(height=room.height - LINE_PIXELS))


def heat_diagram(chart: HeatMap, size: Size) -> Diagram:
    grid = grid_of(chart, size)
    x, y = grid.cells.middle
    names_left, names_top, _, _ = grid.box(NAMES, NAMES)
    start = max(0.0, min(grid.cells.left, size.width - text_width(chart.title, _TITLE_SIZE * BOLD)))
    marks: list[Mark] = [
        Text((start, _TITLE_HEIGHT / 2), chart.title, TEXT, _TITLE_SIZE, True, "left", size.width - start),
        Text((x, names_top - LINE_PIXELS / 2), chart.x_label, MUTED, _SMALL),
        Text((names_left - LINE_PIXELS / 2 - 2, y), chart.y_label, MUTED, _SMALL, angle=90),
        *grid.marks(),
    ]
    if not grid.is_numbered:
        marks += _scale(chart, x - _SCALE_WIDTH / 2, grid.cells.top + grid.cells.height + 5)
    return Diagram(chart.title, size, marks)


def _name_size(row_height: float) -> float:
    return max(0.6, min(row_height / LINE_PIXELS, 1))


def _depths(chart: HeatMap, shares: Floats) -> Floats:
    """How deep a shade, from 0 to 1, each share of the largest value gets."""
    # Among counts, a square root lets rare ones show beside the largest.
    power = 1.4 if chart.holds == "probabilities" else 0.5
    return np.asarray(np.rint(_SHADES * shares**power) / _SHADES)


def _scale(chart: HeatMap, left: float, top: float) -> list[Mark]:
    steps = _depths(chart, np.linspace(0, 1, 10)).tolist()
    width, height = _SCALE_WIDTH / len(steps), 8
    most = "1" if chart.holds == "probabilities" else format(chart.top, chart.number_format)
    return [
        Blocks([Box(left, top, _SCALE_WIDTH, height)], Ink("well")),
        *(Blocks([Box(left + k * width, top, width, height)], Ink("accent", d)) for k, d in enumerate(steps)),
        Text((left - 4, top + height / 2), "0", MUTED, 0.8, align="right"),
        Text((left + _SCALE_WIDTH + 4, top + height / 2), most, MUTED, 0.8, align="left"),
    ]
