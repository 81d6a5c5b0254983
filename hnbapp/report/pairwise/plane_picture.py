"""The vowel plane as marks: the clouds, each pair's boundary with its names, and the winners' regions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import METHODS
from hnbapp.coupling.plane import Boundary, Spot, VowelPlane
from hnbapp.coupling.regions import Regions
from hnbapp.report import palette
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import (
    CARD,
    LINE_PIXELS,
    MUTED,
    TEXT,
    Area,
    Axis,
    Ink,
    KeyEntry,
    Line,
    Mark,
    Plot,
    Points,
    Size,
    Text,
    pixels_of,
    values_at,
)
from hnbapp.report.names import text_width
from hnbapp.report.rounding import log_ticks

TITLE = "Where a matrix comes from"
X_LABEL = "Second formant, F2 (Hz)"
Y_LABEL = "First formant, F1 (Hz)"
POINT_ENTRY = KeyEntry("The point", TEXT, "ring")
LINES_NOTE = "Each line is one pair's boundary. It is dashed where a third vowel beats both of the pair."
_PATCH_INK = Ink("gold", 0.8)
_STRIP_INK = Ink("danger", 0.7)
_BACKING = Ink("card", 0.8)
_CLOUD_TEXT = 1.1
_SIDE_TEXT = 0.92
_CLEAR_OF_THE_POINT = np.array([0, -21])
_CLEAR_OF_THE_LINE = 10
_EVERY = 4
"""Not every place on a line need be tried."""
Mapped = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class PlanePicture:
    """All that stands still while the point moves."""

    plane: VowelPlane
    names: Sequence[str]
    patches: Sequence[Floats]
    method: str
    regions: Regions | None
    """None while they are not shown."""

    @property
    def regions_label(self) -> str:
        return f"Winner by {METHODS[self.method].title}"

    def sheet(self, spot: Spot) -> Sheet:
        """The point, the vowels, and the corners of everything else that is drawn."""
        parts = [("The point", spot.place[None]), *zip(self.names, self.plane.clouds, strict=True)]
        for boundary in self.plane.boundaries:
            first, second = (self.names[index] for index in boundary.pair)
            parts.append((f"Boundary of {first} and {second}", boundary.places[[0, -1]]))
        parts += [(f"Patch {number}", patch) for number, patch in enumerate(self.patches, 1)]
        if self.regions:
            for name, shape in zip(self.names, self.regions.before, strict=True):
                parts += [(f"Region of {name}", outline) for outline in shape]
        rows: list[list[Cell]] = [
            [part, *hertz] for part, places in parts for hertz in np.round(10**places, 1).tolist()
        ]
        return Sheet(TITLE, ["Part", X_LABEL, Y_LABEL], rows, ".0f")


def plane_plot(picture: PlanePicture, size: Size) -> Plot:
    """All but the point. ``size`` is the room between the axes, which decides where the names fit."""
    plane = picture.plane
    ground: list[Mark] = []
    if regions := picture.regions:
        ground += [Area(shape, Ink(index, 0.16)) for index, shape in enumerate(regions.before)]
        # A strip hides the regions under it, so that it has one colour all along.
        ground += [Area(shape, ink) for shape in regions.strips for ink in (CARD, _STRIP_INK)]
    ground.append(Area(picture.patches, _PATCH_INK))
    marks = _clouds_and_lines(plane, tuple(picture.names), size)
    return Plot(TITLE, *_axes(plane), marks, ground, key=_key(picture))


def _axes(plane: VowelPlane) -> tuple[Axis, Axis]:
    x, y = (
        Axis(title, high, low, log_ticks(low, high), is_log=True)
        for title, low, high in zip((X_LABEL, Y_LABEL), plane.low.tolist(), plane.high.tolist(), strict=True)
    )
    return x, y


@lru_cache(maxsize=2)
def _clouds_and_lines(plane: VowelPlane, names: tuple[str, ...], size: Size) -> tuple[Mark, ...]:
    """Placing the names is slow, and they stay where they are while a prior is dragged."""
    marks: list[Mark] = []
    for index, cloud in enumerate(plane.clouds):
        marks.append(Points(cloud, Ink(index, 0.7), 7, palette.marker(index)))
    for boundary in plane.boundaries:
        marks.append(Line(boundary.places[[0, -1]], MUTED, dashed=True))
        marks += [Line(ends, TEXT, 1.8) for ends in boundary.solid_ends.reshape(-1, 2, 2)]
    x, y = _axes(plane)
    to_pixels = partial(pixels_of, x=x, y=y, size=size)
    return (*marks, *_names(plane, names, to_pixels, partial(values_at, x=x, y=y, size=size)))


def the_point(place: Floats) -> list[Mark]:
    return [Points([place], ink, size) for ink, size in ((CARD, 21), (TEXT, 17), (CARD, 8))]


def _key(picture: PlanePicture) -> list[KeyEntry]:
    key = []
    if picture.patches:
        key.append(KeyEntry("Pairs form a cycle", _PATCH_INK))
    if picture.regions is None:
        return [*key, KeyEntry("One pair's boundary", TEXT, "none")]
    if picture.regions.strips:
        key.append(KeyEntry("Order changes the winner", _STRIP_INK))
    return [*key, KeyEntry(f"{picture.regions_label}, in pale colours", Ink(0, 0.3))]


def _names(plane: VowelPlane, names: Sequence[str], to_pixels: Mapped, to_values: Mapped) -> list[Mark]:
    """One on each cloud, and one on each side of each boundary."""
    marks: list[Mark] = []
    # The point starts in the patch.
    taken = [to_pixels(plane.patch_middle)]
    for index, name in enumerate(names):
        taken.append(to_pixels(plane.middle_of(index)) + _CLEAR_OF_THE_POINT)
        title = f"{palette.glyph(index)} {name}"
        marks.append(Text(to_values(taken[-1]), title, Ink(index), _CLOUD_TEXT, bold=True, backing=_BACKING))
    for boundary in plane.boundaries:
        place = _freest_place(plane, names, boundary, np.array(taken), to_pixels)
        taken.append(to_pixels(place))
        first, second = boundary.pair
        start, end = sorted(to_pixels(boundary.places[[0, -1]]).tolist())
        across, down = np.subtract(end, start)
        angle = float(np.degrees(np.arctan2(-down, across)))
        aside = np.array([down, -across]) * _CLEAR_OF_THE_LINE / np.hypot(across, down)
        # Each name lies along the line, on the side where that vowel wins the pair.
        towards_first = to_pixels(place + plane.weights[:, first, second]) - taken[-1]
        if towards_first @ aside < 0:
            aside = -aside
        for index, at in ((first, to_values(taken[-1] + aside)), (second, to_values(taken[-1] - aside))):
            name = names[index]
            marks.append(Text(at, name, Ink(index), _SIDE_TEXT, bold=True, backing=_BACKING, angle=angle))
    return marks


def _freest_place(
    plane: VowelPlane, names: Sequence[str], boundary: Boundary, taken: Floats, to_pixels: Mapped
) -> Floats:
    """On the solid part of a line if there is room, clear of the edges, other lines and other names."""
    radius = np.hypot(max(text_width(name, 1.1) for name in names) / 2, LINE_PIXELS)
    places = boundary.places[::_EVERY]
    pixels = to_pixels(places)
    corners = to_pixels(np.array([plane.low, plane.high]))
    others = [other.places[::_EVERY] for other in plane.boundaries if other is not boundary]
    clear = np.min(
        [
            np.abs(pixels[:, None] - corners).min(axis=(1, 2)) / radius,
            _nearest(pixels, to_pixels(np.concatenate(others))) / radius,
            _nearest(pixels, taken) / (2 * radius),
        ],
        axis=0,
    )
    fits = clear >= 1
    if not fits.any():
        return np.asarray(places[clear.argmax()])
    if (solid := fits & boundary.matters[::_EVERY]).any():
        fits = solid
    from_dots = _nearest(pixels, to_pixels(np.concatenate(plane.clouds))) / radius
    return np.asarray(places[fits][np.minimum(clear, from_dots)[fits].argmax()])


def _nearest(points: Floats, others: Floats) -> Floats:
    """Each point's distance from the nearest of the others."""
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=-1).min(axis=1))
