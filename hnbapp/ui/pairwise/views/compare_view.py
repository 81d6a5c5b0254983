"""The tab's main picture: the verdict, each method's two answers, and the triangle or the sweep."""

from PySide6.QtWidgets import QStackedWidget, QTabBar

from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.answers import AnswerBars
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.pairwise.views.examples_bar import ExamplesBar
from hnbapp.ui.pairwise.views.method_menu import MethodMenu
from hnbapp.ui.pairwise.views.sweep_view import SweepView
from hnbapp.ui.pairwise.views.triangle import Triangle
from hnbapp.ui.widgets.basics import column, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer


class CompareView(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self.tab, self.state, state = tab, tab.matrix, tab.matrix
        self.examples, self.verdict = ExamplesBar(state), Conclusion()
        self.answers, self.triangle, self.sweep = AnswerBars(state), Triangle(state), SweepView(state)
        self.picture_tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.picture_tabs.setAccessibleName("Picture")
        self._pictures = QStackedWidget()
        for title, picture in (("Triangle", self.triangle), ("Sweep", self.sweep)):
            self.picture_tabs.addTab(title)
            self._pictures.addWidget(picture)
        self.picture_tabs.currentChanged.connect(lambda index: tab.set_sweeping(bool(index)))
        self.methods = MethodMenu(state.set_extra_methods)
        self._controls = panel(row((self.examples, 1), self.methods))
        pictures = column(row(None, self.picture_tabs, None), (self._pictures, 1), gap=2)
        body = row((scrolled(self.answers), 21), (pictures, 19), gap=16)
        self.setLayout(column(self._controls, self.verdict, (body, 1), gap=10))

    def refresh(self) -> None:
        self.verdict.say(*self.state.finding)
        self.methods.show_ticked(self.state.extra_methods)
        self.triangle.update()
        has_triangle = len(self.state.problem) == 3
        self.picture_tabs.setVisible(has_triangle and not self.tab.presenting)
        self.picture_tabs.setCurrentIndex(self.tab.sweeping)
        self.examples.set_presenting(self.tab.presenting)
        for control in (self.methods, self.sweep.controls):
            control.setVisible(not self.tab.presenting)
        self._pictures.setCurrentIndex(self.picture_tabs.currentIndex() if has_triangle else 1)
