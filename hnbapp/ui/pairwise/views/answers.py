"""Each method's two answers as bars, with the gap between them."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import METHODS, Coupled, leaders, winner_differs
from hnbapp.report.coupling import answers_sheet
from hnbapp.report.coupling_words import NO_GAP, gap_text, winner
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.state.traces import Contest, Trace
from hnbapp.ui.widgets.basics import ElidedLabel, column, label, row
from hnbapp.ui.widgets.evidence_bars import EvidenceBars
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import percent, tooltip

_ROOMY_WIDTH = 380


class MethodPanel(QWidget):
    def __init__(self, method: str) -> None:
        super().__init__()
        self.method, self.contest = method, Contest()
        self.title, self.gap, self.bars = (
            ElidedLabel(METHODS[method].title),
            label(),
            EvidenceBars(self.contest),
        )
        self.title.setToolTip(tooltip(METHODS[method].about))
        self.gap.setToolTip(
            tooltip("The total variation between the two answers: half the sum of their differences")
        )
        self.setLayout(column(row((self.title, 1), self.gap), (self.bars, 100), None, gap=4))

    def show_answer(
        self, answer: Coupled, names: Sequence[str], standing: Floats, scale: float, width: int
    ) -> None:
        colours, flips = theme.current(), bool(winner_differs(answer.before, answer.after))
        roomy = width >= _ROOMY_WIDTH * scale**0.7
        self.title.setFont(theme.font(1.25 * scale, bold=True))
        self.gap.setFont(theme.font(1.1 * scale, bold=True))
        self.gap.setText(f"Gap {gap_text(float(answer.gap))}")
        ink, well = (
            (colours.danger, colours.danger_well) if flips else (colours.warning, colours.warning_well)
        )
        if answer.gap < NO_GAP:
            ink, well = colours.good, theme.blend(colours.card, colours.good, 0.14).name()
        style = f"QLabel {{ color: {ink}; background: {well}; border-radius: 6px; padding: 2px 8px }}"
        if style != self.gap.styleSheet():
            self.gap.setStyleSheet(style)
        self.contest.names, self.contest.colours = list(names), list(range(len(names)))
        self.bars.setMinimumHeight(round(scale * (40 + 19 * min(len(names), 5))))
        self.contest.traces = [
            _trace("before", answer.before, names, roomy),
            _trace("after", answer.after, names, roomy),
        ]
        self.contest.standing, self.bars.rows = standing, list(range(len(names)))
        self.bars.setAccessibleName(f"{METHODS[self.method].title}, priors before and after")
        self.bars.setAccessibleDescription("; ".join(f"{t.title}: {t.caption}" for t in self.contest.traces))
        self.bars.update()


def _trace(order: str, p: Floats, names: Sequence[str], roomy: bool) -> Trace:
    title = f"Priors {order}" if roomy else order.capitalize()
    caption = (
        f"{winner(p, names)}{' wins' * bool(roomy and leaders(p).sum() == 1)}, {percent(float(p.max()))} %"
    )
    return Trace(title, np.zeros(0, dtype=int), np.zeros((0, len(p))), np.log(p + 1e-300), caption)


class AnswerBars(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.scale = 1.0
        order = [*state.methods, *(method for method in METHODS if method not in state.methods)]
        self.panels = {method: MethodPanel(method) for method in order}
        self.setLayout(column(*((each, 1) for each in self.panels.values()), gap=10))
        self.setAccessibleName("Priors before and after")
        self.exporter = Exporter(self, lambda: answers_sheet(state.problem, self._answers()))

    def refresh(self) -> None:
        answers = self._answers()
        # Where not every class gets a row, all the panels choose the same ones.
        standing = np.max([p for answer in answers.values() for p in (answer.before, answer.after)], axis=0)
        for method, each in self.panels.items():
            each.setVisible(method in answers)
            if method in answers:
                each.show_answer(
                    answers[method], self.state.problem.names, standing, self.scale, self.width()
                )

    def resizeEvent(self, event: object) -> None:
        self.refresh_if_shown()

    def _answers(self) -> dict[str, Coupled]:
        return {method: self.state.comparison(method) for method in self.state.methods}
