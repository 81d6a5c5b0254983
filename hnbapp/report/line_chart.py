"""A ``LineChart`` as marks."""

import math
from collections.abc import Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report import palette
from hnbapp.report.content import LineChart, Series
from hnbapp.report.marks import CARD, Area, Axis, Ink, Line, Mark, Plot, Points
from hnbapp.report.rounding import Ticks, even_ticks, log_ticks

_MOST_MARKERS = 25
_MARKER_SIZE = 8
_BAND_OPACITY = 0.16
_PADDING = 0.03


def line_plot(chart: LineChart) -> Plot:
    bands: list[Mark] = []
    curves: list[Mark] = []
    across, heights = [], []
    for line in chart.series:
        places = places_of(chart, line.x, line.y)
        across.append(places[:, 0])
        heights.append(line.y)
        curves += [Line(part, Ink(line.colour), 2, line.dashed) for part in _unbroken_parts(places)]
        curves += _markers(line, _known(places), at_each_point=chart.markers)
        if line.low is not None and line.high is not None:
            heights += [line.low, line.high]
            lower, upper = (_known(places_of(chart, line.x, edge)) for edge in (line.low, line.high))
            if len(lower) and len(upper):
                bands.append(Area([np.vstack([lower, upper[::-1]])], Ink(line.colour, _BAND_OPACITY)))
    x = _axis(chart.x_label, across, chart.x_ticks, is_log=chart.log_x)
    if chart.x_ticks is None and all(np.array_equal(line.x, np.round(line.x)) for line in chart.series):
        x = _with_whole_ticks(x)
    y = _axis(chart.y_label, [np.array(chart.y_range)] if chart.y_range else heights)
    return Plot(chart.title, x, y._replace(grid=True), [*bands, *curves], key=chart.key())


def places_of(chart: LineChart, x: Floats, y: Floats) -> Floats:
    """Where values lie in the chart's plot, as ``[place, 2]``."""
    return np.column_stack([np.log10(np.where(x > 0, x, np.nan)) if chart.log_x else x, y])


def _known(places: Floats) -> Floats:
    return np.asarray(places[np.isfinite(places).all(axis=1)])


def _unbroken_parts(places: Floats) -> list[Floats]:
    """A line has a gap where a value is missing."""
    parts = map(_known, np.split(places, np.flatnonzero(~np.isfinite(places).all(axis=1))))
    return [part for part in parts if len(part) > 1]


def _markers(line: Series, places: Floats, *, at_each_point: bool) -> list[Mark]:
    shape, ink = palette.marker(line.colour), Ink(line.colour)
    if shape == "none" or not len(places):
        return []
    if not at_each_point:
        # One at the highest point, so that colour is not the line's only cue.
        peak = places[places[:, 1] == places[:, 1].max()][:2].mean(axis=0)
        return [] if line.dashed else [Points([peak], ink, _MARKER_SIZE + 1, shape)]
    marked = places[:: math.ceil(len(places) / _MOST_MARKERS)]
    if line.dashed:
        return [
            Points(marked, CARD, _MARKER_SIZE, shape),
            Points(marked, ink, _MARKER_SIZE, shape, outline=1.2),
        ]
    return [Points(marked, ink, _MARKER_SIZE + 1, shape)]


def _with_whole_ticks(axis: Axis) -> Axis:
    """For counts, as there is no set of 1.5 rows."""
    whole = []
    for place, text in axis.ticks or ():
        value = 10**place if axis.is_log else place
        if math.isclose(value, round(value)):
            whole.append((place, text))
    return axis._replace(ticks=whole)


def _axis(title: str, arrays: Sequence[Floats], ticks: Ticks | None = None, *, is_log: bool = False) -> Axis:
    """It holds all the values, with a little to spare."""
    values = np.concatenate([np.empty(0), *arrays])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if math.isclose(low, high, abs_tol=1e-12):
        low, high = low - 0.5, high + 0.5
    spare = _PADDING * (high - low)
    ticks = ticks or (log_ticks(low, high) if is_log else even_ticks(low, high))
    return Axis(title, low - spare, high + spare, ticks, is_log=is_log)
