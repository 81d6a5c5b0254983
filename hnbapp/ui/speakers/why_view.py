"""Why did the bars move? One frame's features, what each added, and the equation with those numbers in it."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QStackedWidget

from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.evidence.explain import FrameStep, explain_step
from hnbapp.ui import theme
from hnbapp.ui.speakers.feature_grid import FeatureGrid
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import ElidedLabel, EmptyState, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot import Canvas
from hnbapp.ui.wording import signed

_LONGEST_NAME = 16


class Waterfall(Canvas):
    """Each feature's contribution starts where the last one ended, so they visibly add up to the step."""

    def __init__(self) -> None:
        super().__init__("What each feature added")
        self._axes = self.add_axes("Feature (number), then their sum", "Log-odds (ln)")
        self._axes.show_grid()
        self._bars = pg.BarGraphItem(x=[], height=[], width=0.8, pen=pg.mkPen(None))
        self._axes.addItem(self._bars)
        self._rows: list[list[Cell]] = []
        self.exporter = Exporter(
            self, lambda: Sheet("Contributions", ["Feature", "Log-odds (ln)"], self._rows)
        )

    def show_step(self, step: FrameStep, features: tuple[str, ...], colours: list[int]) -> None:
        added = step.contributions
        self._rows = [[name, value] for name, value in zip(features, added.tolist(), strict=True)]
        ends, count = np.cumsum(added), len(added)
        wide = max(1.0, count / 14)
        inks = [theme.colour(colours[int(value < 0)]) for value in added]
        self._bars.setOpts(
            x=np.r_[1 : count + 1, count + 1 + wide], width=np.r_[np.full(count, 0.9), wide],
            y0=np.r_[ends - added, 0], height=np.r_[added, step.total], brushes=[*inks, theme.current().text],
        )  # fmt: skip
        ticks = [(n, str(n)) for n in (1, *range(count // 4, count - count // 6, count // 4))]
        self._axes.getAxis("bottom").setTicks([[*ticks, (count + 1 + wide, "Σ")]])
        low, high = np.floor(min(ends.min(), 0)), np.ceil(max(ends.max(), 0))
        self._axes.getAxis("left").setTicks([[(level, f"{level + 0:g}") for level in {low, 0.0, high}]])
        self._axes.setRange(xRange=(0, count + 1 + 2 * wide), yRange=(low, high), padding=0.03)


class WhyView(QStackedWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.step: FrameStep | None = None
        self.heading = ElidedLabel(role="heading")
        self.equation = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.equation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.grid, self.waterfall = FeatureGrid(), Waterfall()
        self._key = label(role="muted", wrap=True)
        left, right = (
            column((self.grid, 1), self._key, gap=2),
            column(self.equation, (self.waterfall, 1), gap=0),
        )
        self.addWidget(
            EmptyState(
                "No frame to explain yet", "Play a sample or listen, with two speakers or more in the class."
            )
        )
        self.addWidget(panel(column(self.heading, (row((left, 5), (right, 3), gap=14), 1))))

    def draw(self) -> None:
        session, cursor = self._state.session, self._state.replay.cursor
        run = session.run
        self.step = step = explain_step(run, cursor) if run else None
        self.setCurrentIndex(step is not None)
        if run is None or step is None:
            return
        pair = (step.leader, step.runner_up)
        names, colours = [session.names[i] for i in pair], [session.colours[i] for i in pair]
        self.heading.setText(
            f"Frame {cursor} adds {signed(step.total, 2)} to HNB's log-odds of {' over '.join(names)}"
        )
        self._key.setText(
            f"Each feature's ten bins: {_short(names[0])} above, {_short(names[1])} below. "
            "The box is this frame's bin; the number, what it adds."
        )
        self.equation.setText(_equation(step, names, colours, cursor))
        self.grid.show_step(step, run.models, names, colours)
        self.waterfall.show_step(step, run.models.preset.features.names, colours)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _equation(step: FrameStep, names: list[str], colours: list[int], cursor: int) -> str:
    first, second = (
        f'<span style="color:{theme.colour(colour).name()}">{escape(_short(name))}</span>'
        for name, colour in zip(names, colours, strict=True)
    )
    totals = step.log_likelihoods.sum(axis=0)
    lines = [
        (f"log-odds before frame {cursor}", step.after - step.total),
        (f"+ Σ<sub>l</sub> ln p(x<sub>tl</sub> | {first})", totals[0]),
        (f"− Σ<sub>l</sub> ln p(x<sub>tl</sub> | {second})", -totals[1]),
        ("<b>= log-odds now</b>", step.after),
    ]
    rows = "".join(
        f'<tr><td>{text}</td><td align="right">{signed(value, 2)}</td></tr>' for text, value in lines
    )
    rule = "p(c | X) ∝ p(c) ∏<sub>t</sub> ∏<sub>l</sub> p(x<sub>tl</sub> | c)"
    return f'<b>{rule}</b>&nbsp; (eq.&nbsp;28)<table width="100%" cellpadding="1">{rows}</table>'
