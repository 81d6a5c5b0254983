"""The Datasets tab: its views, a warning about the table above them, and the options beside them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from hnbapp.errors import HnbError
from hnbapp.report.content import Report
from hnbapp.report.files.spreadsheet import csv_text, write_csv
from hnbapp.tables.collection import tables_in
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.ui import theme
from hnbapp.ui.datasets.state import exports
from hnbapp.ui.datasets.state.commands import commands
from hnbapp.ui.datasets.state.data_text import describe_data
from hnbapp.ui.datasets.state.tab import VIEWS, DatasetsState
from hnbapp.ui.datasets.views.accuracy_view import AccuracyView
from hnbapp.ui.datasets.views.classify_view import TABLE_FILTER, ClassifyView
from hnbapp.ui.datasets.views.draw_view import DrawView
from hnbapp.ui.datasets.views.options_panel import OptionsPanel
from hnbapp.ui.datasets.views.several_view import SeveralView
from hnbapp.ui.datasets.views.table_view import TableView, ask_encoding
from hnbapp.ui.datasets.views.theory_view import TheoryView
from hnbapp.ui.datasets.views.warning_bar import WarningBar
from hnbapp.ui.datasets.views.welcome import Welcome
from hnbapp.ui.page import Context, Page
from hnbapp.ui.state.commands import Command
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.widgets.basics import (
    EmptyState,
    button,
    card,
    column,
    menu_button,
    panel,
    row,
    scrolled,
)
from hnbapp.ui.widgets.files import ask_folder, ask_open, ask_open_many, ask_save
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.view_stack import ViewStack
from hnbapp.ui.widgets.view_tabs import ViewTabs

_OPTIONS_WIDTH = 204


class DatasetsPage(Page):
    title = "Datasets"
    open_caption = "Open a table"
    open_filter = TABLE_FILTER

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state = state = DatasetsState(context.loop, context.settings, self.undo)
        opening = {
            "open": Command("Open a table…", self._ask_table, group="open"),
            "open_several": Command("Compare several tables…", self._ask_tables, group="open"),
            "open_folder": Command("Compare a folder of tables…", self._ask_folder, group="open"),
        }
        self.commands.declare({**opening, **commands(state, context.send_table)}, state.changed)
        self._problem = ""
        self._saver = Jobs(context.loop)
        self.notice, self.warning = Notice(), WarningBar(state)
        self._saver.failed.connect(self.notice.error)
        self.welcome = Welcome(state.run_sample, self._ask_table)
        self.table_view, self.accuracy_view = (
            TableView(state, self.commands),
            AccuracyView(state, self.commands),
        )
        self.draw_view, self.classify_view = DrawView(state), ClassifyView(state, self.save_as)
        self.several_view, self.theory_view = (
            SeveralView(state, self._ask_tables, self._ask_folder),
            TheoryView(state),
        )
        views = (
            self.table_view,
            self.accuracy_view,
            self.draw_view,
            self.classify_view,
            self.several_view,
            self.theory_view,
        )
        self._views = dict(zip(VIEWS, views, strict=True))
        self._waiting_run = button("Run", self._resume, "primary")
        self._waiting = EmptyState("", "", self._waiting_run)
        self._stack = ViewStack()
        for view in (self.welcome, self._waiting, *views):
            self._stack.addWidget(view)

        self.options = OptionsPanel(state)
        self._side = card((scrolled(self.options), 1))
        self._side.setFixedWidth(_OPTIONS_WIDTH)
        self._header = self._build_header([*opening, *SAMPLES])
        main = card(self.notice, self.warning, (self._stack, 1), JobBar(state.jobs, self._saver))
        body = row((main, 1), self._side)
        self.setLayout(column(self._header, (body, 1), margin=theme.MARGIN))
        state.changed.connect(self._refresh)
        state.source.opened.connect(self._remember)
        self._refresh()

    def _build_header(self, openers: list[str]) -> QWidget:
        self.tabs = ViewTabs(VIEWS, self.state.show)
        self.tabs.setUsesScrollButtons(True)
        self.options_button, self.run_button = (
            self.commands.button("options"),
            self.commands.button("run", "primary"),
        )
        self.run_button.setMinimumWidth(64)
        opener = menu_button("Open", self.commands.fill(QMenu(self), openers))
        return panel(row(self.tabs, None, self.run_button, opener, self.options_button))

    def open_path(self, path: Path) -> None:
        self.open_paths([path])

    def open_paths(self, paths: Sequence[Path]) -> None:
        sources = [str(path.absolute()) for path in paths]
        if len(paths) > 1 or paths[0].is_dir():
            self.state.open_several(sources)
        elif self.state.awaits_query:
            self.state.open_query(paths[0])
        else:
            self.state.open(sources[0])

    def files_in_use(self) -> list[Path]:
        state = self.state
        sources = [state.source.name, state.query.path]
        if state.source.opening:
            sources.append(state.source.opening.source)
        # A folder that has gone holds nothing to protect.
        with suppress(HnbError):
            sources += tables_in(state.several.sources)
        return [Path(source) for source in sources if source]

    def describe_data(self) -> str:
        return describe_data(self.state)

    def save_as(self) -> None:
        with self.notice.catching():
            stem, sheet = exports.numbers(self.state)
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
            QApplication.clipboard().setText(csv_text(exports.numbers(self.state)[1](), delimiter="\t"))

    def report_builder(self) -> Callable[[], Report]:
        return exports.report_builder(self.state)

    def set_presenting(self, presenting: bool) -> None:
        self.state.set_presenting(presenting)

    def set_anonymous(self, anonymous: bool) -> None:
        self.state.set_anonymous(anonymous)

    def shut_down(self) -> None:
        self.state.drawing.pause()

    def _ask_table(self) -> None:
        if path := ask_open(self, DatasetsPage.open_caption, self.open_filter):
            self.state.open(str(path.absolute()))

    def _ask_tables(self) -> None:
        if paths := ask_open_many(self, "Choose the tables to compare", self.open_filter):
            self.state.open_several(list(map(str, paths)))

    def _ask_folder(self) -> None:
        if path := ask_folder(self, "Choose a folder of tables"):
            self.open_path(path)

    def _resume(self) -> None:
        self.state.draw() if self.state.view == "draw" else self.state.run()

    def _remember(self) -> None:
        source = self.state.source.name
        self.notice.clear()
        if self.state.source.restored:
            text = "This table has the roles and options that you last chose for it."
            self.notice.say(text, "info", ("Forget them", self.state.source.start_afresh))
        if not source.startswith(PREFIX):
            self.file_used.emit(Path(source))

    def _refresh(self) -> None:
        state = self.state
        self._header.setVisible(not state.presenting)
        self._side.setVisible(state.options_shown and not state.presenting and state.view != "theory")
        self.tabs.select(state.view)
        self.open_caption = "Open a table to classify" if state.awaits_query else DatasetsPage.open_caption
        # Once there is a result it follows every change, so Run is needed only at the start and after Cancel.
        self.run_button.setVisible(
            bool(state.jobs.halted or (state.view == "table" and state.source.preview))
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
            "several": None if state.jobs.busy and not state.several.found else state.several,
            "theory": state.theory,
        }
        if ready[state.view] is not None:
            return self._views[state.view]
        if state.jobs.busy:
            title, advice = f"{state.jobs.status[0]}…", ""
        elif state.source.preview is None:
            return self.welcome
        elif state.source.data is None:
            title, advice = (
                "This table cannot be run yet",
                "Choose its label above."
                if state.doubtful_labels
                else "Go to Table, and change the roles of its columns.",
            )
        elif state.view == "draw":
            title, advice = (
                "Watch a set's evidence add up",
                "Press Run to draw rows of one class that the model has not seen.",
            )
        else:
            title, advice = (
                "How much better is a set than one row?",
                "Press Run to test each rule on rows that the model has not seen.",
            )
        self._waiting.title.setText(title)
        self._waiting.advice.setText(advice)
        self._waiting_run.setVisible(state.source.data is not None and not state.jobs.busy)
        return self._waiting

    def _show_problem(self, problem: str) -> None:
        if problem == self._problem:
            return
        self._problem, unread = problem, self.state.unread
        if not problem:
            self.notice.clear()
        elif unread and ("encoding" in problem or "UTF-8" in problem):
            ask = partial(ask_encoding, self, self.state, unread.source, unread.reading)
            self.notice.say(problem, "error", ("Name its encoding…", ask))
        else:
            self.notice.say(problem, "error", *self.state.answers)
