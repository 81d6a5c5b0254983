"""The tab's main picture: the verdict, each method's two answers, and the triangle or the sweep."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QTabBar

from hnbapp.coupling.methods import HEADLINE
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_report
from hnbapp.ui import theme
from hnbapp.ui.pairwise.answers import Answers
from hnbapp.ui.pairwise.examples_bar import ExamplesBar
from hnbapp.ui.pairwise.method_ticks import MethodTicks
from hnbapp.ui.pairwise.model import PairwiseModel
from hnbapp.ui.pairwise.observer import Observer
from hnbapp.ui.pairwise.sweep_view import SweepView
from hnbapp.ui.pairwise.triangle import Triangle
from hnbapp.ui.pairwise.verdict import Verdict
from hnbapp.ui.widgets.basics import column, row, scrolled


class CompareView(Observer):
    def __init__(self, model: PairwiseModel) -> None:
        super().__init__(model)
        self._presenting = False
        self.examples, self.verdict = ExamplesBar(model), Verdict()
        self.answers, self.triangle, self.sweep = Answers(model), Triangle(model), SweepView(model)
        self.picture_tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.picture_tabs.setAccessibleName("Picture")
        self._pictures = QStackedWidget()
        for title, picture in (("Triangle", self.triangle), ("Sweep", self.sweep)):
            self.picture_tabs.addTab(title)
            self._pictures.addWidget(picture)
        self.picture_tabs.currentChanged.connect(lambda _: self.refresh())
        self.ticks = MethodTicks(model.set_extra_methods)
        pictures = column(row(None, self.picture_tabs, None), (self._pictures, 1), gap=2)
        body = row((scrolled(self.answers), 21), (pictures, 19), gap=16)
        self.setLayout(column(self.examples, self.verdict, (body, 1), self.ticks, gap=10))

    def refresh(self) -> None:
        self.verdict.say(*map(self.model.verdict, HEADLINE))
        self.ticks.show_ticked(self.model.extra_methods)
        has_triangle = len(self.model.problem) == 3
        self.picture_tabs.setVisible(has_triangle and not self._presenting)
        self._pictures.setCurrentIndex(self.picture_tabs.currentIndex() if has_triangle else 1)

    def swap_picture(self) -> None:
        self.picture_tabs.setCurrentIndex(1 - self.picture_tabs.currentIndex())

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        scale = theme.PRESENTER_SCALE if presenting else 1.0
        self.verdict.set_scale(scale)
        self.answers.scale = self.triangle.scale = scale**0.85
        self.sweep.set_scale(scale**0.5)
        for control in (self.examples, self.ticks, self.sweep.controls):
            control.setVisible(not presenting)
        for view in (self, self.answers, self.triangle, self.sweep):
            view.refresh_if_shown()

    def report_builder(self) -> Callable[[], Report]:
        problem, swept = self.model.problem, self.model.focus
        return lambda: matrix_report(problem, swept=swept)
