"""Each method's two answers as bars, with the gap between them."""

import numpy as np
from PySide6.QtWidgets import QWidget

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import METHODS, Coupled, winner_differs
from hnbapp.report.pairwise.matrix import answers_sheet
from hnbapp.report.pairwise.words import NO_GAP, gap_text
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.views.bars import ProbabilityBars
from hnbapp.ui.widgets.basics import ElidedLabel, column, label, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import tooltip


class MethodPanel(QWidget):
    def __init__(self, method: str) -> None:
        super().__init__()
        self.title, self.gap, self.bars = ElidedLabel(METHODS[method].title), label(), ProbabilityBars()
        self.title.setToolTip(tooltip(METHODS[method].about))
        self.bars.setAccessibleName(f"{METHODS[method].title}, priors before and after")
        theme.set_font(self.title, 1.25, bold=True)
        theme.set_font(self.gap, 1.1, bold=True)
        self.setLayout(column(row((self.title, 1), self.gap), (self.bars, 100), None, gap=4))

    def show_answer(self, answer: Coupled, state: MatrixState, standing: Floats) -> None:
        colours, flips = theme.current(), bool(winner_differs(answer.before, answer.after))
        self.gap.setText(f"Gap {gap_text(float(answer.gap))}")
        ink, well = (
            (colours.danger, colours.danger_well) if flips else (colours.warning, colours.warning_well)
        )
        if answer.gap < NO_GAP:
            ink, well = colours.good, theme.blend(colours.card, colours.good, 0.14).name()
        style = f"QLabel {{ color: {ink}; background: {well}; border-radius: 6px; padding: 2px 8px }}"
        if style != self.gap.styleSheet():
            self.gap.setStyleSheet(style)
        self.bars.setMinimumHeight(theme.pixels(40 + 19 * min(len(standing), 5)))
        columns = {"Priors before": answer.before, "Priors after": answer.after}
        self.bars.show_columns(columns, state.problem.names, state.colours, standing)


class AnswerBars(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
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
                each.show_answer(answers[method], self.state, standing)

    def _answers(self) -> dict[str, Coupled]:
        return {method: self.state.comparison(method) for method in self.state.methods}
