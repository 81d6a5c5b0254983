"""A few speakers' histograms of one feature, laid over each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import TEXT, Area, Axis, Ink, Line, Mark, Plot, class_key

MOST_BOLD_LINES = 8
"""With more speakers than this, their lines are drawn thin and pale."""


@dataclass(frozen=True, eq=False)
class HistogramChart:
    x_label: str
    y_label: str
    edges: Floats
    heights: Floats
    """``[bin, speaker]``."""
    names: Sequence[str]
    colours: Sequence[int]
    filled: int | None = None
    """A speaker who is drawn solid, over the others' outlines."""
    least_top: float = 0.0

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = np.column_stack([self.edges[:-1], self.edges[1:], self.heights]).tolist()
        return Sheet(f"{self.x_label}: {self.y_label}", ["From", "To", *self.names], rows)


def histogram_plot(chart: HistogramChart) -> Plot:
    count = len(chart.colours)
    stand_back = count > (MOST_BOLD_LINES if chart.filled is None else 2)
    marks: list[Mark] = []
    for speaker in sorted(range(count), key=lambda each: each == chart.filled):
        colour = chart.colours[speaker]
        outline = np.column_stack(
            [np.repeat(chart.edges, 2), [0, *np.repeat(chart.heights[:, speaker], 2), 0]]
        )
        if stand_back and speaker != chart.filled:
            marks.append(Line(outline, Ink(colour, 0.5)))
        else:
            marks.append(Area([outline], Ink(colour, 0.6 if speaker == chart.filled else 0.13)))
            marks.append(Line(outline, Ink(colour), 1.6))
    top = max(chart.least_top, 1.05 * float(chart.heights.max(initial=0))) or 1.0
    x = Axis(chart.x_label, float(chart.edges[0]), float(chart.edges[-1]))
    y = Axis(chart.y_label, 0, top, grid=True)
    return Plot(chart.x_label, x, y, marks, key=class_key(chart.names, chart.colours))


def upright_line(plot: Plot, value: float) -> Line:
    """A value beyond the plot counts in the outermost bin, so its line stands at the edge."""
    x = min(max(value, plot.x.start), plot.x.end)
    return Line([(x, plot.y.start), (x, plot.y.end)], TEXT, 2)
