"""The reliability diagram: how often a method is right, against how sure it says it is."""

from collections.abc import Mapping

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.report import palette
from hnbapp.report.content import LineChart, Series

# Narrow at the top, where the question is whether 99 % means 99 %.
_EDGES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)
_LEAST_ANSWERS = 8


def reliability(confidence: Floats, right: Bools) -> tuple[Floats, Floats]:
    """The mean stated probability and the share right, both 0 to 1, in each bin that has enough answers."""
    bins = np.digitize(confidence, _EDGES)
    counts = np.bincount(bins)
    enough = counts >= _LEAST_ANSWERS
    stated, found = (np.bincount(bins, values)[enough] / counts[enough] for values in (confidence, right))
    return stated, found


def reliability_chart(title: str, answers: Mapping[str, tuple[Floats, Bools]]) -> LineChart:
    """A line for each name, from the probabilities given to the chosen classes and which were right."""
    ends = np.array([0.0, 100.0])
    lines = [Series("Perfectly calibrated", ends, ends, palette.REFERENCE, dashed=True)]
    for place, (name, (confidence, right)) in enumerate(answers.items()):
        stated, found = reliability(confidence, right)
        lines.append(Series(name, 100 * stated, 100 * found, palette.method(place)))
    return LineChart(title, "Stated probability (%)", "Right (%)", lines, y_range=(0, 100))
