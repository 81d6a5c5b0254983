"""The Pairwise tab: lays out its views and answers the window's menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QStackedWidget

from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.content import Report
from hnbapp.report.files.spreadsheet import csv_text, write_csv
from hnbapp.report.pairwise.matrix import matrix_sheet
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.reading.reader import SUFFIXES
from hnbapp.ui import theme
from hnbapp.ui.page import Context, Page
from hnbapp.ui.pairwise.state import memory
from hnbapp.ui.pairwise.state.commands import commands_of
from hnbapp.ui.pairwise.state.data_text import describe_data
from hnbapp.ui.pairwise.state.tab import VIEWS, PairwiseState
from hnbapp.ui.pairwise.views.classifiers_view import ClassifiersView
from hnbapp.ui.pairwise.views.compare_view import CompareView
from hnbapp.ui.pairwise.views.layout_card import LayoutCard
from hnbapp.ui.pairwise.views.plane_view import PlaneView
from hnbapp.ui.pairwise.views.prior_strip import PriorStrip
from hnbapp.ui.pairwise.views.priors_panel import Presets
from hnbapp.ui.pairwise.views.problem_card import ProblemCard
from hnbapp.ui.pairwise.views.ranking_view import RankingView
from hnbapp.ui.pairwise.views.simulation_view import SimulationView
from hnbapp.ui.pairwise.views.working_view import WorkingView
from hnbapp.ui.state.commands import Command, Commands
from hnbapp.ui.widgets.basics import button, card, column, menu_button, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.view_stack import ViewStack
from hnbapp.ui.widgets.view_tabs import ViewTabs

_STORE_SECONDS = 0.5
# Less than the smallest window, so the left side gives way only to a lecture's panel.
_ROOM_FOR_BOTH_SIDES = 940
_LEAST_LEFT = 300


class PairwisePage(Page):
    title = "Pairwise"
    open_caption = "Open a matrix, a list of games or a table"
    open_filter = f"Matrices and tables ({' '.join('*' + suffix for suffix in SUFFIXES)})"
    shortcuts = (
        ("Arrows, in the matrix", "Move between cells and names"),
        ("Enter or a digit", "Type in the cell"),
        ("+ and -", "Change the cell by 0.01, or by one win"),
        ("Page Up and Page Down", "Change the cell by 0.1, or by ten wins"),
        ("Delete, on a name", "Remove the class"),
        ("Arrows, on the vowel plane", "Move the point"),
        ("Arrows, on the map of rows", "Go to the next or previous ringed row"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        state = self.state = PairwiseState(context.loop, self.undo, lambda: context.heard())
        memory.recall(context.settings, state)
        real = state.classifiers
        self.problem_card = ProblemCard(state.matrix)
        self.row_card = ProblemCard(real.matrix, Presets(lambda: real.prior_presets, real.set_preset))
        self.point_card = ProblemCard(state.plane.matrix)
        self.commands.declare({**self._matrix_commands(), **commands_of(state)}, state.changed)
        self._build()
        self._store_soon = context.loop.timer(_STORE_SECONDS, self.shut_down, repeats=False)
        state.changed.connect(self._refresh)
        state.opened.connect(self.file_used.emit)
        context.forgetting.connect(state.forget_speakers)
        self.setMinimumWidth(1)  # or the two sides together would keep the page from getting tight
        self._refresh()

    def _matrix_commands(self) -> Commands:
        matrix, editor = self.state.matrix, self.problem_card.editor

        def has_between(least: int, most: int) -> bool:
            return self.state.view in ("compare", "working") and least <= len(matrix.problem) <= most

        return {
            "table": Command("Train classifiers on a table…", self._ask_for_table, group="open"),
            "paste": Command("Paste a matrix or a list of games", self.paste, group="exchange"),
            "copy": Command("Copy the matrix", self.copy, group="exchange"),
            "save": Command("Save the matrix and its priors…", self.save_as, group="exchange"),
            "add": Command(
                "Add a class",
                matrix.add_class,
                (),
                "classes",
                partial(has_between, 2, MAX_MATRIX_CLASSES - 1),
            ),
            "remove": Command(
                "Remove the class of the selected row",
                lambda: matrix.remove_class(editor.current[0]),
                (),
                "classes",
                partial(has_between, 3, MAX_MATRIX_CLASSES),
            ),
        }

    def _build(self) -> None:
        state = self.state
        self.views, self._stack, self._cards = ViewTabs(VIEWS, state.show), ViewStack(), QStackedWidget()
        menu = self.commands.fill(QMenu(self), ["paste", "copy", "save", "add", "remove"])
        tip = "Open a matrix of probabilities, counts of wins, a list of games, or a table of data"
        self._files = panel(
            row(button("Open…", self._ask_to_open, tip=tip), menu_button("Matrix", menu), gap=4)
        )
        job_bar = JobBar(state.jobs, state.classifiers.jobs, state.simulation.jobs, state.plane.jobs)
        self._toolbar = panel(row(self.views, None, (job_bar, 4), self._files))
        self._toolbar.setMinimumSize(1, self._toolbar.sizeHint().height())
        self.notice = Notice(state.messages)
        self.strip = PriorStrip(state)
        self.compare, self.working_view = CompareView(state), WorkingView(state)
        self.simulation_view = SimulationView(state)
        self.classifiers_view = ClassifiersView(state, self._ask_for_table)
        self.ranking_view = RankingView(state, self._ask_to_open, self.paste)
        self.layout_card = LayoutCard(state)
        self.plane_view = PlaneView(state)
        for view in (
            self.compare,
            self.working_view,
            self.plane_view,
            self.ranking_view,
            self.simulation_view,
            self.classifiers_view,
        ):
            self._stack.addWidget(view)
        for each in (self.problem_card, self.row_card, self.point_card, self.layout_card):
            self._cards.addWidget(each)
        splitter = self._splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.GAP)
        splitter.addWidget(self._cards)
        splitter.addWidget(card((self._stack, 1), self.strip))
        self._left_share = 0
        self._cards.setMinimumWidth(_LEAST_LEFT)  # or the widest card, even while hidden, would set it
        # Below, a message that comes and goes does not move the matrix under the pointer.
        self.setLayout(column(self._toolbar, (splitter, 1), self.notice, gap=6, margin=theme.GAP))

    def open_path(self, path: Path) -> None:
        self.state.open(path)

    def open_table(self, data: Dataset) -> None:
        self.state.take_table(data)

    def paste(self) -> None:
        self.state.open(QApplication.clipboard().text())

    def copy(self) -> None:
        QApplication.clipboard().setText(csv_text(matrix_sheet(self.state.shown_problem), delimiter="\t"))

    def files_in_use(self) -> list[Path]:
        paths = [self.state.matrix_file] if self.state.matrix_file else []
        if chosen := self.state.classifiers.source.table:
            paths.append(Path(chosen.table.source))
        return paths

    def shows_speakers(self) -> bool:
        return bool(self.state.shown_matrix.document.speaker_colours)

    def describe_data(self) -> str:
        return describe_data(self.state)

    def save_as(self) -> None:
        if path := ask_save(self, "Save the matrix", "matrix", ".csv"):
            with self.notice.catching():
                write_csv(matrix_sheet(self.state.problem_to_save, with_priors=True), path)
                self.note_export(path)
                self.file_used.emit(path)

    def report_builder(self) -> Callable[[], Report]:
        return self.state.report_builder()

    def set_presenting(self, presenting: bool) -> None:
        self.state.set_presenting(presenting)

    def set_anonymous(self, anonymous: bool) -> None:
        self.state.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self._store_soon.stop()
        memory.store(self.context.settings, self.state)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state = self.state
        self.views.select(state.view)
        self._stack.setCurrentIndex(self.views.currentIndex())
        cards = {"classifiers": self.row_card, "plane": self.point_card, "ranking": self.layout_card}
        self._cards.setCurrentWidget(cards.get(state.view, self.problem_card))
        self._toolbar.setVisible(not state.presenting)
        self._files.setVisible(state.view != "simulation")
        is_tight = state.presenting or self.width() < _ROOM_FOR_BOTH_SIDES
        # The audience needs the matrix too, to see what is being combined.
        is_on_stage = state.presenting and state.view == "compare"
        is_filling = state.view == "plane" and state.has_matrix
        is_choosing = state.view == "ranking" and state.ranking.shows_layout and not state.presenting
        self._cards.setVisible(
            (state.has_matrix and not is_tight) or is_on_stage or is_filling or is_choosing
        )
        self.problem_card.set_presenting(state.presenting)
        self.point_card.set_presenting(is_tight)
        share = 46 if is_choosing else 29 if is_on_stage else 30
        if share != self._left_share:
            self._left_share = share
            self._splitter.setSizes([100 * share, 100 * (100 - share)])
        needs_priors = state.view != "plane" or state.plane.layers == "regions"
        self.strip.setVisible(state.has_matrix and is_tight and needs_priors)
        self._store_soon.start()

    def _ask_to_open(self) -> None:
        if path := ask_open(self, self.open_caption, self.open_filter):
            self.open_path(path)

    def _ask_for_table(self) -> None:
        if path := ask_open(self, "Open a table of data", self.open_filter):
            self.state.open_table(path)
