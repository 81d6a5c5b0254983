"""Charts as SVG, drawn by matplotlib with no display."""

import io
import warnings
from typing import TYPE_CHECKING

import numpy as np

from hnbapp.report.content import Drawing, HeatMap, IntervalChart, LineChart, Picture
from hnbapp.report.palette import colour, marker

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "triangle_down": "v",
            "cross": "P", "star": "*", "hexagon": "h", "x": "X", "triangle_right": ">", "pentagon": "p",
            "triangle_left": "<", "none": ""}  # fmt: skip
_MOST_NUMBERED_CLASSES = 15


def svg(chart: Picture) -> str:
    import matplotlib  # slow, and most commands draw nothing
    from matplotlib.figure import Figure

    # Text stays text, so "$" in a name starts no formula and the reader's fonts draw any script.
    style = matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "hnb"})
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        figure = Figure(figsize=(7.5, _inches_high(chart)), layout="constrained")
        if isinstance(chart, Drawing):
            chart.draw(figure)
        elif isinstance(chart, IntervalChart):
            _draw_intervals(figure.add_subplot(xlabel=chart.x_label, xscale="log"), chart)
        else:
            axes = figure.add_subplot(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label)
            if isinstance(chart, LineChart):
                _draw_lines(axes, chart)
            else:
                draw_heat_map(axes, chart)
        out = io.StringIO()
        figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()


def marker_code(index: int) -> str:
    """The palette's shape as matplotlib names it."""
    return _MARKERS[marker(index)]


def _inches_high(chart: Picture) -> float:
    if isinstance(chart, IntervalChart):
        return 1.4 + 0.24 * len(chart.names)
    return chart.height if isinstance(chart, Drawing) else 6 if isinstance(chart, HeatMap) else 4.2


def _draw_intervals(axes: "Axes", chart: IntervalChart) -> None:
    places, ((name, index), (other_name, other_index)) = range(len(chart.names)), chart.legend
    axes.hlines(places, chart.low, chart.high, color=colour(index), alpha=0.35, lw=5)
    axes.plot(chart.values, places, "o", color=colour(index), label=name)
    axes.plot(
        chart.others, places, "D", color=colour(other_index), mfc="none", markersize=5, label=other_name
    )
    axes.set_yticks(places, [each if len(each) <= 36 else each[:35] + "…" for each in chart.names])
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("{x:g}" if chart.high.max() < 12 * chart.low.min() else "")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.legend(frameon=False, loc="outside upper center", ncols=2)


def _draw_lines(axes: "Axes", chart: LineChart) -> None:
    for line in chart.series:
        shape = marker_code(line.colour) if chart.markers else ""
        dashes = "--" if line.dashed else "-"
        axes.plot(line.x, line.y, color=colour(line.colour), marker=shape, markersize=4, linestyle=dashes)
        if line.low is not None and line.high is not None:
            axes.fill_between(line.x, line.low, line.high, color=colour(line.colour), alpha=0.15, lw=0)
    for is_log, set_scale, axis in (
        (chart.log_x, axes.set_xscale, axes.xaxis),
        (chart.log_y, axes.set_yscale, axes.yaxis),
    ):
        if is_log:
            set_scale("log")
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    if chart.y_range:
        axes.set_ylim(*chart.y_range)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    names = [line.name for line in chart.series]
    axes.legend(list(axes.lines), names, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def draw_heat_map(axes: "Axes", chart: HeatMap) -> None:
    top = chart.top or float(np.nanmax(chart.values)) or 1.0
    image = axes.imshow(chart.values, cmap="Blues", vmin=0, vmax=top)
    places = range(len(chart.names))
    axes.set_xticks(places, chart.names, rotation=45, ha="right")
    axes.set_yticks(places, chart.names)
    if len(chart.names) > _MOST_NUMBERED_CLASSES:
        axes.figure.colorbar(image)
        return
    for (row, column), value in np.ndenumerate(chart.values):
        if not np.isnan(value):
            ink = "white" if value > top / 2 else "black"
            axes.text(column, row, format(value, chart.number_format), ha="center", va="center", color=ink)
