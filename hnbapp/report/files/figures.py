"""The renderer for files: any picture as SVG, drawn by matplotlib with no display."""

import io
import math
import warnings
from typing import TYPE_CHECKING

from hnbapp.report.content import Collage, HeatMap, LineChart, Picture
from hnbapp.report.files.file_marks import PIXELS_PER_INCH, draw_key, draw_marks
from hnbapp.report.heat_map import grid_of, heat_diagram
from hnbapp.report.line_chart import line_plot
from hnbapp.report.marks import LINE_PIXELS, Box, Diagram, Plot, Size
from hnbapp.report.names import spaced_ticks, text_width
from hnbapp.report.palette import LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_HEAT_MAP_SIZE = Size(720, 620)
# Text stays text, so "$" in a name starts no formula and the reader's fonts draw any script.
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "hnb",
    "font.size": 9.5,
    "text.color": LIGHT.text,
    "axes.edgecolor": LIGHT.line,
    "axes.labelcolor": LIGHT.muted,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": LIGHT.line,
    "grid.linewidth": 0.6,
    "xtick.color": LIGHT.muted,
    "ytick.color": LIGHT.muted,
}


def svg(picture: Picture) -> str:
    import matplotlib.style  # slow, and most commands draw nothing
    from matplotlib.figure import Figure

    with matplotlib.style.context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        figure = Figure()
        match described := _as_marks(picture):
            case Plot():
                _draw_plot(figure, described)
            case Diagram():
                _draw_collage(figure, Collage(described.title, [(Box(0, 0, *described.size), described)]))
            case Collage():
                _draw_collage(figure, described)
        out = io.StringIO()
        figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()


def _as_marks(picture: Picture) -> Plot | Diagram | Collage:
    if isinstance(picture, LineChart):
        return line_plot(picture)
    if isinstance(picture, HeatMap):
        cells = grid_of(picture, _HEAT_MAP_SIZE).cells
        return heat_diagram(picture, Size(_HEAT_MAP_SIZE.width, cells.top + cells.height + LINE_PIXELS + 1))
    return picture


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
        _draw_diagram(_axes_in(figure, box), part)


def _draw_diagram(axes: "Axes", diagram: Diagram) -> None:
    draw_marks(axes, diagram.marks)
    axes.set(xlim=(0, diagram.size.width), ylim=(diagram.size.height, 0))
    axes.set_axis_off()


def _draw_plot(figure: "Figure", plot: Plot) -> None:
    left, top = (plot.table.size.width, 50) if plot.table else (70, 32)
    width = left + plot.size.width + 20
    longest = max((text_width(entry.text) for entry in plot.key), default=0)
    columns = max(1, int(width // (longest + 60)))
    _set_size(figure, width, top + plot.size.height + 58 + 20 * math.ceil(len(plot.key) / columns))
    axes = _axes_in(figure, Box(left, top, *plot.size))
    draw_marks(axes, [*plot.ground, *plot.marks, *plot.moving])
    for axis, described, ticks in (
        (axes.xaxis, plot.x, spaced_ticks(plot.x, plot.size.width)),
        (axes.yaxis, plot.y, spaced_ticks(plot.y, plot.size.height, upright=True)),
    ):
        axis.set_label_text(described.title)
        axis.grid(described.grid)
        if ticks:
            values, texts = zip(*ticks, strict=True)
            axis.set_ticks(values, texts)
    axes.set(xlim=(plot.x.start, plot.x.end), ylim=(plot.y.start, plot.y.end))
    axes.set_title(plot.title, loc="left", size=11, weight="bold")
    if plot.table:
        axes.yaxis.set_visible(False)
        axes.spines["left"].set_visible(False)
        axes.tick_params(labeltop=True)
        _draw_diagram(_axes_in(figure, Box(0, top, *plot.table.size)), plot.table)
    draw_key(axes, plot.key, columns)
