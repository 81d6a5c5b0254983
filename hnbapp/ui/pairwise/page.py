"""The Pairwise tab: lays out its views and answers the window's menus."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QTabBar

from hnbapp.coupling.checks import CertainPair
from hnbapp.coupling.examples import EXAMPLES
from hnbapp.coupling.problem import Problem
from hnbapp.errors import HnbError
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_sheet
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.tables.matrix.reader import parse_matrix, read_matrix
from hnbapp.ui import theme
from hnbapp.ui.page import Context, Page
from hnbapp.ui.pairwise import memory
from hnbapp.ui.pairwise.classifiers_model import ClassifiersModel
from hnbapp.ui.pairwise.classifiers_view import ClassifiersView
from hnbapp.ui.pairwise.compare_view import CompareView
from hnbapp.ui.pairwise.model import PairwiseModel
from hnbapp.ui.pairwise.presenter import PresenterStrip
from hnbapp.ui.pairwise.problem_card import ProblemCard
from hnbapp.ui.pairwise.simulation_model import SimulationModel
from hnbapp.ui.pairwise.simulation_view import SimulationView
from hnbapp.ui.widgets.basics import button, card, column, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.notice import Notice

_OFFERED_CLIP = 0.001
_STORE_MS = 500
_UNDO_STEPS = 500
_PRIOR_STEP = 2
_PRIOR_KEYS = "← → move the prior     ↑ ↓ choose a class     "
_PRESENTER_HINTS = (
    _PRIOR_KEYS + "Space next example     T triangle or sweep",
    "Space the other kind of noise",
    _PRIOR_KEYS + "Space next point",
)


class PairwisePage(Page):
    title = "Pairwise"
    open_caption = "Open a pairwise matrix"
    open_filter = "Matrices (*.csv *.tsv *.txt)"
    shortcuts = (
        ("Arrows, in the matrix", "Move between cells and names"),
        ("Enter or a digit", "Type in the cell"),
        ("+ and -, Page Up and Down", "Change the cell by 0.01, by 0.1"),
        ("Delete, on a name", "Remove the class"),
        ("Left and Right, presenting", "Move the chosen prior"),
        ("Up and Down, presenting", "Choose a class"),
        ("Space and Backspace, presenting", "Next and previous example, kind of noise or point"),
        ("T, presenting", "Triangle or sweep"),
        ("V, presenting", "Next view"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.undo_stack.setUndoLimit(_UNDO_STEPS)
        self.model, self.simulation = PairwiseModel(self.undo_stack, self), SimulationModel(self)
        self.classifiers = ClassifiersModel(self.model, lambda: context.heard(), self)
        memory.recall(context.settings, self.model, self.simulation, self.classifiers)
        self._presenting = False
        self._build()
        self._keys = self._presenter_keys()
        self._store_soon = QTimer(self, singleShot=True, interval=_STORE_MS)
        self._store_soon.timeout.connect(self._store)
        for changed in (
            self.model.changed,
            self.simulation.changed,
            self.classifiers.changed,
            self.views.currentChanged,
        ):
            changed.connect(self._refresh)
        for failed in (self.model.refused, self.simulation.worker.failed, self.classifiers.trainer.failed,
                       self.classifiers.scorer.failed):  # fmt: skip
            failed.connect(self.notice.error)
        self.model.edited.connect(self.notice.clear)
        self.views.setCurrentIndex(context.settings.get("pairwise/view", 0) % self.views.count())
        self._refresh()

    def _build(self) -> None:
        self.views, self._stack = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self.views.setAccessibleName("View")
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
        self.problem_card, self.strip = ProblemCard(self.model), PresenterStrip(self.model)
        self.compare, self.simulation_view = CompareView(self.model), SimulationView(self.simulation)
        self.classifiers_view = ClassifiersView(self.classifiers)
        self._views = (self.compare, self.simulation_view, self.classifiers_view)
        for view, title in zip(
            self._views, ("Before and after", "Monte Carlo", "Real classifiers"), strict=True
        ):
            self.views.addTab(title)
            self._stack.addWidget(view)
        self._toolbar.setFixedHeight(self._toolbar.sizeHint().height())
        splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.GAP)
        splitter.addWidget(self.problem_card)
        splitter.addWidget(card((self._stack, 1), self.strip))
        splitter.setSizes([3000, 7000])
        # Below, a message that comes and goes does not move the matrix under the pointer.
        self.setLayout(column(self._toolbar, (splitter, 1), self.notice, gap=6, margin=theme.GAP))

    def show_comparison(self) -> None:
        """Bring "Before and after" to the front, with the triangle if there are three classes."""
        self.views.setCurrentIndex(0)
        self.compare.picture_tabs.setCurrentIndex(0)

    def open_path(self, path: Path) -> None:
        self._load(lambda clip: read_matrix(path, clip=clip), path)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        self._load(lambda clip: parse_matrix(text, clip=clip), None)

    def copy(self) -> None:
        QApplication.clipboard().setText(csv_text(matrix_sheet(self.model.problem), delimiter="\t"))

    def save_as(self) -> None:
        if path := ask_save(self, "Save the matrix", "matrix", ".csv"):
            with self.notice.catching():
                write_csv(matrix_sheet(self.model.document.problem, with_priors=True), path)
                self.file_used.emit(path)

    def report_builder(self) -> Callable[[], Report]:
        return self._views[self.views.currentIndex()].report_builder()

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        for key in self._keys:
            key.setEnabled(presenting)
        for view in self._views:
            view.set_presenting(presenting)
        self._refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        self.notice.clear()
        self.model.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self._store()

    def _refresh(self) -> None:
        view, preset = self._views[self.views.currentIndex()], self.model.document.preset
        self._stack.setCurrentWidget(view)
        self._toolbar.setVisible(not self._presenting)
        for control in (self._files, self.problem_card):
            # The simulation makes its own matrices.
            control.setVisible(not self._presenting and view is not self.simulation_view)
        self.strip.setVisible(self._presenting)
        self.strip.priors.setVisible(view is not self.simulation_view)
        example = f"{EXAMPLES[preset].title}:     " if preset and view is self.compare else ""
        self.strip.keys.setText(
            f"{example}{_PRESENTER_HINTS[self.views.currentIndex()]}     V next view     Esc leave"
        )
        self._store_soon.start()

    def _store(self) -> None:
        self._store_soon.stop()
        memory.store(self.context.settings, self.model, self.simulation, self.classifiers)
        self.context.settings.put("pairwise/view", self.views.currentIndex())

    def _ask_to_open(self) -> None:
        if path := ask_open(self, self.open_caption, self.open_filter):
            self.open_path(path)

    def _load(
        self, read: Callable[[float | None], Problem], path: Path | None, clip: float | None = None
    ) -> None:
        failure = f"{path.name} was not opened." if path else "Nothing was pasted."
        try:
            problem = read(clip)
        except CertainPair as error:
            remedy = (f"Clip at {_OFFERED_CLIP}", lambda: self._load(read, path, _OFFERED_CLIP))
            self.notice.say(f"{failure} {error}", "error", remedy)
        except HnbError as error:
            self.notice.error(f"{failure} {error}")
        else:
            old = self.model.document.problem
            if not path and problem.names == old.names and not np.ptp([*problem.priors, *problem.trained]):
                problem = replace(
                    old, logits=problem.logits
                )  # back from a spreadsheet: the priors still apply
            self.model.load(problem, f"From {path.name}." if path else "")
            self.views.setCurrentIndex(0)
            if path:
                self.file_used.emit(path)

    def _presenter_keys(self) -> list[QShortcut]:
        model, views = self.model, self.views
        actions: dict[str, Callable[[], object]] = {
            "Left": lambda: model.nudge_prior(-_PRIOR_STEP),
            "Right": lambda: model.nudge_prior(_PRIOR_STEP),
            "Up": lambda: model.set_focus(model.focus - 1),
            "Down": lambda: model.set_focus(model.focus + 1),
            "T": self.compare.swap_picture,
            "V": lambda: views.setCurrentIndex((views.currentIndex() + 1) % views.count()),
            # A clicker sends Page Down and Page Up.
            **dict.fromkeys(("Space", "PgDown"), lambda: self._advance(1)),
            **dict.fromkeys(("Backspace", "PgUp"), lambda: self._advance(-1)),
        }
        keys = []
        for sequence, action in actions.items():
            keys.append(QShortcut(QKeySequence(sequence), self))
            keys[-1].setEnabled(False)
            keys[-1].activated.connect(action)
        return keys

    def _advance(self, step: int) -> None:
        moves = (self.model.step_preset, lambda _: self.simulation.swap_noise(), self.classifiers.pick_next)
        moves[self.views.currentIndex()](step)
