"""Qt's event loop, as the tabs' state sees it."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from hnbapp.ui.state.loop import Loop, Timer


class _Mailbox(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], object]) -> None:
        call()


class _Timer(QTimer):
    @property
    def running(self) -> bool:
        return self.isActive()


class QtLoop(Loop):
    def __init__(self) -> None:
        super().__init__()
        self._mailbox = _Mailbox()
        self._timers: list[QTimer] = []

    def post(self, call: Callable[[], object]) -> None:
        self._mailbox.posted.emit(call)

    def timer(self, seconds: float, call: Callable[[], object], *, repeats: bool = True) -> Timer:
        timer = _Timer(self._mailbox, singleShot=not repeats, interval=round(1000 * seconds))
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: call())
        self._timers.append(timer)
        return timer

    def now(self) -> float:
        return time.monotonic()

    def shut_down(self) -> None:
        super().shut_down()
        for timer in self._timers:
            timer.stop()
            # Qt holds each callback, and through it the tab's state, where Python cannot collect them.
            timer.timeout.disconnect()
        self._timers.clear()
