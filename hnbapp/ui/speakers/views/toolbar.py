"""The row of views, where the sound comes from, and the Options menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from hnbapp.speech.classes.sample_class import CLIPS
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.tab import VIEWS, SpeakersState
from hnbapp.ui.speakers.views.level_meter import LevelMeter
from hnbapp.ui.widgets.basics import ElidedLabel, menu_button, panel, row
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_tabs import ViewTabs
from hnbapp.ui.wording import menu_text, tooltip

_OPTION_GROUPS = ("weigh", "Preset/", "Prior of someone new/", "Replay speed/", "display", "break")
_MOST_SAVED_RUNS = 8


class Toolbar(Observer):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state.changed)
        self._state, self._commands = state, commands
        self.views, self.listen = ViewTabs(VIEWS, state.show), commands.button("listen", "primary")
        self.sample = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.sample.setText("Play a sample")
        self.sample.setProperty("role", "split")
        self.sample.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sample.setToolTip(tooltip("Each click plays the next sample voice (P)"))
        self.sample.clicked.connect(lambda: commands.run("sample"))
        self.sounds, self.microphones = QMenu(self), QMenu("Microphone", self)
        self.sample.setMenu(self.sounds)
        self.sounds.aboutToShow.connect(self._list_sounds)
        self.microphones.aboutToShow.connect(self._list_microphones)
        options = QMenu(self)
        options.addMenu(self.microphones)
        commands.fill(
            options, [k for group in _OPTION_GROUPS for k, c in commands.table.items() if c.group == group]
        )
        self.options, self._meter = menu_button("Options", options), LevelMeter(state.session.feed)
        self.preset = ElidedLabel(role="muted")
        self._sources = panel(row(self.listen, self.sample, self._meter))
        self.jobs = JobBar(*state.runners)
        self.setLayout(row(self.views, None, (self.jobs, 3), self.preset, self._sources, self.options))

    def refresh(self) -> None:
        state = self._state
        self.views.select(state.view)
        self.listen.setText("Stop" if state.session.feed.source else "Listen")
        self.listen.setMinimumWidth(theme.pixels(76))
        self._meter.setFixedWidth(theme.pixels(80))
        self._sources.setVisible(state.view != "enrol")
        self.preset.setText(f"{state.preset_shown.title} preset")
        self.preset.setToolTip(tooltip(f"{state.preset_shown.summary} Change it under Options."))

    def _list_sounds(self) -> None:
        self.sounds.clear()
        for key, title in CLIPS.items():
            self.sounds.addAction(title, partial(self._state.play_sample, key))
        self.sounds.addSeparator()
        for run in self._state.saved_runs.present()[:_MOST_SAVED_RUNS]:
            title = menu_text(f"Saved run: {run.path.stem}")
            self.sounds.addAction(title, partial(self._state.play, run.path))
        self.sounds.addActions([self._commands["open_audio"], self._commands["mystery"]])

    def _list_microphones(self) -> None:
        devices = self._state.devices
        self.microphones.clear()
        for name in ["", *devices.names]:
            choose = partial(self._state.choose_microphone, name)
            action = self.microphones.addAction(menu_text(name or "The system's default"), choose)
            action.setCheckable(True)
            action.setChecked(name == devices.chosen)
        self.microphones.addSeparator()
        self.microphones.addAction(self._commands["rescan"])
