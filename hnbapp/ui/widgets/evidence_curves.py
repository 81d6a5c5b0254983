"""Each method's belief against the number of rows seen, side by side under one cursor."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent

from hnbapp.arrays import Bools, Floats
from hnbapp.bayes.model import posterior
from hnbapp.ui import theme
from hnbapp.ui.widgets.evidence_bars import COLUMN_GAP, RIGHT_MARGIN
from hnbapp.ui.widgets.evidence_model import Trace, log_odds
from hnbapp.ui.widgets.plot import Axes, Canvas, LiveMarks, live_curve

MOST_CURVES = 6
_LARGEST_ODDS = 1e6
_LEVELS = 400
# The log axis is even up to about here, so that it can start at zero.
_LOG_KNEE = 4


def round_up(value: float) -> float:
    """The next round number. Axes grow in such steps, as redrawing one for every frame is slow."""
    decade = 10 ** np.floor(np.log10(max(value, 1)))
    return float(next(step * decade for step in (1, 2, 4, 6, 10) if step * decade >= value))


def _corners(heights: Floats) -> Bools:
    """The points of ``[point, line]`` that are not inside a level stretch. Each segment is slow to draw."""
    needed = np.ones(heights.shape, bool)
    moves = np.diff(np.rint(heights), axis=0) != 0
    needed[1:-1] = moves[1:] | moves[:-1]
    return needed


class _Panel:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.cursor = pg.InfiniteLine()
        axes.addItem(self.cursor)
        self.curves = [live_curve(axes) for _ in range(MOST_CURVES)]
        self.heads = LiveMarks(axes)
        self.ranges: tuple[float, ...] = ()
        axes.show_grid()
        axes.layout.setContentsMargins(0, 0, 0, 0)


class EvidenceCurves(Canvas):
    step_picked = Signal(int)

    def __init__(self, x_label: str) -> None:
        super().__init__("Curves")
        self.x_label = x_label
        self.as_log_odds = False
        self.log_steps = False
        """Gives the first rows, where most happens, more of the width."""
        self._panels: list[_Panel] = []
        self._shown = 0
        self._left_width = 0
        self.ci.setContentsMargins(0, 8, RIGHT_MARGIN, 3)
        self.ci.setSpacing(0)

    def arrange(self, count: int, left_width: int) -> None:
        """Line the plots up under ``count`` columns of bars that start at ``left_width``."""
        if (count, left_width) == (self._shown, self._left_width):
            return
        self._shown, self._left_width = count, left_width
        while len(self._panels) < count:
            self._panels.append(_Panel(self.add_axes(self.x_label, "")))
        self.ci.clear()
        for place, panel in enumerate(self._panels[:count]):
            self.ci.addItem(panel.axes, 0, place)
            panel.axes.getAxis("left").setWidth(COLUMN_GAP if place else left_width)
            panel.axes.getAxis("left").setStyle(showValues=place == 0)
        self._share_width()
        self.restyle()

    def draw(
        self, traces: Sequence[Trace], leaders: Sequence[int], colours: Sequence[int], cursor: int, span: int
    ) -> None:
        heights = [self._heights(trace, leaders) for trace in traces]
        y_range, y_label = (0.0, 100.0), "Belief (%)"
        if self.as_log_odds:
            # The leader sets the range; hopeless classes may run off the bottom.
            reach = max((float(y[np.abs(y) < _LARGEST_ODDS].max(initial=0)) for y in heights), default=0)
            y_range, y_label = (-round_up(max(reach, 4)), round_up(max(reach, 4))), "Log-odds (ln)"
        x_label = self.x_label.replace(")", ", log)") if self.log_steps else self.x_label
        indices, now = [colours[index] for index in leaders], float(self._x(cursor))
        pens = [self.pen(theme.colour(index)) for index in indices]
        for place, (panel, trace, y) in enumerate(zip(self._panels, traces, heights, strict=False)):
            panel.axes.set_labels(x_label, "" if place else y_label)
            first = float(trace.steps[0]) if len(trace.steps) else 0.0
            self._set_ranges(panel, first, span, y_range)
            y = np.clip(y, 3 * y_range[0] - 1, 3 * y_range[1])
            x, needed = self._x(trace.steps), _corners(y * (_LEVELS / y_range[1]))
            for line, curve in enumerate(panel.curves):
                curve.setVisible(line < len(leaders) and len(y) > 1)
                if curve.isVisible():
                    some = needed[:, line]
                    curve.setData(x[some], y[some, line], pen=pens[line], antialias=True)
            panel.cursor.setValue(now)
            heads = [QPointF(now, np.interp(cursor, trace.steps, line)) for line in y.T if len(y) > 1]
            panel.heads.place(list(zip(heads, indices, strict=False)), 9 * self.scale_of_text)

    def restyle(self) -> None:
        super().restyle()
        for panel in self._panels:
            panel.cursor.setPen(pg.mkPen(theme.current().muted))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._share_width()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        for panel in self._panels[: self._shown]:
            if event.buttons() & Qt.MouseButton.LeftButton and panel.axes.sceneBoundingRect().contains(point):
                x = panel.axes.vb.mapSceneToView(point).x()
                self.step_picked.emit(max(0, round(_LOG_KNEE * np.expm1(x) if self.log_steps else x)))

    def _x(self, steps: ArrayLike) -> Floats:
        x: Floats = np.log1p(np.divide(steps, _LOG_KNEE)) if self.log_steps else np.asarray(steps, float)
        return x

    def _heights(self, trace: Trace, leaders: Sequence[int]) -> Floats:
        if self.as_log_odds:
            return log_odds(trace.log_scores, leaders)
        return 100 * posterior(trace.log_scores)[:, leaders]

    def _set_ranges(self, panel: _Panel, first: float, last: int, y_range: tuple[float, float]) -> None:
        width = round_up(max(last - first, 2))
        left = np.floor(first / (width / 10)) * (width / 10)
        right = left + width * (1.1 if first else 1)
        if panel.ranges == (ranges := (left, right, self.log_steps, *y_range)):
            return
        panel.ranges = ranges
        decades = [0, *10 ** np.arange(1, int(np.log10(right)) + 1)]
        halves = np.arange(np.ceil(2 * left / width), 2 * right / width + 1e-9)
        steps = decades if self.log_steps else [half * width / 2 for half in halves]
        panel.axes.setXRange(*self._x([left, right]), padding=0.025)
        panel.axes.setYRange(*y_range, padding=0.06)
        panel.axes.getAxis("bottom").setTicks([[(float(self._x(step)), f"{step:.0f}") for step in steps]])
        levels = (y_range[0], sum(y_range) / 2, y_range[1])
        panel.axes.getAxis("left").setTicks([[(level, f"{level:.0f}") for level in levels]])

    def _share_width(self) -> None:
        pitch = (self.width() - self._left_width - RIGHT_MARGIN + COLUMN_GAP) / max(1, self._shown)
        for place, panel in enumerate(self._panels[: self._shown]):
            panel.axes.setFixedWidth(max(1, pitch + (0 if place else self._left_width - COLUMN_GAP)))
