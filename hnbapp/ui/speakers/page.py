"""The Speakers tab: lays out its views and answers the window's menus."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from hnbapp.audio.files import SUFFIXES
from hnbapp.report.content import Report
from hnbapp.speech.classes.class_file import SUFFIX
from hnbapp.ui import theme
from hnbapp.ui.page import Context, Page
from hnbapp.ui.speakers.check_view import CheckView
from hnbapp.ui.speakers.class_panel import ClassPanel
from hnbapp.ui.speakers.enrol_view import EnrolView
from hnbapp.ui.speakers.keys import HINT, SHORTCUTS, Keys
from hnbapp.ui.speakers.live_view import LiveView
from hnbapp.ui.speakers.messages import Messages
from hnbapp.ui.speakers.options_panel import OptionsPanel
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.speakers.study_view import StudyView
from hnbapp.ui.speakers.toolbar import Toolbar
from hnbapp.ui.speakers.what_if_panel import WhatIfPanel
from hnbapp.ui.state.commands import Command
from hnbapp.ui.widgets.basics import ElidedLabel, EmptyState, button, card, column, panel, row
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.task_bar import TaskBar

_SIDE_WIDTH = 244


class SpeakersPage(Page):
    title = "Speakers"
    open_caption = "Open a class, or audio to identify"
    open_filter = f"Classes and audio ({' '.join('*' + suffix for suffix in (SUFFIX, *SUFFIXES))})"
    shortcuts = SHORTCUTS

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state = state = SpeakersState(context.settings, self.undo_stack, self)
        self.notice, self.toolbar, self.live = Notice(), Toolbar(state), LiveView(state)
        self.enrol_view, self.check, self.study = (
            EnrolView(state, self.notice),
            CheckView(state),
            StudyView(state),
        )
        self.class_panel = ClassPanel(state, self.notice, self.enrol_view.begin)
        self.options, self.what_if = OptionsPanel(state), WhatIfPanel(state.session)
        self._presenting = self._narrow = False
        self._build()
        Messages(state, self.notice, self.class_panel.ask_to_save)
        Keys(self, state, self._press_space, lambda: self.enrol_view.begin(""))
        panel_ = self.class_panel
        self.commands.declare({
            "new": Command("New class…", panel_.ask_to_create),
            "merge": Command("Merge class files…", panel_.ask_to_merge),
            "forget": Command("Forget everyone…", panel_.ask_to_forget),
        })  # fmt: skip
        for changed in (
            state.view_changed,
            state.session.changed,
            state.editor.changed,
            state.editor.worker.ended,
        ):
            changed.connect(self._refresh)
        state.editor.opened.connect(self._announce_file)
        state.trainer.worker.busy_changed.connect(self._refresh)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._refresh()

    def start(self) -> None:
        """Open the last class and look for microphones. The window calls this once it is on the screen."""
        self.state.open_last_class()
        self.state.devices.scan()

    def _build(self) -> None:
        state = self.state
        self.side_tabs = QTabWidget()
        self.side_tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.side_tabs.tabBar().setAccessibleName("Side panel")
        for content, title in (
            (column((self.class_panel, 1), self.options, gap=theme.MARGIN), "Class"),
            (column(self.what_if), "Break it"),
        ):
            content.setContentsMargins(0, theme.GAP, 0, 0)
            self.side_tabs.addTab(panel(content), title)
        workers = (state.editor.worker, state.trainer.worker, state.session.loader, state.session.worker)
        self._side = card((self.side_tabs, 1), *map(TaskBar, workers), margin=theme.GAP, gap=4)
        self._side.setFixedWidth(_SIDE_WIDTH)
        self._empty = card(
            EmptyState(
                "Nobody is enrolled yet",
                "Record about 20 seconds of each speaker, or import audio. Two speakers make a contest.",
                button("Enrol a speaker", lambda: self.enrol_view.begin(""), "primary"),
                button("Add the sample voices", state.add_sample_voices),
            )
        )
        self._restart = button("Start again", state.trainer.train)
        self._waiting = card(EmptyState("Getting to know the voices…", "This takes a moment.", self._restart))
        self._views: dict[str, QWidget] = {
            "enrol": card(self.enrol_view, margin=20),
            "check": card(self.check),
            "study": card(self.study),
        }
        self._stack = QStackedWidget()
        for view in (self._waiting, self._empty, self.live, *self._views.values()):
            self._stack.addWidget(view)
        self._hint = ElidedLabel(HINT, "muted")
        self._hint.setFont(theme.font(1.2))
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        main = column(self.toolbar, self.notice, (self._stack, 1), self._hint)
        self.setLayout(row(self._side, (main, 1), margin=theme.GAP))

    def open_path(self, path: Path) -> None:
        self.open_paths([path])

    def open_paths(self, paths: Sequence[Path]) -> None:
        if self.state.view == "enrol" and all(path.suffix.lower() in SUFFIXES for path in paths):
            with self.notice.catching():
                self.state.import_files(self.enrol_view.name.text(), paths)
        else:
            self.state.open(paths)

    def save_as(self) -> None:
        self.class_panel.ask_to_save()

    def report_builder(self) -> Callable[[], Report]:
        return self.study.report_builder()

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        if presenting:
            self.notice.clear()
            self.state.show("evidence")
        self.live.set_presenting(presenting)
        self._refresh()

    def set_narrow(self, narrow: bool) -> None:
        """Give up the side panel, while a lesson takes its place."""
        self._narrow = narrow
        self._refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        self.notice.clear()
        self.state.session.set_anonymous(anonymous)
        self.state.view_changed.emit()

    def shut_down(self) -> None:
        self.state.shut_down()

    def hideEvent(self, event: QHideEvent) -> None:
        # The microphone is never left open behind another tab.
        if not event.spontaneous():
            QTimer.singleShot(0, self, self._stop_if_hidden)

    def _stop_if_hidden(self) -> None:
        if not self.isVisible():
            self.state.stop_sound()

    def _announce_file(self) -> None:
        if self.state.editor.path:
            self.file_used.emit(self.state.editor.path)

    def _press_space(self) -> None:
        (self.enrol_view.toggle_recording if self.state.view == "enrol" else self.state.toggle_listening)()

    def _refresh(self) -> None:
        state = self.state
        waiting = bool(state.editor.speakers) or state.editor.path is None or state.editor.busy
        watching = self.live if state.session.run else self._waiting if waiting else self._empty
        front = self._views.get(state.view, watching)
        if front is not self._stack.currentWidget():
            if self.isVisible() and not self._side.isAncestorOf(self.focusWidget()):
                self.setFocus()
            self._stack.setCurrentWidget(front)
        self._restart.setVisible(bool(state.editor.speakers) and not state.busy)
        self._side.setVisible(not (self._presenting or self._narrow))
        self.toolbar.setVisible(not self._presenting)
        self._hint.setVisible(self._presenting)
