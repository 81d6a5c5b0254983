"""Draws sound from a microphone or a playing file on a timer, and reports what goes wrong with it."""

from hnbapp.arrays import Floats
from hnbapp.audio.level import ALL_ZERO, SILENCE_DB
from hnbapp.audio.microphone import OVERFLOW, Microphone
from hnbapp.audio.playback import Playback
from hnbapp.errors import MachineError
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

TICK_SECONDS = 0.03


class Feed:
    def __init__(self, loop: Loop, messages: Messages) -> None:
        self.heard = Event[Floats]()
        """16 kHz samples; some ticks bring none."""
        self.changed = Event[()]()
        """It started or stopped."""
        self.opened = Event[Microphone]()
        """A microphone has sent its first samples."""
        self.failed = Event[str]()
        self.source: Microphone | Playback | None = None
        self._messages, self._said = messages, set[str]()
        self._awaits_samples = False
        self._timer = loop.timer(TICK_SECONDS, self._tick)

    @property
    def listening(self) -> bool:
        return isinstance(self.source, Microphone)

    @property
    def decibels(self) -> float:
        return self.source.level.decibels if self.source else SILENCE_DB

    @property
    def level_warning(self) -> str:
        return self.source.level.warning if isinstance(self.source, Microphone) else ""

    def start(self, source: Microphone | Playback) -> None:
        if self.source:
            self.source.close()
        self.source, self._said = source, {""}
        self._awaits_samples = True
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        if self.source:
            self._timer.stop()
            self.source.close()
            self.source = None
            self.changed.emit()

    def _tick(self) -> None:
        if (source := self.source) is None:
            return
        try:
            samples = source.read()
        except MachineError as error:
            self.stop()
            self.failed.emit(str(error))
            return
        if isinstance(source, Microphone):
            if self._awaits_samples and len(samples):
                self._awaits_samples = False
                self.opened.emit(source)
            self._warn(source)
        self.heard.emit(samples)
        if source.finished:
            self.stop()

    def _warn(self, microphone: Microphone) -> None:
        silence = ALL_ZERO if microphone.level.warning == ALL_ZERO else ""
        for message in {microphone.fallback, silence, OVERFLOW if microphone.overflows else ""} - self._said:
            self._said.add(message)
            self._messages.say(message, "warning", cause=message)
        if not silence:
            self._messages.resolve(ALL_ZERO)
