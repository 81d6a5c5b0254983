"""Belief against the number of rows seen: one method's curves across the width, or every method's.

It is painted by hand, as ``benchmarks/live_plots.py`` shows a repaint to cost far more with pyqtgraph.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from hnbapp.arrays import Bools, Floats
from hnbapp.bayes.model import posterior
from hnbapp.report.marks import KeyEntry, class_entry
from hnbapp.report.rounding import Ticks, even_ticks, percent
from hnbapp.ui import theme
from hnbapp.ui.state.traces import Contest, Trace, log_odds
from hnbapp.ui.widgets.evidence_bars import columns
from hnbapp.ui.widgets.painted import (
    LEFT,
    Painted,
    PlotArea,
    draw_marker,
    pen,
    spread_out,
    text_height,
    write,
)
from hnbapp.ui.wording import signed

_LARGEST_ODDS = 1e6
# The log axis is even up to about here, so that it can start at zero.
_LOG_KNEE = 3
_NAME_ROOM = 118
_REACH_PIXELS = 12
_LEAST_NAMED = 5.0


class Threshold(NamedTuple):
    """One trace's verdict is sure above this probability, from this step on."""

    trace: int
    probability: float
    first_step: int

    @property
    def words(self) -> str:
        words = f"- - -  Sure above {100 * self.probability:g} %"
        return f"{words}, from frame {self.first_step}" if self.first_step > 1 else words


class _Words(NamedTuple):
    text: str
    colour: str
    bold: bool = False
    is_optional: bool = False
    """It is left out where it does not fit whole."""


def round_up(value: float) -> float:
    """The next round number. Axes grow in such steps, so that the picture mostly stands still."""
    decade = 10 ** np.floor(np.log10(max(value, 1)))
    return float(next(step * decade for step in (1, 2, 4, 6, 10) if step * decade >= value))


def _corners(pixels: Floats) -> Bools:
    """The points of ``[point, line]`` that are not inside a level stretch. Each segment is slow to draw."""
    needed = np.ones(pixels.shape, bool)
    moves = np.diff(np.rint(2 * pixels), axis=0) != 0
    needed[1:-1] = moves[1:] | moves[:-1]
    return needed


class EvidenceCurves(Painted):
    step_picked = Signal(int)

    def __init__(self, contest: Contest, x_label: str) -> None:
        super().__init__("Belief as the evidence adds up")
        self.x_label = x_label
        self.as_log_odds = False
        self.log_steps = False
        """Gives the first rows, where most happens, more of the width."""
        self.threshold: Threshold | None = None
        self._contest = contest
        self._areas: list[PlotArea] = []
        self._drawn: list[object] = []

    def update_if_heads_moved(self) -> None:
        """For curves that have only grown. Late in a run, most frames move them by less than a pixel."""
        contest = self._contest
        drawn = [*self.backdrop_inputs(), contest.glide, contest.leaders]
        for area, shown in zip(self._areas, self._shown(), strict=False):
            trace = contest.traces[shown]
            if len(trace.steps):
                _, heights = self._heights(trace, slice(-1, None))
                drawn.append(round(float(area.x(self._x(trace.steps[-1])))))
                drawn.append(np.rint(area.y(heights)).tolist())
        if drawn != self._drawn:
            self._drawn = drawn
            self.update()

    def key(self) -> list[KeyEntry]:
        """Every curve, as only the high ones are named in the plot."""
        contest = self._contest
        drawn = {index for shown in self._shown() for index in self._lines(contest.traces[shown])}
        return [class_entry(contest.names[index], contest.colours[index]) for index in sorted(drawn)]

    def words_at(self, point: QPointF) -> str:
        return f"{self._y_label} {self.x_label}"

    def value_at(self, point: QPointF) -> str:
        """Each curve's height at the plotted step that is nearest to the pointer."""
        contest = self._contest
        for area, shown in zip(self._areas, self._shown(), strict=False):
            trace = contest.traces[shown]
            if not (area.box.contains(point) and len(trace.steps)):
                continue
            pixels = area.x(self._x(trace.steps))
            if point.x() > pixels[-1] + theme.pixels(_REACH_PIXELS):
                return ""
            nearest = int(np.abs(pixels - point.x()).argmin())
            lines, heights = self._heights(trace)
            values = [
                f"{contest.names[index]}: {self._height_text(height)}"
                for index, height in zip(lines, heights[nearest].tolist(), strict=True)
            ]
            return "\n".join(
                [f"{self.x_label}: {trace.steps[nearest]:,}", f"{trace.title}: {self._y_label}", *values]
            )
        return ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.buttons() & Qt.MouseButton.LeftButton and self._areas:
            value = min(self._areas, key=lambda area: abs(area.box.center().x() - x)).x_at(x)
            self.step_picked.emit(max(0, round(_LOG_KNEE * np.expm1(value) if self.log_steps else value)))

    def backdrop_inputs(self) -> Iterable[object]:
        contest = self._contest
        shape = contest.names, contest.focus, contest.ghost_caption, [trace.title for trace in contest.traces]
        return *shape, self._ranges(), self.log_steps, self.as_log_odds, self.threshold

    def paint_backdrop(self, painter: QPainter) -> None:
        contest, line = self._contest, text_height()
        (left, right), y_range = self._ranges()
        rows_of_words = bool(self._heading()) + self._names_each_plot
        top = (0.7 + 1.2 * rows_of_words) * line
        boxes = [
            box.adjusted(0, top, 0, self.height() - 2 * line - 4) for box in columns(contest, self.width())
        ]
        if contest.focus is not None and boxes:
            # Log-odds have longer numbers than percentages.
            boxes[0].setLeft((4.2 if self.as_log_odds else 2.9) * line)
            boxes[0].setRight(self.width() - min(theme.pixels(_NAME_ROOM), 0.2 * self.width()))
            del boxes[1:]
        x_range = float(self._x(left)), float(self._x(right))
        self._areas = [PlotArea(box, x_range, y_range) for box in boxes]
        x_label = f"{self.x_label.removesuffix(')')}, log scale)" if self.log_steps else self.x_label
        overhang = np.inf if len(boxes) == 1 else 0
        for place, (area, shown) in enumerate(zip(self._areas, self._shown(), strict=True)):
            levels = even_ticks(*y_range, 4 if area.box.height() > 7 * line else 2)
            y_ticks = [(level, "" if place else text) for level, text in levels]
            y_label = "" if place else self._y_label
            x_ticks = self._x_ticks(left, right, area.box.width() / line)
            area.draw_axes(painter, x_label, y_label, x_ticks, y_ticks, overhang)
            if self.threshold and self.threshold.trace == shown and not self.as_log_odds:
                self._draw_threshold(painter, area, self.threshold)
        self._draw_heading(painter)
        if self._names_each_plot:
            self._draw_plot_titles(painter)

    def paint_live(self, painter: QPainter) -> None:
        contest = self._contest
        for area, shown in zip(self._areas, self._shown(), strict=False):
            trace = contest.traces[shown]
            painter.setClipRect(area.box.adjusted(-3, -4, 3, 3))
            if trace.ghost and len(trace.ghost.steps) > 1:
                self._draw_lines(painter, area, trace.ghost, is_ghost=True)
            if len(trace.steps):
                heads = self._draw_lines(painter, area, trace)
                painter.setClipping(False)
                self._draw_heads(painter, area, heads)

    @property
    def _y_label(self) -> str:
        return "Log-odds (ln)" if self.as_log_odds else "Belief (%)"

    @property
    def _names_each_plot(self) -> bool:
        """On the screen, the bars above name the plots that stand side by side."""
        return self._contest.focus is None and theme.is_exporting()

    def _height_text(self, height: float) -> str:
        # A finite score is never a certainty, whatever the rounding says.
        return signed(height, 1) if self.as_log_odds else percent(min(height / 100, 0.999))

    def _shown(self) -> list[int]:
        contest = self._contest
        if contest.focus is None or not contest.traces:
            return list(range(len(contest.traces)))
        return [contest.focus]

    def _x(self, steps: ArrayLike) -> Floats:
        x: Floats = np.log1p(np.divide(steps, _LOG_KNEE)) if self.log_steps else np.asarray(steps, float)
        return x

    def _x_ticks(self, left: float, right: float, room: float) -> Ticks:
        """``room`` is the axis's length in lines of text."""
        if not self.log_steps:
            ticks = even_ticks(left, right, int(min(8, room / 3, right - left)))
            return [(step, text) for step, text in ticks if step == round(step)]
        rungs = (1, 2, 5) if room > 24 and right <= 2000 else (1,)
        steps = [0, *(rung * 10**power for power in range(int(room <= 24), 8) for rung in rungs)]
        return [(float(self._x(step)), str(step)) for step in steps if step <= right]

    def _ranges(self) -> tuple[tuple[float, float], tuple[float, float]]:
        traces = [self._contest.traces[shown] for shown in self._shown()]
        first = min((int(trace.steps[0]) for trace in traces if len(trace.steps)), default=0)
        width = round_up(max(self._contest.span - first, 2))
        left = float(np.floor(first / (width / 10)) * (width / 10))
        y_range = (0.0, 100.0)
        if self.as_log_odds:
            # The leader sets the range; hopeless classes may run off the bottom.
            heights = [self._heights(t)[1] for trace in traces for t in (trace, trace.ghost) if t]
            reach = max((float(y[np.abs(y) < _LARGEST_ODDS].max(initial=0)) for y in heights), default=0)
            y_range = (-round_up(max(reach, 4)), round_up(max(reach, 4)))
        return (left, left + width * (1.1 if first else 1)), y_range

    def _lines(self, trace: Trace) -> list[int]:
        return [*self._contest.leaders, *range(self._contest.closed_count, trace.log_scores.shape[1])]

    def _heights(self, trace: Trace, points: slice = slice(None)) -> tuple[list[int], Floats]:
        """The classes that have curves, and their heights as ``[point, line]``."""
        lines = self._lines(trace)
        if self.as_log_odds:
            return lines, log_odds(trace.log_scores[points], lines)
        return lines, 100 * posterior(trace.log_scores[points])[:, lines]

    def _draw_threshold(self, painter: QPainter, area: PlotArea, threshold: Threshold) -> None:
        colours, level = theme.current(), 100 * threshold.probability
        start = max(area.x_range[0], float(self._x(threshold.first_step)))
        area.draw_line(painter, (start, area.x_range[1]), (level, level), pen(colours.good, 1, dashed=True))

    def _heading(self) -> list[_Words]:
        contest, colours = self._contest, theme.current()
        heading = []
        if contest.focus is not None and contest.traces:
            what = "log-odds, each against the rest" if self.as_log_odds else "belief"
            heading.append(_Words(f"{contest.traces[contest.focus].title}: {what}", colours.text, bold=True))
        if contest.ghost_caption:
            heading.append(_Words(contest.ghost_caption, colours.text))
        if self.threshold and self.threshold.trace in self._shown() and not self.as_log_odds:
            heading.append(_Words(self.threshold.words, colours.good, is_optional=True))
        return heading

    def _draw_heading(self, painter: QPainter) -> None:
        """Above the axes, where no curve can strike through it."""
        box = QRectF(0, 2, self.width(), text_height(1.0))
        for words in self._heading():
            painter.setFont(theme.font(0.95, bold=words.bold))
            width = painter.fontMetrics().horizontalAdvance(words.text)
            if width <= box.width() or not words.is_optional:
                painter.setPen(words.colour)
                write(painter, box, words.text)
                box.setLeft(box.left() + width + theme.pixels(18))

    def _draw_plot_titles(self, painter: QPainter) -> None:
        painter.setFont(theme.font(0.85, bold=True))
        painter.setPen(theme.current().text)
        line = text_height()
        for area, trace in zip(self._areas, self._contest.traces, strict=True):
            box = QRectF(area.box.left(), area.box.top() - 1.4 * line, area.box.width(), line)
            write(painter, box, trace.title)

    def _draw_lines(
        self, painter: QPainter, area: PlotArea, trace: Trace, *, is_ghost: bool = False
    ) -> list[tuple[int, float, float]]:
        """Returns each class with its x and y at the cursor."""
        contest, (low, high) = self._contest, area.y_range
        lines, y = self._heights(trace)
        x, y = self._x(trace.steps).copy(), np.clip(y, 3 * low - 1, 3 * high)
        if contest.glide < 1 and len(x) > 1 and not is_ghost:
            x[-1], y[-1] = x[-2] + contest.glide * (x[-1] - x[-2]), y[-2] + contest.glide * (y[-1] - y[-2])
        needed, width = _corners(area.y(y)), 2.8 if contest.focus is not None else 2.0
        for line, index in enumerate(lines):
            ink = theme.colour(contest.colours[index])
            stroke = pen(theme.blend(ink, theme.current().card, 0.62), 1.6) if is_ghost else pen(ink, width)
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
            area.draw_line(painter, x[needed[:, line]], y[needed[:, line], line], stroke)
        now = min(float(self._x(contest.cursor)), float(x[-1]))
        return [
            (index, now, float(np.clip(np.interp(now, x, y[:, n]), low, high)))
            for n, index in enumerate(lines)
        ]

    def _draw_heads(self, painter: QPainter, area: PlotArea, heads: list[tuple[int, float, float]]) -> None:
        contest = self._contest
        heads = sorted(heads, key=lambda head: head[2])
        for index, x, y in heads:
            draw_marker(
                painter, area.point(x, y), contest.colours[index], 1.15 if contest.focus is not None else 0.9
            )
        if contest.focus is None:
            return
        line = text_height(1.0)
        least = area.y_range[0] + 1e-9 if self.as_log_odds else _LEAST_NAMED
        named = [head for head in heads if head[2] >= least][-max(1, int(area.box.height() / line)) :]
        levels = spread_out(
            [float(area.y(y)) for _, _, y in named], line * 0.92, line / 2, area.box.bottom() - line / 2
        )
        painter.setFont(theme.font(bold=True))
        for (index, x, _), level in zip(named, levels, strict=True):
            left = float(area.x(x)) + theme.pixels(11)
            box = QRectF(left, level - line / 2, self.width() - left, line)
            # A clear patch keeps the lines behind a name from striking through it.
            patch = painter.boundingRect(box, LEFT, contest.names[index]).adjusted(-2, 2, 2, -2)
            painter.fillRect(patch, theme.current().card)
            painter.setPen(theme.colour(contest.colours[index]))
            write(painter, box, contest.names[index])
