"""Speakers' frames as clouds of points on a plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report import palette
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import (
    LINE_PIXELS,
    Area,
    Axis,
    Ink,
    Line,
    Mark,
    Plot,
    Points,
    Size,
    Text,
    class_entry,
    pixels_of,
    values_at,
)
from hnbapp.report.names import BOLD, text_width

CROWD = 12
"""With more speakers than this, there is no room to ring and name them all."""
_MOST_DOTS = 5000
_DOT_SIZE = 3.6
# The share of the points at each edge that may fall outside the picture.
_TRIMMED = 0.004
_TRIMMED_IN_A_CROWD = 0.024
_LONGEST_NAME = 160
_NAME_SIZE = 1.08
_NAME_SIZE_IN_A_CROWD = 0.8
_BACKING = Ink("card", 0.82)


@dataclass(frozen=True, eq=False)
class Ellipse:
    """A Gaussian, drawn where its density has fallen to that of ``deviations`` standard deviations."""

    speaker: int
    centre: Floats
    covariance: Floats
    deviations: float = 1.0
    opacity: float = 1.0

    @property
    def outline(self) -> Floats:
        variances, directions = np.linalg.eigh(self.covariance)
        angles = np.linspace(0, 2 * np.pi, 41)
        circle = self.deviations * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.centre + (circle * np.sqrt(np.maximum(variances, 0))) @ directions.T)


@dataclass(frozen=True, eq=False)
class Clouds:
    points: dict[int, Floats]
    """``[point, 2]`` for each speaker who is drawn, by their place in ``names``."""
    names: Sequence[str]
    colours: Sequence[int]
    x_label: str
    y_label: str
    ellipses: Sequence[Ellipse] = ()
    standing_out: int | None = None
    """A speaker whose dots are drawn stronger than the others'."""
    under: Sequence[Mark] = ()
    """What lies under the dots."""
    note: str = ""
    """What the ellipses, or the marks under the dots, stand for."""

    @property
    def is_crowd(self) -> bool:
        return len(self.points) > CROWD

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        everyone = np.concatenate([np.zeros((0, 2)), *self.points.values()])
        if not len(everyone):
            return Axis(self.x_label, -3, 3), Axis(self.y_label, -3, 3, grid=True)
        trimmed = _TRIMMED_IN_A_CROWD if self.is_crowd else _TRIMMED
        low, high = np.quantile(everyone, [trimmed, 1 - trimmed], axis=0)
        margins = 0.06 * np.where(high > low, high - low, 1)
        left, bottom = (low - margins).tolist()
        right, top = (high + margins).tolist()
        return Axis(self.x_label, left, right), Axis(self.y_label, bottom, top, grid=True)

    def sheet(self, title: str) -> Sheet:
        rows: list[list[Cell]] = [
            [self.names[speaker], *point] for speaker, own in self.points.items() for point in own.tolist()
        ]
        return Sheet(title, ["Class", self.x_label, self.y_label], rows)


def cloud_plot(title: str, clouds: Clouds, room: Size) -> Plot:
    """``room`` is that between the axes, which decides where the names fit."""
    marks = [*clouds.under, *_dots(clouds)]
    for ellipse in clouds.ellipses:
        marks += _ring(clouds, ellipse)
    marks += _names(clouds, room)
    key = [class_entry(clouds.names[speaker], clouds.colours[speaker]) for speaker in clouds.points]
    return Plot(title, *clouds.axes, marks, key=key)


def pointed_out(clouds: Clouds, ellipse: Ellipse) -> list[Mark]:
    """A ring and a name for one speaker of a crowd."""
    top = ellipse.centre + np.array([0, np.sqrt(ellipse.covariance[1, 1])])
    return [*_ring(clouds, ellipse), _name(clouds, ellipse.speaker, top, _NAME_SIZE)]


def _dots(clouds: Clouds) -> list[Mark]:
    stride = 1 + sum(map(len, clouds.points.values())) // _MOST_DOTS
    return [
        Points(own[::stride], Ink(clouds.colours[speaker], _dot_opacity(clouds, speaker)), _DOT_SIZE)
        for speaker, own in clouds.points.items()
    ]


def _dot_opacity(clouds: Clouds, speaker: int) -> float:
    if clouds.standing_out is None:
        return 0.16 if clouds.is_crowd else 0.3
    return 0.6 if speaker == clouds.standing_out else 0.13


def _ring(clouds: Clouds, ellipse: Ellipse) -> list[Mark]:
    colour = clouds.colours[ellipse.speaker]
    outline = ellipse.outline
    return [
        Area([outline], Ink(colour, 0.09 * ellipse.opacity)),
        Line(outline, Ink(colour, ellipse.opacity), 0.6 + 1.4 * ellipse.opacity),
    ]


def _names(clouds: Clouds, room: Size) -> list[Mark]:
    """A name stands near the middle of its cloud. One that finds no room gives way to a marker."""
    size = _NAME_SIZE_IN_A_CROWD if clouds.is_crowd else _NAME_SIZE
    height = size * LINE_PIXELS
    if clouds.is_crowd:
        shifts = [0.0]
    else:
        # A running mean settles at the very middle, and would cover a name there.
        shifts = [height * (sign * step / 2 - 1.2) for step in range(9) for sign in (1, -1)]
    middles = {
        speaker: pixels_of(np.median(own, axis=0), *clouds.axes, room)
        for speaker, own in clouds.points.items()
        if len(own)
    }
    marks: list[Mark] = []
    # Each thing in the way is a middle and half a size, in pixels.
    taken: list[tuple[Floats, Floats]] = []
    for speaker, middle in middles.items():
        width = min(_LONGEST_NAME, BOLD * text_width(_title(clouds, speaker), size)) + 8
        half = np.array([width, height]) / 2
        others = [(place, np.zeros(2)) for other, place in middles.items() if other != speaker]
        in_the_way = taken + others if clouds.is_crowd else taken
        tries = (np.clip(middle + np.array([0, shift]), half, room - half) for shift in shifts)
        free = next((place for place in tries if _is_clear(place, half, in_the_way)), None)
        if free is None:
            colour = clouds.colours[speaker]
            marks.append(
                Points([values_at(middle, *clouds.axes, room)], Ink(colour), 12, palette.marker(colour))
            )
        else:
            taken.append((free, half))
            marks.append(_name(clouds, speaker, values_at(free, *clouds.axes, room), size))
    return marks


def _is_clear(middle: Floats, half: Floats, in_the_way: Sequence[tuple[Floats, Floats]]) -> bool:
    return all((np.abs(middle - other) >= half + its_half).any() for other, its_half in in_the_way)


def _name(clouds: Clouds, speaker: int, place: Floats, size: float) -> Text:
    ink = Ink(clouds.colours[speaker])
    return Text(place, _title(clouds, speaker), ink, size, bold=True, room=_LONGEST_NAME, backing=_BACKING)


def _title(clouds: Clouds, speaker: int) -> str:
    return f"{palette.glyph(clouds.colours[speaker])} {clouds.names[speaker]}"
