"""Puts the models' problems into the tab's notice, each with its remedy."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.notice import Kind, Notice


class Messages(QObject):
    def __init__(self, state: SpeakersState, notice: Notice, ask_to_save: Callable[[], bool]) -> None:
        super().__init__(notice)
        self._state, self._notice, self._ask_to_save = state, notice, ask_to_save
        self._device_message = ""
        state.told.connect(self._tell)
        state.devices.changed.connect(self._scanned)
        state.take.refused.connect(self._add)
        state.take.not_saved.connect(self._not_saved)
        for feed in (state.session.feed, state.take.feed):
            feed.failed.connect(self._device_failed)
            feed.warned.connect(lambda message: notice.say(message, "warning"))
        for worker in (state.trainer.worker, state.session.loader, state.session.worker):
            worker.failed.connect(notice.error)

    def _tell(self, message: str, kind: Kind) -> None:
        if message:
            self._notice.say(message, kind)
        else:
            self._notice.clear()

    def _add(self, message: str) -> None:
        """Keep what a failed device said, which is the cause."""
        if not self._notice.text or self._notice.text != self._device_message:
            self._notice.say(message, "warning")

    def _device_failed(self, message: str, kind: Kind = "warning") -> None:
        state = self._state
        kept = (
            state.take.has_sound if state.view == "enrol" else state.session.run and state.session.run.count
        )
        self._device_message = message + (
            " What was heard is kept." if kept and not state.devices.problem else ""
        )
        self._notice.say(self._device_message, kind, ("Rescan", state.devices.scan))

    def _scanned(self) -> None:
        showing = self._notice.text
        if showing and showing != self._device_message:
            return
        if problem := self._state.devices.problem:
            if not self._state.session.feed.source:
                self._device_failed(problem, "info")
        else:
            self._notice.clear()

    def _not_saved(self) -> None:
        def save_elsewhere() -> None:
            if self._ask_to_save():
                self._state.take.save()

        message = f"{self._notice.text} The new recording is not saved yet.".strip()
        self._notice.say(message, "error", ("Try again", self._state.take.save), ("Save as…", save_elsewhere))
