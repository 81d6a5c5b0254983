"""Speakers' frames as clouds of points on a plane."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from hnbapp.arrays import Floats, Ints
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import KeyEntry, class_entry
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import CENTRE, Painted, PlotArea, draw_marker, faint, pen, write

_MOST_SHAPES, _MOST_DOTS = 1600, 5000
_LONGEST_NAME = 160
CROWD = 12
"""With more classes than this, there is no room to ring and name them all."""
_NO_POINTS: Floats = np.zeros((0, 2))


@dataclass(frozen=True, eq=False)
class Ellipse:
    """A Gaussian, drawn where its density has fallen to that of ``deviations`` standard deviations."""

    owner: int
    centre: Floats
    covariance: Floats
    deviations: float = 1.0
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Clouds:
    points: Floats
    """``[point, 2]``."""
    classes: Ints
    """Each point's place in ``names``, or -1 for a point of no class, which is drawn as a star."""
    names: Sequence[str]
    colours: Sequence[int]
    x_label: str
    y_label: str
    ellipses: Sequence[Ellipse] = ()
    trimmed: float = 0.0
    """The share of the points at each edge that may fall outside the picture."""
    standing_out: int | None = None
    """A class whose dots are drawn stronger than the others'."""

    @cached_property
    def ranges(self) -> list[tuple[float, float]]:
        if not len(self.points):
            return [(-3.0, 3.0)] * 2
        low, high = np.quantile(self.points, [self.trimmed, 1 - self.trimmed], axis=0)
        margins = 0.06 * np.where(high > low, high - low, 1)
        ends = np.column_stack([low - margins, high + margins])
        return [(start, end) for start, end in ends.tolist()]

    def sheet(self, title: str) -> Sheet:
        rows: list[list[Cell]] = [
            [self.names[index] if index >= 0 else None, *point]
            for index, point in zip(self.classes.tolist(), self.points.tolist(), strict=True)
        ]
        return Sheet(title, ["Class", self.x_label, self.y_label], rows)


class CloudMap(Painted):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.clouds = Clouds(_NO_POINTS, np.zeros(0, int), [], [], "", "")
        self.exporter = Exporter(self, lambda: self.clouds.sheet(name), key=self.key)

    @property
    def area(self) -> PlotArea:
        across, up = self.clouds.ranges
        return PlotArea.inside(QRectF(self.rect()), across, up, digits=4)

    def show_clouds(self, clouds: Clouds) -> None:
        """Give the same object again while nothing has changed, as painting the clouds is slow."""
        self.clouds = clouds
        self.update()

    def key(self) -> list[KeyEntry]:
        clouds = self.clouds
        shown = np.unique(clouds.classes[clouds.classes >= 0]).tolist()
        return [class_entry(clouds.names[index], clouds.colours[index]) for index in shown]

    def words_at(self, point: QPointF) -> str:
        return f"{self.clouds.x_label} {self.clouds.y_label}"

    def value_at(self, point: QPointF) -> str:
        return self.area.reading(point, self.clouds.x_label, self.clouds.y_label)

    def backdrop_inputs(self) -> Iterable[object]:
        return (self.clouds,)

    def paint_backdrop(self, painter: QPainter) -> None:
        clouds, area = self.clouds, self.area
        area.draw_axes(painter, clouds.x_label, clouds.y_label)
        painter.setClipRect(area.box)
        self.draw_under_points(painter, area)
        self._draw_points(painter, area)
        for ellipse in clouds.ellipses:
            self._draw_ellipse(painter, area, ellipse)
        self._draw_names(painter, area)

    def draw_under_points(self, painter: QPainter, area: PlotArea) -> None: ...

    def draw_cross_hairs(self, painter: QPainter, centre: QPointF) -> None:
        size = theme.pixels(9)
        for stroke in (pen(theme.current().card, 5), pen(theme.current().text, 2.2)):
            painter.setPen(stroke)
            painter.drawEllipse(centre, size, size)
            for step in (QPointF(size, 0), QPointF(-size, 0), QPointF(0, size), QPointF(0, -size)):
                painter.drawLine(centre + step * 0.6, centre + step * 1.6)

    def _draw_points(self, painter: QPainter, area: PlotArea) -> None:
        clouds = self.clouds
        usual = 0.3 if len(set(clouds.classes.tolist())) <= CROWD else 0.16
        stride = -(-len(clouds.points) // _MOST_DOTS) or 1
        for index, colour in enumerate(clouds.colours):
            own = clouds.points[clouds.classes == index][::stride]
            if len(clouds.points) > _MOST_SHAPES or clouds.trimmed:
                opacity = (
                    usual if clouds.standing_out is None else 0.6 if clouds.standing_out == index else 0.13
                )
                area.draw_dots(painter, own, faint(theme.colour(colour), opacity), 3.6)
                continue
            painter.setOpacity(0.7)
            area.draw_markers(painter, own, colour, 0.7)
            painter.setOpacity(1)
        painter.setFont(theme.font(1.6))
        painter.setPen(theme.current().text)
        for place in clouds.points[clouds.classes < 0].tolist():
            painter.drawText(QRectF(-30, -30, 60, 60).translated(area.point(*place)), CENTRE, "★")

    def _draw_ellipse(self, painter: QPainter, area: PlotArea, ellipse: Ellipse) -> None:
        variances, directions = np.linalg.eigh(ellipse.covariance)
        angles = np.linspace(0, 2 * np.pi, 41)
        circle = np.column_stack([np.cos(angles), np.sin(angles)]) * ellipse.deviations
        outline = ellipse.centre + (circle * np.sqrt(np.maximum(variances, 0))) @ directions.T
        colour = theme.colour(self.clouds.colours[ellipse.owner])
        painter.setPen(pen(faint(colour, ellipse.opacity), 0.6 + 1.4 * ellipse.opacity))
        painter.setBrush(faint(colour, 0.09 * ellipse.opacity))
        painter.drawPolygon([area.point(*place) for place in outline.tolist()])
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _draw_names(self, painter: QPainter, area: PlotArea) -> None:
        """A name stands near the middle of its cloud. One that finds no room gives way to a marker."""
        clouds, taken = self.clouds, list[QRectF]()
        is_crowd = len(clouds.names) > CROWD
        owns = {index: clouds.points[clouds.classes == index] for index in range(len(clouds.names))}
        middles = {index: area.point(*np.median(own, axis=0)) for index, own in owns.items() if len(own)}
        for index, middle in middles.items():
            box = self._name_box(painter, area, index, middle, 0.8 if is_crowd else 1.08)
            if clouds.trimmed and not is_crowd:
                # A running mean settles at the very middle, and would cover the name.
                box.translate(0, -1.2 * box.height())
            shifts = (
                box.translated(0, rows * box.height() / 2)
                for n in range(1 if is_crowd else 9)
                for rows in (n, -n)
            )
            others = [place for other, place in middles.items() if is_crowd and other != index]
            free = (
                b
                for b in shifts
                if area.box.contains(b)
                and not any(map(b.intersects, taken))
                and not any(map(b.contains, others))
            )
            if found := next(free, None):
                taken.append(found)
                self._draw_name(painter, found, index)
            else:
                draw_marker(painter, middle, clouds.colours[index], 1.25)

    def point_out(self, painter: QPainter, ellipse: Ellipse) -> None:
        """Ring and name one class of a crowd."""
        area, index = self.area, ellipse.owner
        self._draw_ellipse(painter, area, ellipse)
        top = area.point(ellipse.centre[0], ellipse.centre[1] + np.sqrt(ellipse.covariance[1, 1]))
        self._draw_name(painter, self._name_box(painter, area, index, top, 1.08), index)

    def _name_box(
        self, painter: QPainter, area: PlotArea, index: int, middle: QPointF, size: float
    ) -> QRectF:
        painter.setFont(theme.font(size, bold=True))
        metrics = painter.fontMetrics()
        width = min(theme.pixels(_LONGEST_NAME), metrics.horizontalAdvance(self._title(index)) + 2)
        box = QRectF(0, 0, width + 8, metrics.height())
        box.moveCenter(middle)
        box.moveLeft(max(area.box.left(), min(box.left(), area.box.right() - box.width())))
        return box

    def _draw_name(self, painter: QPainter, box: QRectF, index: int) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faint(theme.current().card, 0.82))
        painter.drawRoundedRect(box, 5, 5)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.blend(theme.colour(self.clouds.colours[index]), theme.current().text, 0.15))
        write(painter, box.adjusted(3, 0, -3, 0), self._title(index), CENTRE)

    def _title(self, index: int) -> str:
        return f"{theme.glyph(self.clouds.colours[index])} {self.clouds.names[index]}"
