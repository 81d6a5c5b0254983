"""The names on the vowel plane: one on each cloud, and one on each side of each boundary."""

from itertools import combinations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetrics

from hnbapp.arrays import Floats
from hnbapp.coupling.plane import MOST_VOWELS, Boundary
from hnbapp.report.coupling_plane import PlanePicture
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import faint
from hnbapp.ui.widgets.plot import Axes

_CLOUD_TEXT = 1.1
_SIDE_TEXT = 0.92
_CLEAR_OF_THE_POINT = (0.5, 1.6)
_ABOVE = (0.5, 1.1)
_BELOW = (0.5, -0.1)
_EVERY = 4
"""Not every place on a line need be tried."""


class PlaneLabels:
    def __init__(self, axes: Axes) -> None:
        self._box = axes.getViewBox()
        self._clouds = [pg.TextItem(anchor=_CLEAR_OF_THE_POINT) for _ in range(MOST_VOWELS)]
        self._sides = {pair: (pg.TextItem(), pg.TextItem()) for pair in combinations(range(MOST_VOWELS), 2)}
        self.items = [*self._clouds, *(item for sides in self._sides.values() for item in sides)]
        for item in self.items:
            item.textItem.document().setDocumentMargin(1)
            axes.addItem(item)

    def arrange(self, picture: PlanePicture) -> None:
        """Call this again when the plot changes its size."""
        plane = picture.plane
        for item in self.items:
            item.hide()
        taken = []
        for index, name in enumerate(picture.names):
            item = self._clouds[index]
            item.setFont(theme.font(_CLOUD_TEXT, bold=True))
            _show(item, f" {theme.glyph(index)} {name} ", index, plane.middle_of(index))
            taken.append(self._pixels(plane.middle_of(index)) - [0, item.boundingRect().height()])
        # The point starts in the patch.
        taken.append(self._pixels(plane.patch_middle))
        for boundary in plane.boundaries:
            place = self._freest_place(picture, boundary, np.array(taken))
            taken.append(self._pixels(place))
            self._name_sides(picture, boundary, place)

    def _freest_place(self, picture: PlanePicture, boundary: Boundary, taken: Floats) -> Floats:
        """On the solid part of a line if there is room, clear of the edges, other lines and other names."""
        plane = picture.plane
        metrics = QFontMetrics(theme.font(_SIDE_TEXT, bold=True))
        radius = np.hypot(max(map(metrics.horizontalAdvance, picture.names)) / 2, metrics.height())
        places = boundary.places[::_EVERY]
        pixels = self._pixels(places)
        corners = self._pixels(np.array([plane.low, plane.high]))
        others = [other.places[::_EVERY] for other in plane.boundaries if other is not boundary]
        clear = np.min(
            [
                np.abs(pixels[:, None] - corners).min(axis=(1, 2)) / radius,
                _nearest(pixels, self._pixels(np.concatenate(others))) / radius,
                _nearest(pixels, taken) / (2 * radius),
            ],
            axis=0,
        )
        fits = clear >= 1
        if not fits.any():
            return np.asarray(places[clear.argmax()])
        if (solid := fits & boundary.matters[::_EVERY]).any():
            fits = solid
        from_dots = _nearest(pixels, self._pixels(np.concatenate(plane.clouds))) / radius
        return np.asarray(places[fits][np.minimum(clear, from_dots)[fits].argmax()])

    def _name_sides(self, picture: PlanePicture, boundary: Boundary, place: Floats) -> None:
        """Each name lies along the line, on the side where that vowel wins the pair."""
        first, second = boundary.pair
        start, end = sorted(self._pixels(boundary.places[[0, -1]]).tolist())
        across, down = np.subtract(end, start)
        towards_first = self._pixels(place + picture.plane.weights[:, first, second]) - self._pixels(place)
        is_first_above = towards_first @ [down, -across] > 0
        above, below = (first, second) if is_first_above else (second, first)
        for item, index, anchor in zip(
            self._sides[boundary.pair], (above, below), (_ABOVE, _BELOW), strict=True
        ):
            item.setFont(theme.font(_SIDE_TEXT, bold=True))
            item.setAnchor(anchor)
            _show(item, picture.names[index], index, place, np.degrees(np.arctan2(-down, across)))

    def _pixels(self, places: Floats) -> Floats:
        corner, unit = (np.array(self._box.mapFromView(QPointF(at, at)).toTuple()) for at in (0, 1))
        return np.asarray(corner + places * (unit - corner))


def _show(item: pg.TextItem, text: str, index: int, place: Floats, degrees: float = 0) -> None:
    item.show()
    item.fill = pg.mkBrush(faint(theme.current().card, 0.8))
    item.setText(text, theme.blend(theme.colour(index), theme.current().text, 0.2))
    item.setPos(*place)
    # This also fits the text to the axes, which pyqtgraph does not do while it is hidden.
    item.setAngle(degrees)


def _nearest(points: Floats, others: Floats) -> Floats:
    """Each point's distance from the nearest of the others."""
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=-1).min(axis=1))
