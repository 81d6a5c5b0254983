"""Draws sound from a microphone or a playing file on a timer, and reports what goes wrong with it."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from hnbapp.audio.level import ALL_ZERO, SILENCE_DB
from hnbapp.audio.microphone import OVERFLOW, Microphone
from hnbapp.audio.playback import Playback
from hnbapp.errors import MachineError

TICK_MS = 28


class Feed(QObject):
    heard = Signal(object)
    """16 kHz samples; some ticks bring none."""
    changed = Signal()
    """It started or stopped."""
    failed = Signal(str)
    warned = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Microphone | Playback | None = None
        self._said: set[str] = set()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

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
            silence = ALL_ZERO if source.level.warning == ALL_ZERO else ""
            for message in {source.fallback, silence, OVERFLOW if source.overflows else ""} - self._said:
                self._said.add(message)
                self.warned.emit(message)
        self.heard.emit(samples)
        if source.finished:
            self.stop()
