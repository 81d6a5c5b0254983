"""The Speakers tab: lays out its views and answers the window's menus."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from hnbapp.audio.files import SUFFIXES
from hnbapp.report.content import Report
from hnbapp.speech.classes.class_file import SUFFIX
from hnbapp.ui import theme
from hnbapp.ui.page import Context, Page
from hnbapp.ui.speakers.state.commands import command_table
from hnbapp.ui.speakers.state.data_text import describe_data
from hnbapp.ui.speakers.state.tab import LIVE_VIEWS, SpeakersState
from hnbapp.ui.speakers.views.check_view import CheckView
from hnbapp.ui.speakers.views.class_panel import ClassPanel
from hnbapp.ui.speakers.views.evidence_view import SpeakerEvidence
from hnbapp.ui.speakers.views.forget_dialog import ForgetDialog
from hnbapp.ui.speakers.views.model_strip import ModelStrip
from hnbapp.ui.speakers.views.status_line import StatusLine
from hnbapp.ui.speakers.views.toolbar import Toolbar
from hnbapp.ui.speakers.views.transport import Transport
from hnbapp.ui.speakers.views.what_if_panel import WhatIfPanel
from hnbapp.ui.state.commands import Command
from hnbapp.ui.widgets.basics import EmptyState, card, column, row, scrolled
from hnbapp.ui.widgets.files import FileDialogs
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.wording import menu_text

if TYPE_CHECKING:
    from hnbapp.ui.speakers.views.bayes_view import BayesView
    from hnbapp.ui.speakers.views.enrol_view import EnrolView
    from hnbapp.ui.speakers.views.frame_view import FrameView
    from hnbapp.ui.speakers.views.study_view import StudyView
    from hnbapp.ui.speakers.views.voices_view import VoicesView

_SIDE_WIDTH = 214


class SpeakersPage(Page):
    title = "Speakers"
    open_caption = "Open a class, or audio to identify"
    open_filter = f"Classes and audio ({' '.join('*' + suffix for suffix in (SUFFIX, *SUFFIXES))})"
    shortcuts = (
        ("1 to 9", "In a mystery round, guess the speaker in that row"),
        ("Del or Backspace", "Remove the selected speaker"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state = state = SpeakersState(context.loop, context.settings, self.undo, FileDialogs(self))
        self.names, commands = QMenu(self), self.commands
        self.names.aboutToShow.connect(self._list_names)
        that_was = Command(
            "That was…",
            self._ask_who,
            ("A",),
            "This run/",
            lambda: state.can_name_speaker,
            hint="say who it was",
        )
        commands.declare(
            {**command_table(state), "that_was": that_was}, state.changed, state.take.phase_changed
        )
        self.notice = Notice(state.messages)
        self.toolbar = Toolbar(state, commands)
        self.status = StatusLine(state)
        self.evidence = SpeakerEvidence(state, commands)
        self.transport = Transport(state, commands, self.names)
        self.class_panel = ClassPanel(state, commands)
        self.what_if = WhatIfPanel(state.session, commands)
        self.forget_dialog = ForgetDialog(state.forgetting, self)
        self.model_strip = ModelStrip(state)
        self._is_in_lecture = False
        self._build()
        state.changed.connect(self._refresh)
        theme.changed.connect(self._refresh)
        self._after_hiding = QTimer(self, singleShot=True, interval=0)
        self._after_hiding.timeout.connect(self._stop_if_hidden)
        state.editor.opened.connect(self._announce_file)
        state.forgetting.names_dropped.connect(context.forgetting.emit)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # Beside the list of scenes there may be less room than the toolbar asks for.
        self.setMinimumWidth(1)
        self._refresh()

    # These views are imported and built when they are first wanted, so that the window opens sooner.

    @cached_property
    def bayes(self) -> "BayesView":
        from hnbapp.ui.speakers.views.bayes_view import BayesView

        return BayesView(self.state)

    @cached_property
    def voices(self) -> "VoicesView":
        from hnbapp.ui.speakers.views.voices_view import VoicesView

        return VoicesView(self.state)

    @cached_property
    def frame(self) -> "FrameView":
        from hnbapp.ui.speakers.views.frame_view import FrameView

        return FrameView(self.state, self.commands)

    @cached_property
    def study(self) -> "StudyView":
        from hnbapp.ui.speakers.views.study_view import StudyView

        return StudyView(self.state, self.commands)

    @cached_property
    def enrol_view(self) -> "EnrolView":
        from hnbapp.ui.speakers.views.enrol_view import EnrolView

        return EnrolView(self.state, self.commands)

    def start(self) -> None:
        """Open the last class and look for microphones. The window calls this once it is on the screen."""
        self.state.files.open_last()
        self.state.devices.scan()

    def _build(self) -> None:
        self._what_if_area = scrolled(self.what_if)
        self._side = card((self.class_panel, 1), (self._what_if_area, 1), margin=theme.GAP)
        to_step_3 = self.commands.button("preset.discounted", "primary", text="Go to step 3")
        to_step_3.setCheckable(False)
        notices: dict[str, QWidget] = {
            "empty": EmptyState(
                "Nobody is enrolled yet",
                "Record about 20 seconds of each speaker, or import audio. You need two speakers for a "
                "contest.",
                self.commands.button("enrol", "primary"),
                self.commands.button("add_samples"),
            ),
            "waiting": EmptyState("Getting to know the voices…", "This takes a moment."),
            "untrained": EmptyState(
                "No voice has been learnt", "Training did not finish.", self.commands.button("train")
            ),
            "no_single_steps": EmptyState(
                "This model weighs the set of frames as a whole",
                "Its probabilities are calibrated, so no single frame's step can be checked. On steps 1 "
                "to 3, every number follows from Bayes' rule.",
                to_step_3,
            ),
        }
        self._builders: dict[str, Callable[[], QWidget]] = {
            "bayes": lambda: self.bayes,
            "voices": lambda: self.voices,
            "frame": lambda: self.frame,
            "study": lambda: self.study,
            "enrol": lambda: self.enrol_view,
        }
        self.check = CheckView(self.state)
        self._views = {**notices, "evidence": self.evidence, "check": self.check}
        # A stacked widget would be as large as its largest view needs, even while that is hidden.
        for view in self._views.values():
            view.hide()
        self._view_column = column(*((view, 1) for view in self._views.values()))
        main = card(self.model_strip, (self._view_column, 1), self.transport, gap=4)
        layout = column(self.toolbar, self.status, self.notice, (row(self._side, (main, 1)), 1), gap=6)
        layout.setContentsMargins(theme.GAP, 4, theme.GAP, theme.GAP)
        self.setLayout(layout)

    def open_path(self, path: Path) -> None:
        self.open_paths([path])

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.state.open(paths)

    def files_in_use(self) -> list[Path]:
        return [path for path in (self.state.editor.path, self.state.session.hearing.source.path) if path]

    def shows_speakers(self) -> bool:
        return self.state.editor.path is not None or self.state.view == "study"

    def describe_data(self) -> str:
        return describe_data(self.state)

    def save_as(self) -> None:
        self.state.files.ask_to_save()

    def report_builder(self) -> Callable[[], Report]:
        return self.state.study.report_builder()

    def set_presenting(self, presenting: bool) -> None:
        self.state.set_presenting(presenting)

    def set_in_lecture(self) -> None:
        """The caption takes the place of the list of speakers and of the status line."""
        self._is_in_lecture = True
        self.model_strip.explains = False
        self._refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        self.state.set_anonymous(anonymous)

    def may_close(self) -> bool:
        if not self.state.take.at_risk:
            return True
        answers = QMessageBox.StandardButton
        question = "A recording could not be saved. If you quit now, it will be lost."
        answer = QMessageBox.warning(
            self, "Quit without saving?", question, answers.Discard | answers.Cancel, answers.Cancel
        )
        if answer != answers.Discard:
            self.state.take.stop()
        return answer == answers.Discard

    def shut_down(self) -> None:
        self.state.stop_sound()

    def hideEvent(self, event: QHideEvent) -> None:
        # The microphone is never left open behind another tab.
        if not event.spontaneous():
            self._after_hiding.start()

    def _stop_if_hidden(self) -> None:
        if not self.isVisible():
            self.state.stop_sound()

    def _announce_file(self) -> None:
        if self.state.editor.path:
            self.file_used.emit(self.state.editor.path)

    def _list_names(self) -> None:
        self.names.clear()
        names = self.state.session.names
        visible = [place for place in self.state.rows if place < len(names)][:9]
        for number, place in enumerate(visible, 1):
            self._offer_name(f"&{number}  {menu_text(names[place])}", place)
        for place, name in enumerate(names):
            if place not in visible:
                self._offer_name(menu_text(name), place)

    def _offer_name(self, text: str, place: int) -> None:
        self.names.addAction(text, self.state.for_speaker(place, self.state.name_speaker))

    def _ask_who(self) -> None:
        self.names.popup(self.mapToGlobal(self.rect().center()))

    def _refresh(self) -> None:
        state, front = self.state, self.state.front
        if front not in self._views:
            self._views[front] = self._builders[front]()
            self._views[front].hide()
            self._view_column.addWidget(self._views[front], 1)
        if self._views[front].isHidden():
            if self.isVisible() and not self._side.isAncestorOf(self.focusWidget()):
                self.setFocus()
            for key, view in self._views.items():
                if key != front:
                    view.hide()
            self._views[front].show()
        breaking = state.display.breaking and front in LIVE_VIEWS and state.is_live
        lists = front not in ("bayes", "no_single_steps", "frame", "study", "check") and not (
            state.presenting or self._is_in_lecture
        )
        self.class_panel.setVisible(not breaking)
        self._what_if_area.setVisible(breaking)
        self._side.setVisible(breaking or lists)
        self._side.setFixedWidth(theme.pixels(_SIDE_WIDTH))
        self.toolbar.setVisible(not state.presenting)
        self.status.setVisible(state.presenting and not self._is_in_lecture)
        has_strip = not self._is_in_lecture or state.preset_shown.discounted
        self.model_strip.setVisible(has_strip and front in ("evidence", "bayes", "no_single_steps"))
        self.transport.setVisible(front in LIVE_VIEWS and state.has_sound and not state.presenting)
