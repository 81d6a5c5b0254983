"""The Pairwise tab: lays out its views and answers the window's menus."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget

from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_sheet
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.ui import theme
from hnbapp.ui.page import Context, Page
from hnbapp.ui.pairwise.state import memory
from hnbapp.ui.pairwise.state.commands import commands_of
from hnbapp.ui.pairwise.state.tab import VIEWS, PairwiseState
from hnbapp.ui.pairwise.views.classifiers_view import ClassifiersView
from hnbapp.ui.pairwise.views.compare_view import CompareView
from hnbapp.ui.pairwise.views.presenter import PresenterStrip
from hnbapp.ui.pairwise.views.problem_card import ProblemCard
from hnbapp.ui.pairwise.views.simulation_view import SimulationView
from hnbapp.ui.widgets.basics import button, card, column, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.view_tabs import ViewTabs

_STORE_SECONDS = 0.5


class PairwisePage(Page):
    title = "Pairwise"
    open_caption = "Open a pairwise matrix"
    open_filter = "Matrices (*.csv *.tsv *.txt)"
    shortcuts = (
        ("Arrows, in the matrix", "Move between cells and names"),
        ("Enter or a digit", "Type in the cell"),
        ("+ and -, Page Up and Down", "Change the cell by 0.01, by 0.1"),
        ("Delete, on a name", "Remove the class"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        state = self.state = PairwiseState(context.loop, self.undo, lambda: context.heard())
        memory.recall(context.settings, state)
        self.commands.declare(commands_of(state), state.changed)
        self._build()
        self._store_soon = context.loop.timer(_STORE_SECONDS, self.shut_down, repeats=False)
        state.changed.connect(self._refresh)
        state.refused.connect(lambda text, remedies: self.notice.say(text, "error", *remedies))
        state.opened.connect(self.file_used.emit)
        state.matrix.edited.connect(self.notice.clear)
        self._refresh()

    def _build(self) -> None:
        state = self.state
        self.views, self._stack = ViewTabs(VIEWS, state.show), QStackedWidget()
        self._files = panel(
            row(
                button("Open…", self._ask_to_open, tip="Open a matrix from a CSV file"),
                button("Save…", self.save_as, tip="Save the matrix and its priors as CSV"),
                button("Paste", self.paste, tip="Take a matrix that was copied from a spreadsheet"),
                button("Copy", self.copy, tip="Copy the matrix for a spreadsheet"),
                gap=4,
            )
        )
        self._toolbar, self.notice = panel(row(self.views, None, self._files)), Notice()
        self.problem_card, self.strip = ProblemCard(state.matrix), PresenterStrip(state.matrix)
        self.compare, self.simulation_view = CompareView(state), SimulationView(state)
        self.classifiers_view = ClassifiersView(state)
        for view in (self.compare, self.simulation_view, self.classifiers_view):
            self._stack.addWidget(view)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.GAP)
        splitter.addWidget(self.problem_card)
        splitter.addWidget(card((self._stack, 1), self.strip))
        splitter.setSizes([3000, 7000])
        # Below, a message that comes and goes does not move the matrix under the pointer.
        self.setLayout(column(self._toolbar, (splitter, 1), self.notice, gap=6, margin=theme.GAP))

    def open_path(self, path: Path) -> None:
        self.state.open(path)

    def paste(self) -> None:
        self.state.open(QApplication.clipboard().text())

    def copy(self) -> None:
        QApplication.clipboard().setText(csv_text(matrix_sheet(self.state.matrix.problem), delimiter="\t"))

    def save_as(self) -> None:
        if path := ask_save(self, "Save the matrix", "matrix", ".csv"):
            with self.notice.catching():
                write_csv(matrix_sheet(self.state.matrix.document.problem, with_priors=True), path)
                self.file_used.emit(path)

    def report_builder(self) -> Callable[[], Report]:
        return self.state.report_builder()

    def set_presenting(self, presenting: bool) -> None:
        self.state.set_presenting(presenting)

    def set_anonymous(self, anonymous: bool) -> None:
        self.notice.clear()
        self.state.matrix.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self._store_soon.stop()
        memory.store(self.context.settings, self.state)

    def _refresh(self) -> None:
        state = self.state
        self.views.select(state.view)
        self._stack.setCurrentIndex(self.views.currentIndex())
        self._toolbar.setVisible(not state.presenting)
        for control in (self._files, self.problem_card):
            # The simulation makes its own matrices.
            control.setVisible(not state.presenting and state.view != "simulation")
        self.strip.setVisible(state.presenting and state.view != "simulation")
        self._store_soon.start()

    def _ask_to_open(self) -> None:
        if path := ask_open(self, self.open_caption, self.open_filter):
            self.open_path(path)
