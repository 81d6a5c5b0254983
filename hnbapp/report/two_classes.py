"""The paper's opening argument as a chart and in words."""

import numpy as np

from hnbapp.bayes import two_classes
from hnbapp.report import palette
from hnbapp.report.content import LineChart, Series
from hnbapp.report.evaluation import percent, rule_colour, size_name

MOST_ROWS = 15
_WAYS = (
    ("Each row alone", two_classes.each_row_alone, palette.method(4)),
    ("Voting", two_classes.voting, rule_colour("voting")),
    ("HNB", two_classes.hnb, rule_colour("hnb")),
)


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
