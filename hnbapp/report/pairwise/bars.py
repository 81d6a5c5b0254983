"""Probabilities as bars: a row for each class, and a column for each answer."""

from collections.abc import Mapping, Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import METHODS, Coupled, leaders
from hnbapp.report.content import Collage
from hnbapp.report.marks import MUTED, TEXT, Blocks, Box, Diagram, Ink, Mark, Points, Size, Text
from hnbapp.report.names import fitted_names, text_width
from hnbapp.report.pairwise.words import gap_text, winner
from hnbapp.report.palette import marker
from hnbapp.report.rounding import percent

HEADER = 36
LEAST_ROW_HEIGHT = 17
_NAME_SIZE = 1.08
_BEFORE_NAME = 19
_AFTER_NAME = 11
_NAME_WIDTHS = (40, 134)
_NUMBER_WIDTH = 31
_GAP = 16
_ROOMY_WIDTH = 350
_REPORT_WIDTH = 720
_SHORT_TITLES = {
    "Priors before": "Before",
    "Priors after": "After",
    "New guess": "New",
    "Final answer": "Final",
}


def _name_room(size: Size) -> float:
    """The most that the classes' names may take."""
    return min(_NAME_WIDTHS[1], 0.38 * size.width - _BEFORE_NAME - _AFTER_NAME)


def probability_bars(
    columns: Mapping[str, Floats],
    names: Sequence[str],
    colours: Sequence[int],
    size: Size,
    rows: Sequence[int] | None = None,
) -> Diagram:
    """``rows`` are the classes that get a row, by default all. The others share a last one."""
    rows = list(range(len(names)) if rows is None else rows)
    names = fitted_names(names, _name_room(size), _NAME_SIZE)
    labels = [names[index] for index in rows]
    inks = [Ink(colours[index]) for index in rows]
    if others := len(names) - len(rows):
        labels.append(f"{others} others")
        inks.append(MUTED)
    pitch = (size.height - HEADER - 4) / len(labels)
    levels = [HEADER + (line + 0.5) * pitch for line in range(len(labels))]
    widest = max(text_width(label, _NAME_SIZE) + 6 for label in labels)
    room = min(max(widest, _NAME_WIDTHS[0]), _name_room(size))

    marks: list[Mark] = []
    for index, level in zip(rows, levels, strict=False):
        marks.append(Points([(6, level)], Ink(colours[index]), 10, marker(colours[index])))
        marks.append(Text((_BEFORE_NAME, level), names[index], size=_NAME_SIZE, align="left", room=room))
    if others:
        marks.append(Text((0, levels[-1]), labels[-1], MUTED, _NAME_SIZE, align="left"))

    first = _BEFORE_NAME + room + _AFTER_NAME
    width = (size.width - first + _GAP / 2) / len(columns) - _GAP
    thickness = pitch - 2 * max(2.0, 0.14 * pitch)
    is_tight = size.width < _ROOMY_WIDTH and len(columns) > 1
    for place, (title, p) in enumerate(columns.items()):
        left = first + place * (width + _GAP)
        heading = _SHORT_TITLES.get(title, title) if is_tight else title
        marks.append(Text((left, 11), heading, size=1.15, bold=True, align="left", room=width + 8))
        marks.append(Text((left, 27), caption(p, names, width), MUTED, 0.85, align="left", room=width + 12))
        shares = [*p[rows].tolist(), max(0.0, 1 - float(p[rows].sum()))]
        leader = int(p.argmax()) if leaders(p).sum() == 1 else None
        for index, share, level, ink in zip([*rows, len(names)], shares, levels, inks, strict=False):
            track = Box(left, level - thickness / 2, width - _NUMBER_WIDTH, thickness)
            marks += _bar(track, share, ink, leads=index == leader)
    return Diagram(", ".join(columns), size, marks)


def answer_bars(names: Sequence[str], answers: Mapping[str, Coupled]) -> Collage:
    """For a report: each method's two answers, under its name and the gap between them."""
    heading = Size(_REPORT_WIDTH, 34)
    bars = Size(_REPORT_WIDTH, HEADER + 12 + 24 * len(names))
    parts = []
    for place, (method, answer) in enumerate(answers.items()):
        top = place * (heading.height + bars.height)
        title = f"{METHODS[method].title}: gap {gap_text(float(answer.gap))}"
        words = Text((0, 20), title, size=1.25, bold=True, align="left")
        columns = {"Priors before": answer.before, "Priors after": answer.after}
        parts.append((Box(0, top, *heading), Diagram(title, heading, [words])))
        parts.append(
            (Box(0, top + heading.height, *bars), probability_bars(columns, names, range(len(names)), bars))
        )
    return Collage("Priors before and after", parts)


def caption(p: Floats, names: Sequence[str], width: float = np.inf) -> str:
    """Where it is tight, the name comes last, so that it is cut and the number stays."""
    share = f"{percent(float(p.max()))} %"
    if leaders(p).all():
        return f"{share} each"
    who = winner(p, names)
    whole = f"{who} wins, {share}" if leaders(p).sum() == 1 else f"{who}, {share}"
    return whole if text_width(whole, 0.85) <= width + 12 else f"{share} {who}"


def _bar(track: Box, share: float, ink: Ink, *, leads: bool) -> list[Mark]:
    end = (track.left + track.width + _NUMBER_WIDTH, track.top + track.height / 2)
    # No answer is a certainty, whatever the rounding says.
    number = percent(min(share, 0.999))
    return [
        Blocks([track], Ink("line", 0.45)),
        Blocks([track._replace(width=share * track.width)], ink),
        Text(end, number, TEXT if leads else MUTED, bold=leads, align="right"),
    ]
