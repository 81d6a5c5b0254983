"""The Datasets tab: four views of one table, beside the options."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from hnbapp.errors import InputError
from hnbapp.report import evaluation as shown
from hnbapp.report.content import Report, Sheet
from hnbapp.report.evaluation_report import evaluation_report
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.tables.reading.reader import Reading
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.commands import commands
from hnbapp.ui.datasets.state.tab import VIEWS, DatasetsState
from hnbapp.ui.datasets.views.accuracy_view import AccuracyView
from hnbapp.ui.datasets.views.classify_view import TABLE_FILTER, ClassifyView
from hnbapp.ui.datasets.views.draw_view import DrawView
from hnbapp.ui.datasets.views.options_panel import OptionsPanel
from hnbapp.ui.datasets.views.table_view import TableView, ask_encoding
from hnbapp.ui.datasets.views.welcome import Welcome
from hnbapp.ui.page import Context, Page
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.widgets.basics import ElidedLabel, EmptyState, button, card, menu_button, panel, row, scrolled
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.view_tabs import ViewTabs

_OPTIONS_WIDTH = 204


class DatasetsPage(Page):
    title = "Datasets"
    open_caption = "Open a table"
    open_filter = TABLE_FILTER

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state = state = DatasetsState(context.loop, self.undo)
        self.commands.declare(commands(state), state.changed)
        self._problem = ""
        self._saver = Jobs(context.loop)
        self.notice = Notice()
        self._saver.failed.connect(self.notice.error)
        self.welcome = Welcome(state.run_sample, self._ask_table)
        self.table_view, self.accuracy_view = TableView(state), AccuracyView(state)
        self.draw_view, self.classify_view = DrawView(state), ClassifyView(state, self.save_as)
        self._waiting_run = button("Run", self._resume, "primary")
        self._waiting = EmptyState("", "", self._waiting_run)
        self._views = dict(
            zip(VIEWS, (self.table_view, self.accuracy_view, self.draw_view, self.classify_view), strict=True)
        )
        self._stack = QStackedWidget()
        for view in (self.welcome, self._waiting, *self._views.values()):
            self._stack.addWidget(view)

        self.options = OptionsPanel(state)
        self._side = card(self._build_openers(), (scrolled(self.options), 1), gap=14)
        self._side.setFixedWidth(_OPTIONS_WIDTH)
        self._header = self._build_header()
        main = card(self._header, self.notice, (self._stack, 1), JobBar(state.jobs, self._saver))
        self.setLayout(row(self._side, (main, 1), margin=theme.MARGIN))
        state.changed.connect(self._refresh)
        state.source.opened.connect(self._remember)
        self._refresh()

    def _build_openers(self) -> QWidget:
        menu = QMenu(self)
        menu.addActions([self.commands[key] for key in SAMPLES])
        samples = menu_button("Samples", menu)
        return panel(row(button("Open…", self._ask_table), samples, gap=6))

    def _build_header(self) -> QWidget:
        self.tabs = ViewTabs(VIEWS, self.state.show)
        self.summary = ElidedLabel(role="muted")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.run_button = self.commands.button("run", "primary")
        self.run_button.setMinimumWidth(72)
        return panel(row(self.tabs, (self.summary, 1), self.run_button, gap=theme.MARGIN))

    def open_path(self, path: Path) -> None:
        self.state.open(str(path.absolute()))

    def save_as(self) -> None:
        with self.notice.catching():
            stem, sheet = self._numbers()
            if path := ask_save(self, "Save the result", stem, ".csv"):
                saved = f"Saved {path.name}."
                self._saver.submit(
                    Job(
                        "Saving",
                        lambda _: write_csv(sheet(), path),
                        lambda _: self.notice.say(saved),
                        writes=True,
                    )
                )

    def copy(self) -> None:
        with self.notice.catching():
            QApplication.clipboard().setText(csv_text(self._numbers()[1](), delimiter="\t"))

    def report_builder(self) -> Callable[[], Report]:
        state = self.state
        if (
            state.accuracy.result is None
            or state.source.preview is None
            or state.accuracy.result.data is not state.source.data
        ):
            raise InputError("There is nothing to report yet. Open a table and press Run.")
        return partial(
            evaluation_report,
            state.accuracy.result,
            state.source.reading,
            state.source.preview.notes,
            state.accuracy.size,
            state.accuracy.rule,
        )

    def set_presenting(self, presenting: bool) -> None:
        self.state.set_presenting(presenting)

    def set_anonymous(self, anonymous: bool) -> None:
        self.state.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self.state.drawing.pause()

    def _numbers(self) -> tuple[str, Callable[[], Sheet]]:
        """A name for the result in front, and its numbers."""
        state = self.state
        if state.view == "classify" and state.query.found and state.query.table:
            return f"{Path(state.query.table.title).stem} classified", partial(
                shown.classification_sheet, state.query.found
            )
        if state.accuracy.result is None:
            raise InputError("There is no result yet. Open a table and press Run.")
        return f"{Path(state.accuracy.result.data.table.title).stem} accuracy", partial(
            shown.scores_sheet, state.accuracy.result
        )

    def _ask_table(self) -> None:
        if path := ask_open(self, self.open_caption, self.open_filter):
            self.open_path(path)

    def _resume(self) -> None:
        self.state.draw() if self.state.view == "draw" else self.state.run()

    def _remember(self) -> None:
        source = self.state.source.name
        self.notice.clear()
        if not source.startswith(PREFIX):
            self.file_used.emit(Path(source))

    def _refresh(self) -> None:
        state, preview = self.state, self.state.source.preview
        for controls in (self._side, self._header):
            controls.setVisible(preview is not None and not state.presenting)
        self.tabs.select(state.view)
        if preview:
            self.summary.setText(
                preview.table.title + (f": {shown.describe(preview.data)}" if preview.data else "")
            )
        self._stack.setCurrentWidget(self._front())
        self._show_problem(state.problem)

    def _front(self) -> QWidget:
        state = self.state
        ready = {
            "table": state.source.preview,
            "accuracy": state.accuracy.result,
            "draw": state.drawing.drawn,
            "classify": state.source.data,
        }
        if ready[state.view] is not None:
            return self._views[state.view]
        if state.jobs.busy:
            title, advice = f"{state.jobs.status[0]}…", ""
        elif state.source.preview is None:
            return self.welcome
        elif state.source.data is None:
            title, advice = "This table cannot be run yet", "Change its columns' roles under Table."
        elif state.view == "draw":
            title, advice = "Watch a set's evidence add up", "Run draws rows that the model has not seen."
        else:
            title, advice = (
                "How much better is a set than one row?",
                "Run tests each rule on rows that the model has not seen.",
            )
        self._waiting.title.setText(title)
        self._waiting.advice.setText(advice)
        self._waiting_run.setVisible(state.source.data is not None and not state.jobs.busy)
        return self._waiting

    def _show_problem(self, problem: str) -> None:
        if problem == self._problem:
            return
        self._problem, source = problem, self.state.unread and self.state.unread[0]
        if not problem:
            self.notice.clear()
        elif source and ("encoding" in problem or "UTF-8" in problem):
            self.notice.say(
                problem,
                "error",
                ("Name its encoding…", partial(ask_encoding, self, self.state, source, Reading())),
            )
        else:
            self.notice.error(problem)
