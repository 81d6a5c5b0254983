"""The few plain marks that pictures are made of.

Lengths are in pixels at the usual size of text. A place is in pixels from the top left in a ``Diagram``, and
in the axes' values in a ``Plot``.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.report import palette
from hnbapp.report.rounding import Ticks, axis_value

TEXT_PIXELS = 13
LINE_PIXELS = 16
"""The height of a line of ordinary text."""
_ARROW_HEAD = (11, 5)

Role = Literal[
    "text", "muted", "accent", "on_accent", "selected", "good", "danger", "line", "well", "card", "gold"
]
Place = tuple[float, float] | Floats
Places = Floats | Sequence[Place]
"""``[place, 2]``."""


class Size(NamedTuple):
    width: float
    height: float


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)

    @property
    def middle(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def outline(self) -> Floats:
        """Its corners, clockwise from the top left and back to there."""
        left, top, width, height = self
        right, bottom = left + width, top + height
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)


class Ink(NamedTuple):
    colour: int | Role
    """An index into the palette, or one of the theme's colours."""
    opacity: float = 1.0

    def code(self, theme: palette.Theme) -> str:
        """As "#rrggbb", without the opacity."""
        if isinstance(self.colour, str):
            return str(getattr(theme, self.colour))
        return palette.colour(self.colour, dark=theme.dark)


TEXT = Ink("text")
MUTED = Ink("muted")
ACCENT = Ink("accent")
CARD = Ink("card")


@dataclass(frozen=True, eq=False)
class Area:
    outlines: Sequence[Floats]
    """Each is ``[corner, 2]``. One that runs the other way round is a hole."""
    ink: Ink


@dataclass(frozen=True, eq=False)
class Blocks:
    """Upright rectangles, which are much quicker to paint than an ``Area``."""

    boxes: Sequence[Box]
    ink: Ink


@dataclass(frozen=True, eq=False)
class Mask:
    """An area that is given pixel by pixel."""

    inside: Bools
    """``[row, column]``, stretched over ``box``."""
    box: Box
    ink: Ink


@dataclass(frozen=True, eq=False)
class Line:
    places: Places
    ink: Ink
    width: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    places: Places
    ink: Ink
    size: float
    shape: str = "circle"
    """As ``palette.marker`` names it."""
    outline: float = 0.0
    """A shape with an outline of some width is not filled."""


@dataclass(frozen=True, eq=False)
class Text:
    """One line, centred in height on its place."""

    place: Place
    text: str
    ink: Ink = TEXT
    size: float = 1.0
    """Against ordinary text."""
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"
    room: float | None = None
    """Text that is wider than this is cut short."""
    backing: Ink | None = None
    angle: float = 0.0
    """In degrees, anticlockwise."""


Mark = Area | Blocks | Mask | Line | Points | Text


class KeyEntry(NamedTuple):
    text: str
    ink: Ink
    shape: str = "square"
    """One of ``palette.GLYPHS``."""


def class_entry(name: str, colour: int) -> KeyEntry:
    return KeyEntry(name, Ink(colour), "ring" if colour == palette.UNKNOWN else palette.marker(colour))


def class_key(names: Iterable[str], colours: Iterable[int]) -> list[KeyEntry]:
    return [class_entry(name, colour) for name, colour in zip(names, colours, strict=True)]


@dataclass(frozen=True, eq=False)
class Diagram:
    """A picture with no axes. It is laid out for one size, and described again for another."""

    title: str
    size: Size
    marks: Sequence[Mark]


class Axis(NamedTuple):
    title: str
    start: float
    """The value at the left, or at the bottom. It may be the larger of the two."""
    end: float
    ticks: Ticks | None = None
    """By default, round numbers."""
    is_log: bool = False
    """The ends, the ticks and the marks' places are then logarithms to base 10."""
    grid: bool = False

    def reading(self, place: float) -> str:
        value = f"{10**place:.3g}" if self.is_log else axis_value(place, (self.start, self.end))
        return f"{self.title}: {value}"


PLOT_SIZE = Size(630, 420)


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks between two numeric axes."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    ground: Sequence[Mark] = ()
    """Drawn under ``marks``. The screen can change these without painting the others again."""
    moving: Sequence[Mark] = ()
    """Drawn over ``marks``. The screen paints these afresh each time, so they can follow a drag."""
    cursor: Sequence[Mark] = ()
    """What the user points with. It is on the screen only."""
    key: Sequence[KeyEntry] = ()
    table: Diagram | None = None
    """It stands in place of the upright axis, and is as high."""
    size: Size = PLOT_SIZE
    """The room between the axes in a report."""


def pixels_of(places: Floats, x: Axis, y: Axis, size: Size) -> Floats:
    """Where ``[..., 2]`` values lie, from the top left of a plot that has this room between its axes."""
    shares = (places - np.array([x.start, y.end])) / np.array([x.end - x.start, y.start - y.end])
    return np.asarray(shares * size)


def values_at(pixels: Floats, x: Axis, y: Axis, size: Size) -> Floats:
    """The reverse of ``pixels_of``."""
    spans = np.array([x.end - x.start, y.start - y.end])
    return np.asarray(np.array([x.start, y.end]) + pixels / size * spans)


def arrow(start: Floats, end: Floats, ink: Ink) -> list[Mark]:
    """For a diagram."""
    length, half_width = _ARROW_HEAD
    along = (end - start) / (np.linalg.norm(end - start) or 1)
    neck = end - length * along
    across = half_width * np.array([-along[1], along[0]])
    return [Line([start, neck], ink, 2.2), Area([np.array([end, neck + across, neck - across])], ink)]
