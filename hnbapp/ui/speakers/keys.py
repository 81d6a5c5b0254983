"""The tab's keys. In presenter mode they are its only controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QSlider, QTabBar, QWidget

from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.ui.speakers.state import SpeakersState

SHORTCUTS = (
    ("Space", "Start or stop listening or recording"),
    ("R", "Reset the evidence"),
    ("P", "Play the next sample"),
    ("K", "Pause, go on or replay"),
    ("Left, Right", "One frame back or on; with Shift, ten"),
    ("Home, End", "The first or the last frame"),
    ("W", "Why? Explain the frame"),
    ("T", "Tuned or paper preset"),
    ("X", "Raw product or calibrated"),
    ("F", "Follow changing speakers"),
    ("O", "Curves as log-odds"),
    ("H", "Hide or show HNB+"),
    ("N, S, B", "Add noise, shuffle the frames, go back"),
    ("E", "Enrol a speaker"),
    ("F2, Delete", "Rename or remove the chosen speaker"),
)
HINT = (
    "Space listen     P sample     R reset     K replay     ← → step     T preset     X raw     F follow     "
    "Esc leave"
)
_NOISE_DB = 10.0


class Keys(QObject):
    def __init__(
        self, page: QWidget, state: SpeakersState, space: Callable[[], None], enrol: Callable[[], None]
    ) -> None:
        super().__init__(page)
        self._state, session, replay = state, state.session, state.replay

        def bind(actions: dict[str, Callable[[], object]]) -> list[QShortcut]:
            return [QShortcut(QKeySequence(key), page, action) for key, action in actions.items()]

        self._space = bind({"Space": space})
        steps = {"Left": -1, "Right": 1, "Shift+Left": -10, "Shift+Right": 10}
        self._arrows = bind(
            {key: partial(replay.step, frames) for key, frames in steps.items()}
            | {"Home": partial(replay.go_to, 0), "End": replay.release}
        )
        self._letters = bind(
            {
                "R": session.reset,
                "P": lambda: state.play_sample(),
                "K": replay.toggle,
                "W": lambda: state.show("evidence" if state.view == "why" else "why"),
                "T": lambda: state.set_preset(PAPER if state.trainer.preset is TUNED else TUNED),
                "X": lambda: session.set_raw(not session.raw),
                "F": lambda: session.set_options(follow=not session.options.follow),
                "O": lambda: state.set_display(log_odds=not state.log_odds),
                "H": lambda: state.set_display(plus_shown=not state.plus_shown),
                "N": lambda: session.suppose(
                    noise_db=_NOISE_DB if session.what_if.noise_db is None else None
                ),
                "S": lambda: session.suppose(shuffle=not session.what_if.shuffle),
                "B": session.restore_assumptions,
                "E": enrol,
            }
        )
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._refresh)
        state.view_changed.connect(self._refresh)

    def _refresh(self) -> None:
        """A control that was reached with Tab keeps the keys that work it."""
        focus, watching = QApplication.focusWidget(), self._state.view in ("evidence", "why")
        for shortcuts, wanted in (
            (self._space, not isinstance(focus, QAbstractButton)),
            (self._arrows, watching and not isinstance(focus, QSlider | QTabBar | QComboBox)),
            (self._letters, self._state.view != "enrol"),
        ):
            for shortcut in shortcuts:
                shortcut.setEnabled(wanted)
