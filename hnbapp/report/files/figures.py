"""The renderer for files: any picture as SVG, drawn by matplotlib with no display."""

import io
import math
import warnings
from typing import TYPE_CHECKING

import numpy as np

from hnbapp.report.content import Collage, HeatMap, IntervalChart, LineChart, Picture
from hnbapp.report.files.file_marks import MARKERS, PIXELS_PER_INCH, draw_key, draw_marks
from hnbapp.report.marks import PLOT_SIZE, Box, Diagram, Plot, text_width
from hnbapp.report.palette import colour, marker

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INCHES_WIDE = 7.5
_MOST_NUMBERED_CLASSES = 15


def svg(picture: Picture) -> str:
    import matplotlib  # slow, and most commands draw nothing
    from matplotlib.figure import Figure

    # Text stays text, so "$" in a name starts no formula and the reader's fonts draw any script.
    style = matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "hnb"})
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        figure = Figure()
        match picture:
            case Diagram():
                _draw_collage(figure, Collage(picture.title, [(Box(0, 0, *picture.size), picture)]))
            case Collage():
                _draw_collage(figure, picture)
            case Plot():
                _draw_plot(figure, picture)
            case _:
                _draw_chart(figure, picture)
        out = io.StringIO()
        figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()


def _set_size(figure: "Figure", width: float, height: float) -> None:
    figure.set_size_inches(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)


def _axes_in(figure: "Figure", box: Box) -> "Axes":
    """Placed by pixels, as fitting many parts by constraints takes seconds."""
    width, height = figure.get_size_inches() * PIXELS_PER_INCH
    bottom = height - box.top - box.height
    return figure.add_axes((box.left / width, bottom / height, box.width / width, box.height / height))


def _draw_collage(figure: "Figure", collage: Collage) -> None:
    right = max(box.left + box.width for box, _ in collage.parts)
    _set_size(figure, right, max(box.top + box.height for box, _ in collage.parts))
    for box, part in collage.parts:
        if isinstance(part, Diagram):
            axes = _axes_in(figure, box)
            draw_marks(axes, part.marks)
            axes.set(xlim=(0, part.size.width), ylim=(part.size.height, 0))
            axes.set_axis_off()
        else:
            axes = _axes_in(figure, Box(box.left + 80, box.top + 28, box.width - 90, box.height - 90))
            _draw_heat_map(axes, part)
            axes.set_title(part.title, size=11, weight="bold")
            axes.tick_params(labelsize=min(10, 130 / len(part.names)))
            for number in axes.texts:
                number.set_fontsize(min(10, 50 / len(part.names)))


def _draw_plot(figure: "Figure", plot: Plot) -> None:
    longest = max((text_width(entry.text) for entry in plot.key), default=0)
    columns = max(1, int(PLOT_SIZE.width // (longest + 50)))
    key_height = 20 * math.ceil(len(plot.key) / columns)
    _set_size(figure, PLOT_SIZE.width + 90, PLOT_SIZE.height + 95 + key_height)
    axes = _axes_in(figure, Box(70, 32, *PLOT_SIZE))
    draw_marks(axes, [*plot.marks, *plot.moving])
    for axis, described in ((axes.xaxis, plot.x), (axes.yaxis, plot.y)):
        axis.set_label_text(described.title)
        if described.ticks:
            values, texts = zip(*described.ticks, strict=True)
            axis.set_ticks(values, texts)
    axes.set(title=plot.title, xlim=(plot.x.start, plot.x.end), ylim=(plot.y.start, plot.y.end))
    axes.spines[["top", "right"]].set_visible(False)
    draw_key(axes, plot.key, columns)


def _draw_chart(figure: "Figure", chart: LineChart | HeatMap | IntervalChart) -> None:
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot(xlabel=chart.x_label)
    if isinstance(chart, IntervalChart):
        figure.set_size_inches(_INCHES_WIDE, 1.4 + 0.24 * len(chart.names))
        axes.set_xscale("log")
        _draw_intervals(axes, chart)
        return
    axes.set(title=chart.title, ylabel=chart.y_label)
    if isinstance(chart, LineChart):
        figure.set_size_inches(_INCHES_WIDE, 4.2)
        _draw_lines(axes, chart)
    else:
        figure.set_size_inches(_INCHES_WIDE, 6)
        _draw_heat_map(axes, chart)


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
        shape = MARKERS[marker(line.colour)] if chart.markers else ""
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


def _draw_heat_map(axes: "Axes", chart: HeatMap) -> None:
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
