"""Three classes' probabilities as points in a triangle. Priors before is filled, and priors after open."""

from collections.abc import Mapping, Sequence

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.methods import HEADLINE, Coupled
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.triangle import CORNERS, HEIGHT, region
from hnbapp.report import palette
from hnbapp.report.marks import (
    ACCENT,
    CARD,
    MUTED,
    Area,
    Blocks,
    Box,
    Diagram,
    Ink,
    Line,
    Mark,
    Mask,
    Points,
    Size,
    Text,
)
from hnbapp.report.pairwise.words import method_colour, share_text

TITLE = "Triangle of priors and answers"
MAP_PIXELS = 240
_ABOVE = 26
_BELOW = 32
_KEY_LINE = 18
_KEY_WIDTH = 270
_FLIP_INK = Ink("gold", 0.53)
_SHAPES = {"bradley_terry": "square", "covariant": "circle"}


def frame(size: Size) -> Box:
    """The box that the triangle itself fills."""
    free = size.height - _ABOVE - _BELOW - 3 * _KEY_LINE
    side = max(40.0, min(size.width - 24, free / HEIGHT))
    return Box((size.width - side) / 2, _ABOVE + (free - side * HEIGHT) / 2, side, side * HEIGHT)


def place_of(p: Floats, box: Box) -> Floats:
    """Where the probabilities ``[..., 3]`` lie."""
    return np.asarray(p @ CORNERS * box.width + [box.left, box.top])


def triangle(
    problem: Problem,
    colours: Sequence[int],
    answers: Mapping[str, Coupled],
    flips: tuple[Bools, float],
    size: Size,
    edge: Ink = MUTED,
) -> Diagram:
    """``flips`` is the problem's ``flip_map``, which is slow and does not change with the new priors."""
    box = frame(size)
    flipped, flip_share = flips
    marks: list[Mark] = [Area([place_of(region(k), box)], Ink(colours[k], 0.14)) for k in range(3)]
    marks += [Line(place_of(region(k)[1:3], box), CARD, 1.5) for k in range(3)]
    marks.append(Mask(flipped, box, _FLIP_INK))
    marks.append(Line(place_of(np.eye(3)[[0, 1, 2, 0]], box), edge))
    marks += _names(problem.names, colours, box)
    for method in HEADLINE:
        marks += _answer(method, place_of(answers[method].before, box), place_of(answers[method].after, box))
    marks += _prior(place_of(problem.priors, box), size)
    marks += _key(max(0.0, (size.width - _KEY_WIDTH) / 2), box.top + box.height + _BELOW, flip_share)
    return Diagram(TITLE, size, marks)


def _names(names: Sequence[str], colours: Sequence[int], box: Box) -> list[Mark]:
    top, left, right = (f"{palette.glyph(k)} {name}" for name, k in zip(names, colours, strict=True))
    inks = [Ink(colour) for colour in colours]
    half = box.width / 2
    under = box.top + box.height + 15
    return [
        Text((box.left + half, box.top - 12), top, inks[0], 1.08, bold=True, room=box.width),
        Text((box.left - 4, under), left, inks[1], 1.08, bold=True, align="left", room=half),
        Text((box.left + box.width + 4, under), right, inks[2], 1.08, bold=True, align="right", room=half),
    ]


def _answer(method: str, before: Floats, after: Floats, scale: float = 1.0) -> list[Mark]:
    ink = Ink(method_colour(method))
    marks: list[Mark] = [
        Points([after], ink, 16 * scale, _SHAPES[method], outline=2.2 * scale),
        Points([before], ink, 9 * scale, _SHAPES[method]),
    ]
    distance = float(np.linalg.norm(after - before))
    if distance > 9 * scale:
        # The link stops at the open mark's edge.
        marks.append(Line([before, after + (before - after) * 9 * scale / distance], ink, 2.2 * scale))
    return marks


def _prior(place: Floats, size: Size) -> list[Mark]:
    side = -1 if place[0] > size.width - 64 else 1
    return [
        Points([place], CARD, 20),
        Points([place], ACCENT, 16),
        *(Line([place - arm, place + arm], CARD, 2) for arm in 4.5 * np.eye(2)),
        Text((place[0] + 34 * side, place[1]), "Prior", bold=True),
    ]


def _key(left: float, top: float, flip_share: float) -> list[Mark]:
    texts = (
        "Covariant: before and after",
        "Bradley-Terry: before (filled), after",
        f"Priors that flip its winner: {share_text(flip_share)}",
    )
    samples = np.array([(left + 18, top + (line + 0.5) * _KEY_LINE) for line in range(3)])
    apart = np.array([10, 0])
    return [
        *_answer("covariant", samples[0], samples[0], 0.8),
        *_answer("bradley_terry", samples[1] - apart, samples[1] + apart, 0.75),
        Blocks([Box(left + 5, samples[2, 1] - 6, 26, 12)], _FLIP_INK),
        *(
            Text((left + 42, y), text, size=0.92, align="left")
            for y, text in zip(samples[:, 1], texts, strict=True)
        ),
    ]
