"""A ranking as marks: a table of results, and beside each row its strength with an interval."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.ranking import Ranking
from hnbapp.report.marks import (
    MUTED,
    TEXT,
    Area,
    Axis,
    Blocks,
    Box,
    Diagram,
    Ink,
    KeyEntry,
    Mark,
    Plot,
    Points,
    Size,
    Text,
)
from hnbapp.report.names import BOLD, short, text_width
from hnbapp.report.pairwise.words import method_colour
from hnbapp.report.rounding import log_ticks

TITLE = "Ranking"
_USUAL = Ink(method_colour("bradley_terry"))
_COVARIANT = Ink(method_colour("covariant"))
_STRIPE = Ink("muted", 0.07)
_ROOMY_ROW = 32
_MOST_TABLE_SHARE = 0.64
_MOST_NAME_SHARE = 0.3
_GAP = 14


def strength_format(ranking: Ranking) -> str:
    """The more competitors share a total of 1, the more places they need."""
    return ".3f" if len(ranking.standings) <= 30 else ".5f"


def ranking_plot(ranking: Ranking, size: Size) -> Plot:
    """``size`` is that of the table and the plot together, without the axes. Row k lies at height k."""
    rows = ranking.standings
    row_height = size.height / len(rows)
    scale = 1.15 if row_height >= _ROOMY_ROW else 1.0
    table = _table(ranking, size, scale)
    room = Size(max(1.0, size.width - table.size.width), size.height)

    logs = np.log10(np.maximum([[row.low, row.high, row.strength, row.covariant] for row in rows], 1e-300))
    spare = 0.03 * float(np.ptp(logs)) + 0.01
    start, end = float(logs.min()) - spare, float(logs.max()) + spare
    low, high, strength, covariant = logs.T
    levels = np.arange(len(rows))
    thickness = 7 * scale**2
    radius = thickness / 2 * np.array([(end - start) / room.width, 1 / row_height])
    intervals = [_rounded_bar(low[level], high[level], level, radius) for level in range(len(rows))]
    marks: list[Mark] = [
        Blocks([Box(start, level - 0.5, end - start, 1) for level in range(0, len(rows), 2)], _STRIPE),
        Area(intervals, _USUAL._replace(opacity=0.3)),
        Points(np.column_stack([strength, levels]), _USUAL, 1.3 * thickness),
        Points(np.column_stack([covariant, levels]), _COVARIANT, 1.8 * thickness, "diamond", outline=1.5),
    ]
    title = "Strength (share of the total, log scale)"
    x = Axis(title, start, end, log_ticks(start, end), is_log=True, grid=True)
    key = [
        KeyEntry("Bradley-Terry, with its 95 % interval", _USUAL, "circle"),
        KeyEntry("Bayes covariant", _COVARIANT, "open_diamond"),
    ]
    return Plot(TITLE, x, Axis("", len(rows) - 0.5, -0.5), marks, key=key, table=table, size=room)


def row_text(ranking: Ranking, index: int) -> str:
    row = ranking.standings[index]
    return (
        f"{row.rank}. {row.name}\n"
        f"Bradley-Terry: {row.strength:.3g} (95 % interval: {row.low:.3g} to {row.high:.3g})\n"
        f"Bayes covariant: {row.covariant:.3g}"
    )


def _rounded_bar(start: float, end: float, level: float, radius: Floats) -> Floats:
    radius = np.minimum(radius, [(end - start) / 2, np.inf])
    turn = np.linspace(-np.pi / 2, np.pi / 2, 9)
    arc = radius * np.column_stack([np.cos(turn), np.sin(turn)])
    return np.vstack([np.array([end - radius[0], level]) + arc, np.array([start + radius[0], level]) - arc])


def _table(ranking: Ranking, size: Size, scale: float) -> Diagram:
    """The names, and as many columns of figures as leave room for the plot."""
    rows = ranking.standings
    levels = [(index + 0.5) * size.height / len(rows) for index in range(len(rows))]
    names = [f"{row.rank}. {short(row.name, 40)}" for row in rows]
    columns = {
        "Won": [f"{row.won:,}" for row in rows],
        "Drawn": [f"{row.drawn:,}" for row in rows],
        "Lost": [f"{row.lost:,}" for row in rows],
        "Strength": [format(row.strength, strength_format(ranking)) for row in rows],
    }
    name_room = min(max(text_width(name, scale * BOLD) for name in names) + 4, _MOST_NAME_SHARE * size.width)
    marks: list[Mark] = [
        Text((6, level), name, TEXT, scale, bold=level == levels[0], align="left", room=name_room)
        for name, level in zip(names, levels, strict=True)
    ]
    right = 6 + name_room
    for title, cells in columns.items():
        width = _GAP + max(text_width(title), *(text_width(cell, scale * BOLD) for cell in cells))
        if right + width > _MOST_TABLE_SHARE * size.width:
            break
        right += width
        marks.append(Text((right, -10), title, MUTED, 0.92, align="right"))
        for cell, level in zip(cells, levels, strict=True):
            marks.append(Text((right, level), cell, TEXT, scale, bold=level == levels[0], align="right"))
    right += 1.5 * _GAP
    stripes = [Box(0, level - levels[0], right, 2 * levels[0]) for level in levels[::2]]
    return Diagram(TITLE, Size(right, size.height), [Blocks(stripes, _STRIPE), *marks])
