"""The paper's opening argument as a chart and in words."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes import two_classes
from hnbapp.report import palette
from hnbapp.report.content import LineChart, Series, Sheet
from hnbapp.report.datasets.evaluation import percent, rule_colour, size_name
from hnbapp.report.marks import MUTED, Area, Axis, Ink, Line, Mark, Plot, Points, Text
from hnbapp.report.palette import marker

MOST_ROWS = 15
BELLS_NOTE = "The dashed line is where the choice changes. The solid tails are the mistakes."
_WAYS = (
    ("Each row alone", two_classes.each_row_alone, palette.method(4)),
    ("Voting", two_classes.voting, rule_colour("voting")),
    ("HNB", two_classes.hnb, rule_colour("hnb")),
)
_REACH = 4.5
_X = np.linspace(-_REACH, _REACH, 361)


def exact_chart(distance: float, ways: int = len(_WAYS)) -> LineChart:
    sizes = np.arange(1, MOST_ROWS + 1)
    x = sizes.astype(float)
    series = [
        Series(name, x, 100 * accuracy(distance, sizes), colour) for name, accuracy, colour in _WAYS[:ways]
    ]
    baseline = Series(
        "Baseline: always one class", x[[0, -1]], np.full(2, 50.0), palette.REFERENCE, dashed=True
    )
    return LineChart(
        "Exact accuracy against set size",
        "Set size (rows)",
        "Accuracy (%)",
        [*series[::-1], baseline],
        y_range=(50, 100),
    )


def exact_headline(distance: float, size: int, ways: int = len(_WAYS)) -> str:
    figures = [
        f"{name} {percent(float(way(distance, np.array([size]))[0]))}" for name, way, _ in _WAYS[:ways]
    ]
    return f"{size_name(size).capitalize()}: {', '.join(figures[::-1]).replace('Each', 'each')}"


def bells_plot(distance: float, rows: int, x_title: str) -> Plot:
    """Where the mean of so many rows of each class falls."""
    top = 0.5 * np.sqrt(rows)
    marks: list[Mark] = []
    for index, side in enumerate((-1, 1)):
        mean = side * distance / 2
        curve = np.column_stack([_X, _density(mean, rows)])
        # The tail on the other class's side of the boundary is the chance of a mistake.
        for part, opacity in ((curve, 0.12), (curve[side * _X <= 0], 0.6)):
            outline = np.vstack([(part[0, 0], 0), part, (part[-1, 0], 0)])
            marks.append(Area([outline], Ink(index, opacity)))
        peak = float(curve[:, 1].max())
        marks.append(Line(curve, Ink(index), 2))
        marks.append(Points([(mean, peak)], Ink(index), 12, marker(index)))
        marks.append(Text((mean + 0.45 * side, 1.1 * peak), "AB"[index], Ink(index), 1.2))
    marks.append(Line([(0, 0), (0, top)], MUTED, dashed=True))
    x = Axis(f"{x_title} (standard deviations)", -_REACH, _REACH)
    return Plot("Two classes", x, Axis("Density", 0, top, grid=True), marks)


def bells_sheet(title: str, distance: float) -> Sheet:
    rows = np.column_stack([_X, _density(-distance / 2, 1), _density(distance / 2, 1)]).tolist()
    return Sheet(title, ["Feature", "Density of A", "Density of B"], rows)


def _density(mean: float, rows: int) -> Floats:
    density: Floats = np.sqrt(rows / (2 * np.pi)) * np.exp(-rows * (_X - mean) ** 2 / 2)
    return density
