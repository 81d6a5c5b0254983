"""Where the sound comes from, and which preset hears it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hnbapp.audio.files import SUFFIXES
from hnbapp.speech.classes.sample_class import CLIPS
from hnbapp.speech.models.presets import PRESETS
from hnbapp.ui.speakers.level_meter import LevelMeter
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import Choice, button, row
from hnbapp.ui.widgets.files import ask_open
from hnbapp.ui.wording import tooltip

AUDIO_FILTER = f"Audio ({' '.join('*' + suffix for suffix in SUFFIXES)})"


class Toolbar(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.listen = button("Listen", state.toggle_listening, "primary", tip="Start or stop (Space)")
        self.listen.setMinimumWidth(76)
        self.sample = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.sample.setText("Play a sample")
        self.sample.setProperty("role", "split")
        self.sample.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sample.setToolTip(tooltip("Each click plays the next sample voice (P)"))
        self.sample.clicked.connect(lambda: state.play_sample())
        menu = QMenu(self.sample)
        for key, title in CLIPS.items():
            menu.addAction(title, partial(state.play_sample, key))
        self.sample.setMenu(menu)
        self.open_audio = button("Open audio…", self._ask_for_audio, tip="Identify the speaker of a file")
        self.reset = button("Reset", state.session.reset, tip="Drop the evidence so far (R)")
        self.microphone = Choice("Microphone", {}, state.choose_microphone)
        self.microphone.limit_width(11)
        self.rescan = button("Rescan", state.devices.scan, tip="Look for microphones again")
        self.meter = LevelMeter(state.session.feed, state.take.feed)
        titles = {key: preset.title for key, preset in PRESETS.items()}
        self.preset = Choice("Preset", titles, lambda key: state.set_preset(PRESETS[key]))
        self.preset.setToolTip(tooltip("Tuned: what measures best. Paper: exactly as published. (T)"))
        sources = (self.listen, self.sample, self.open_audio, self.reset)
        self.setLayout(row(*sources, None, self.microphone, self.rescan, self.meter, self.preset, gap=6))
        state.devices.changed.connect(self._list_microphones)
        for changed in (state.session.feed.changed, state.view_changed):
            changed.connect(self._refresh)
        self._list_microphones()

    def _refresh(self) -> None:
        self.listen.setText("Stop" if self._state.session.feed.source else "Listen")
        self.preset.select(self._state.trainer.preset.key)

    def _list_microphones(self) -> None:
        devices = self._state.devices
        names = {name: "Default input" if name == "default" else name for name in devices.names}
        self.microphone.set_options(names or {"": "No microphone" if devices.problem else "Looking…"})
        self.microphone.select(devices.chosen)
        self.microphone.setToolTip(tooltip(devices.problem or "Microphone"))
        self.microphone.view().setMinimumWidth(self.microphone.view().sizeHintForColumn(0) + 16)

    def _ask_for_audio(self) -> None:
        if path := ask_open(self, "Identify the speaker of", AUDIO_FILTER):
            self._state.play(path, path.name)
