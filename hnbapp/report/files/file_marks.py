"""Marks on matplotlib's axes, for files."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from hnbapp.report.marks import (
    TEXT_PIXELS,
    Area,
    Blocks,
    Ink,
    KeyEntry,
    Line,
    Mark,
    Mask,
    Points,
    Text,
)
from hnbapp.report.names import BOLD, cut_to
from hnbapp.report.palette import LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PIXELS_PER_INCH = 96
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "triangle_down": "v",
           "cross": "P", "star": "*", "hexagon": "h", "x": "X", "triangle_right": ">", "pentagon": "p",
           "triangle_left": "<", "ring": "o", "open_diamond": "D", "none": "", "dashes": ""}  # fmt: skip
_KEY_LINES: dict[str, Literal["-", "--", ""]] = {"none": "-", "dashes": "--"}
_POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH


def draw_marks(axes: "Axes", marks: Sequence[Mark]) -> None:
    """Later marks cover earlier ones."""
    for layer, mark in enumerate(marks, 3):
        match mark:
            case Area():
                _draw_area(axes, mark, layer)
            case Blocks():
                _draw_area(axes, Area([box.outline for box in mark.boxes], mark.ink), layer)
            case Mask():
                _draw_mask(axes, mark, layer)
            case Line():
                _draw_line(axes, mark, layer)
            case Points():
                _draw_points(axes, mark, layer)
            case Text():
                _draw_text(axes, mark, layer)


def draw_key(axes: "Axes", key: Sequence[KeyEntry], columns: int) -> None:
    """At the foot of the figure."""
    from matplotlib.lines import Line2D

    samples = [
        Line2D(
            [],
            [],
            color=_colour(entry.ink),
            marker=MARKERS[entry.shape],
            fillstyle="none" if entry.shape in ("ring", "open_diamond") else "full",
            linestyle=_KEY_LINES.get(entry.shape, ""),
        )
        for entry in key
    ]
    texts = [entry.text for entry in key]
    axes.figure.legend(samples, texts, frameon=False, loc="lower center", ncols=columns, fontsize=9)


def _colour(ink: Ink) -> str:
    return f"{ink.code(LIGHT)}{round(255 * ink.opacity):02x}"


def _draw_area(axes: "Axes", area: Area, layer: int) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    if len(area.outlines):
        path = Path.make_compound_path(*map(Path, area.outlines))
        axes.add_artist(PathPatch(path, facecolor=_colour(area.ink), linewidth=0, zorder=layer))


def _draw_mask(axes: "Axes", mask: Mask, layer: int) -> None:
    from matplotlib.colors import to_rgba

    left, top, width, height = mask.box
    pixels = np.where(mask.inside[..., None], to_rgba(_colour(mask.ink)), 0)
    axes.imshow(pixels, extent=(left, left + width, top + height, top), aspect="auto", zorder=layer)


def _draw_line(axes: "Axes", line: Line, layer: int) -> None:
    axes.plot(
        *np.asarray(line.places).T,
        color=_colour(line.ink),
        linewidth=line.width * _POINTS_PER_PIXEL,
        linestyle="--" if line.dashed else "-",
        zorder=layer,
    )


def _draw_points(axes: "Axes", points: Points, layer: int) -> None:
    axes.plot(
        *np.asarray(points.places).T,
        color=_colour(points.ink),
        linestyle="",
        marker=MARKERS[points.shape],
        # matplotlib measures a diamond along its side.
        markersize=points.size * _POINTS_PER_PIXEL * (0.75 if points.shape == "diamond" else 1),
        markeredgewidth=points.outline * _POINTS_PER_PIXEL,
        fillstyle="none" if points.outline else "full",
        zorder=layer,
    )


def _draw_text(axes: "Axes", text: Text, layer: int) -> None:
    words = text.text
    if text.room is not None:
        words = cut_to(words, text.room, text.size * (BOLD if text.bold else 1))
    backing = None
    if text.backing:
        backing = {"facecolor": _colour(text.backing), "linewidth": 0, "boxstyle": "round,pad=0.15"}
    x, y = text.place
    axes.text(
        x,
        y,
        words,
        color=_colour(text.ink),
        size=text.size * TEXT_PIXELS * _POINTS_PER_PIXEL,
        weight="bold" if text.bold else "normal",
        horizontalalignment=text.align,
        verticalalignment="center_baseline",
        rotation=text.angle,
        rotation_mode="anchor",
        bbox=backing,
        zorder=layer,
    )
