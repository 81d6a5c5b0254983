"""The Datasets tab: four views of one table, beside the options."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QTabBar, QWidget

from hnbapp.errors import InputError
from hnbapp.report import evaluation as shown
from hnbapp.report.content import Report, Sheet
from hnbapp.report.evaluation_report import evaluation_report
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.tables.reading.reader import Reading
from hnbapp.ui import theme
from hnbapp.ui.datasets.accuracy_view import AccuracyView
from hnbapp.ui.datasets.classify_view import TABLE_FILTER, ClassifyView
from hnbapp.ui.datasets.draw_view import DrawView
from hnbapp.ui.datasets.keys import HINT, SHORTCUTS, Keys
from hnbapp.ui.datasets.model import VIEWS, DatasetsModel
from hnbapp.ui.datasets.options_panel import OptionsPanel
from hnbapp.ui.datasets.table_view import TableView, ask_encoding
from hnbapp.ui.datasets.welcome import Welcome
from hnbapp.ui.page import Context, Page
from hnbapp.ui.tasks import Worker
from hnbapp.ui.widgets.basics import ElidedLabel, EmptyState, button, card, panel, row, scrolled
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.task_bar import TaskBar

_VIEW_TITLES = ("Table", "Accuracy", "Draw a set", "Classify")
_OPTIONS_WIDTH = 204


class DatasetsPage(Page):
    title = "Datasets"
    open_caption = "Open a table"
    open_filter = TABLE_FILTER
    shortcuts = SHORTCUTS

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.model = model = DatasetsModel(self.undo_stack, self)
        self._presenting = False
        self._problem = ""
        self._saver = Worker(self)
        self.notice = Notice()
        self._saver.failed.connect(self.notice.error)
        self.welcome = Welcome(model.run_sample, self._ask_table)
        self.table_view, self.accuracy_view = TableView(model), AccuracyView(model)
        self.draw_view, self.classify_view = DrawView(model), ClassifyView(model, self.save_as)
        self._waiting_run = button("Run", self._resume, "primary")
        self._waiting = EmptyState("", "", self._waiting_run)
        self._views = dict(
            zip(VIEWS, (self.table_view, self.accuracy_view, self.draw_view, self.classify_view), strict=True)
        )
        self._stack = QStackedWidget()
        for view in (self.welcome, self._waiting, *self._views.values()):
            self._stack.addWidget(view)

        self.options = OptionsPanel(model)
        self._side = card(self._build_openers(), (scrolled(self.options), 1), gap=14)
        self._side.setFixedWidth(_OPTIONS_WIDTH)
        self._header = self._build_header()
        self._hint = ElidedLabel(HINT, "muted")
        self._hint.setFont(theme.font(1.15))
        self._hint.hide()
        main = card(
            self._header,
            self.notice,
            (self._stack, 1),
            TaskBar(model.worker),
            TaskBar(self._saver),
            self._hint,
        )
        self.setLayout(row(self._side, (main, 1), margin=theme.MARGIN))
        self._keys = Keys(self, model, self.draw_view)
        model.changed.connect(self._refresh)
        model.opened.connect(self._remember)
        self._refresh()

    def _build_openers(self) -> QWidget:
        samples = button("Samples", lambda: None, "menu")
        menu = QMenu(samples)
        for key, sample in SAMPLES.items():
            menu.addAction(f"{sample.title}: {sample.summary}", partial(self.model.run_sample, key))
        samples.setMenu(menu)
        return panel(row(button("Open…", self._ask_table), samples, gap=6))

    def _build_header(self) -> QWidget:
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Views of the table")
        for title in _VIEW_TITLES:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda index: self.model.show(VIEWS[index]))
        self.summary = ElidedLabel(role="muted")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.run_button = button("Run", self.model.run, "primary", tip="Cross-validate the set rules (R)")
        self.run_button.setMinimumWidth(72)
        return panel(row(self.tabs, (self.summary, 1), self.run_button, gap=theme.MARGIN))

    def open_path(self, path: Path) -> None:
        self.model.open(str(path.absolute()))

    def save_as(self) -> None:
        with self.notice.catching():
            stem, sheet = self._numbers()
            if path := ask_save(self, "Save the result", stem, ".csv"):
                self._saver.start(
                    "Saving",
                    lambda _: write_csv(sheet(), path),
                    lambda _: self.notice.say(f"Saved {path.name}."),
                )

    def copy(self) -> None:
        with self.notice.catching():
            QApplication.clipboard().setText(csv_text(self._numbers()[1](), delimiter="\t"))

    def report_builder(self) -> Callable[[], Report]:
        model = self.model
        if model.result is None or model.preview is None or model.result.data is not model.data:
            raise InputError("There is nothing to report yet. Open a table and press Run.")
        return partial(
            evaluation_report, model.result, model.reading, model.preview.notes, model.size, model.rule
        )

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self.model.show_all_rules(not presenting)
        self.accuracy_view.set_presenting(presenting)
        self.draw_view.set_presenting(presenting)
        self._hint.setVisible(presenting)
        self._keys.set_presenting(presenting)
        if presenting and self.model.data and self.model.view != "draw":
            self.model.run()
        self._refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        self.model.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self.draw_view.timer.stop()

    def _numbers(self) -> tuple[str, Callable[[], Sheet]]:
        """A name for the result in front, and its numbers."""
        model = self.model
        if model.view == "classify" and model.classification and model.query:
            return f"{Path(model.query.title).stem} classified", partial(
                shown.classification_sheet, model.classification
            )
        if model.result is None:
            raise InputError("There is no result yet. Open a table and press Run.")
        return f"{Path(model.result.data.table.title).stem} accuracy", partial(
            shown.scores_sheet, model.result
        )

    def _ask_table(self) -> None:
        if path := ask_open(self, self.open_caption, self.open_filter):
            self.open_path(path)

    def _resume(self) -> None:
        self.draw_view.draw() if self.model.view == "draw" else self.model.run()

    def _remember(self, source: str) -> None:
        self.notice.clear()
        if not source.startswith(PREFIX):
            self.file_used.emit(Path(source))

    def _refresh(self) -> None:
        model, preview = self.model, self.model.preview
        for controls in (self._side, self._header):
            controls.setVisible(preview is not None and not self._presenting)
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(VIEWS.index(model.view))
        self.run_button.setEnabled(model.data is not None)
        if preview:
            self.summary.setText(
                preview.table.title + (f": {shown.describe(preview.data)}" if preview.data else "")
            )
        self._stack.setCurrentWidget(self._front())
        self._show_problem(model.error or (preview.problem if preview else ""))

    def _front(self) -> QWidget:
        model = self.model
        ready = {
            "table": model.preview,
            "accuracy": model.result,
            "draw": model.drawn,
            "classify": model.data,
        }
        if ready[model.view] is not None:
            return self._views[model.view]
        if model.busy:
            title, advice = f"{model.worker.status[0]}…", ""
        elif model.preview is None:
            return self.welcome
        elif model.data is None:
            title, advice = "This table cannot be run yet", "Change its columns' roles under Table."
        elif model.view == "draw":
            title, advice = "Watch a set's evidence add up", "Run draws rows that the model has not seen."
        else:
            title, advice = (
                "How much better is a set than one row?",
                "Run tests each rule on rows that the model has not seen.",
            )
        self._waiting.title.setText(title)
        self._waiting.advice.setText(advice)
        self._waiting_run.setVisible(model.data is not None and not model.busy)
        return self._waiting

    def _show_problem(self, problem: str) -> None:
        if problem == self._problem:
            return
        self._problem, source = problem, self.model.unread_source
        if not problem:
            self.notice.clear()
        elif source and ("encoding" in problem or "UTF-8" in problem):
            self.notice.say(
                problem,
                "error",
                ("Name its encoding…", partial(ask_encoding, self, self.model, source, Reading())),
            )
        else:
            self.notice.error(problem)
