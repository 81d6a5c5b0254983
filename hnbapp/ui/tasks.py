"""Work that leaves the GUI thread, with progress and cancel."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from hnbapp.errors import Cancelled, HnbError
from hnbapp.progress import Progress

T = TypeVar("T")


@dataclass
class _Task:
    label: str
    on_done: Callable[[Any], object]
    share: float = 0.0
    stop: threading.Event = field(default_factory=threading.Event)

    def progress(self, share: float) -> None:
        if self.stop.is_set():
            raise Cancelled("Cancelled.")
        self.share = share


class Worker(QObject):
    """Runs one task at a time: starting another cancels the one in hand, whose result is dropped."""

    busy_changed = Signal(bool)
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()
    """After a task was done, failed or cancelled, and that has been handled."""
    _returned = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._task: _Task | None = None
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._task is not None

    @property
    def status(self) -> tuple[str, float]:
        """The label of the task in hand and its share done."""
        return (self._task.label, self._task.share) if self._task else ("", 0.0)

    def start(self, label: str, work: Callable[[Progress], T], on_done: Callable[[T], object]) -> None:
        """Call ``work`` on a thread, then ``on_done`` with its result on the GUI thread."""
        if self._closed:
            return
        if self._task:
            self._task.stop.set()
        self._task = _Task(label, on_done)
        thread = threading.Thread(target=self._run, args=(self._task, work), name=label, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._task:
            self.drop()
            self.cancelled.emit()
            self.ended.emit()

    def drop(self) -> None:
        """Quietly give up a task whose result is no longer wanted."""
        if self._task:
            self._task.stop.set()
            self._task = None
            self.busy_changed.emit(False)

    def shut_down(self) -> None:
        """Cancel, wait for the threads, and take no more work."""
        self._closed = True
        self.cancel()
        for thread in self._threads:
            thread.join()

    def _run(self, task: _Task, work: Callable[[Progress], object]) -> None:
        try:
            self._returned.emit(task, [work(task.progress)], None)
        except Exception as error:
            self._returned.emit(task, [None], error)

    def _deliver(self, task: _Task, boxed: list[object], error: Exception | None) -> None:
        if task is self._task:
            self._task = None
            self.busy_changed.emit(False)
            if error is None:
                task.on_done(boxed[0])
            elif isinstance(error, HnbError):
                self.failed.emit(str(error))
            self.ended.emit()
        if error is not None and not isinstance(error, HnbError):
            raise error
