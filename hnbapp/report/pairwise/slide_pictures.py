"""The pictures of the working: a cycle of odds, the arrow between two steps, and a whole slide."""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.triangle import CORNERS, HEIGHT
from hnbapp.coupling.working import CYCLE
from hnbapp.report.content import Collage, HeatMap
from hnbapp.report.heat_map import heat_diagram
from hnbapp.report.marks import (
    ACCENT,
    LINE_PIXELS,
    MUTED,
    TEXT,
    Box,
    Diagram,
    Ink,
    Mark,
    Points,
    Size,
    Text,
    arrow,
)
from hnbapp.report.names import text_width
from hnbapp.report.pairwise.bars import HEADER, probability_bars
from hnbapp.report.pairwise.words import odds_text
from hnbapp.report.pairwise.working import Cycle, Pairs, Panel, Side, Slide
from hnbapp.report.palette import marker

ARROW_ROOM = Size(84, 32)
"""The width of a level arrow, and the height of an upright one."""
_WIDEST_SIDE = 380
_LINE = 18
_PANEL_WIDTHS = (280, 356)
_PANEL_HEIGHT = 270
_ROW_HEIGHT = 22


def cycle_diagram(cycle: Cycle, names: Sequence[str], colours: Sequence[int], size: Size) -> Diagram:
    """Three classes with an arrow from each to the next, labelled with that pair's odds."""
    # Above and below the triangle there is room for a name and a weight, and above them for the title.
    above = 3.7 * _LINE
    free = size.height - above - 2.6 * _LINE
    side = max(1.0, min(size.width - 3 * _LINE, free / HEIGHT, _WIDEST_SIDE))
    top = (free - side * HEIGHT) / 2
    corners = side * CORNERS + [(size.width - side) / 2, top + above]
    odds_size = float(np.clip(side / 170, 1, 1.6))
    marks: list[Mark] = [
        Text((size.width / 2, top + _LINE / 2), cycle.title, size=1.15, bold=True, room=size.width)
    ]
    for i, j, log_odds in zip(*CYCLE, cycle.log_odds.tolist(), strict=True):
        margin = (corners[j] - corners[i]) * 0.8 * _LINE / side
        middle = (corners[i] + corners[j]) / 2
        marks += arrow(corners[i] + margin, corners[j] - margin, MUTED)
        marks.append(Text(middle, odds_text(log_odds), size=odds_size, bold=True, backing=Ink("selected")))
        marks.append(Points([corners[i]], Ink(colours[i]), 17, marker(colours[i])))
        lines = [names[i]]
        if cycle.log_weights is not None:
            lines.append(f"weight {odds_text(cycle.log_weights[i])}")
        marks += _corner_text(lines, Ink(colours[i]), corners[i], size, is_above=i == 0)
    if side > 190:
        x, y = corners.mean(axis=0)
        for line, text in ((-0.5, "Product"), (0.5, odds_text(cycle.log_odds.sum()))):
            marks.append(Text((x, y + line * 13 * odds_size), text, ACCENT, 0.85 * odds_size, bold=True))
    return Diagram(cycle.title, size, marks)


def _corner_text(lines: Sequence[str], ink: Ink, corner: Floats, size: Size, *, is_above: bool) -> list[Mark]:
    first = corner[1] + (-(len(lines) + 0.1) if is_above else 1.1) * _LINE
    marks: list[Mark] = []
    for place, text in enumerate(lines):
        is_name = place == 0
        width = min(text_width(text, 1.3 if is_name else 1.0) + 12, size.width / 2 - 4)
        x = float(np.clip(corner[0], width / 2, size.width - width / 2))
        marks.append(
            Text(
                (x, first + place * _LINE),
                text,
                ink if is_name else TEXT,
                1.15 if is_name else 1.05,
                bold=is_name,
                room=min(2 * x, 2 * (size.width - x), size.width / 2),
            )
        )
    return marks


def step_arrow(slide: Slide, side: Side, size: Size) -> Diagram:
    """It points right or down, unless it closes a loop."""
    text = slide.arrows[side]
    centre = np.array(size) / 2
    x, y = centre
    if side in ("left", "right"):
        reach = np.array([0, y - 3])
        words = [Text((x + 12, y), text, ACCENT, 0.95, bold=True, align="left", room=x - 12)]
    else:
        reach = np.array([x - 8, 0])
        words = [
            Text((x, y - 15 - line * (LINE_PIXELS - 2)), part, ACCENT, 0.95, bold=True)
            for line, part in enumerate(reversed(wrap(text, 10)))
        ]
    if slide.is_loop and side in ("left", "bottom"):
        reach = -reach
    return Diagram(text, size, [*arrow(centre - reach, centre + reach, ACCENT), *words])


def slide_picture(slide: Slide) -> Collage:
    """For a report. On the screen, the window's layout arranges the same parts."""
    first, second = _PANEL_WIDTHS
    right = first + ARROW_ROOM.width
    lower = _PANEL_HEIGHT + ARROW_ROOM.height
    bars_height = HEADER + max(110, _ROW_HEIGHT * len(slide.names))
    corners = (
        Box(0, 0, first, _PANEL_HEIGHT),
        Box(right, 0, second, _PANEL_HEIGHT),
        Box(0, lower, first, bars_height),
        Box(right, lower, second, bars_height),
    )
    arrows: dict[Side, Box] = {
        "top": Box(first, 0, ARROW_ROOM.width, _PANEL_HEIGHT),
        "bottom": Box(first, lower, ARROW_ROOM.width, bars_height),
        "left": Box(0, _PANEL_HEIGHT, first, ARROW_ROOM.height),
        "right": Box(right, _PANEL_HEIGHT, second, ARROW_ROOM.height),
    }
    parts = [(box, _panel(panel, slide, box.size)) for box, panel in zip(corners, slide.panels, strict=False)]
    parts += [(arrows[side], step_arrow(slide, side, arrows[side].size)) for side in slide.arrows]
    return Collage(slide.headline, parts)


def pairs_map(pairs: Pairs, names: Sequence[str], colours: Sequence[int]) -> HeatMap:
    return HeatMap(pairs.title, "", "", names, pairs.values, ".3f", "probabilities", colours)


def _panel(panel: Panel, slide: Slide, size: Size) -> Diagram:
    if isinstance(panel, Pairs):
        return heat_diagram(pairs_map(panel, slide.names, slide.colours), size)
    if isinstance(panel, Cycle):
        return cycle_diagram(panel, slide.names, slide.colours, size)
    return probability_bars(panel.columns, slide.names, slide.colours, size)
