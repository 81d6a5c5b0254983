"""Keeping results up to date with their inputs, one background job at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal

from hnbapp.progress import Progress
from hnbapp.ui.tasks import Worker


@dataclass(frozen=True)
class Job:
    name: str
    inputs: tuple[object, ...]
    """The job must be done again if any of these objects is replaced."""
    label: str
    work: Callable[[Progress], Any]
    keep: Callable[[Any], None]


class Jobs(QObject):
    finished = Signal()
    stopped = Signal(str, str)
    """A job's name and its error, which is "" if the user cancelled it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.failed.connect(self._stop)
        self.worker.cancelled.connect(self._stop)
        self.done: dict[str, tuple[object, ...]] = {}
        """The inputs with which each job was last done."""
        self._running: Job | None = None

    def pursue(self, wanted: Iterable[Job]) -> None:
        """Work on the first job that is out of date, and drop any other that is running."""
        job = next((job for job in wanted if not _same(self.done.get(job.name), job.inputs)), None)
        running = self._running if self.worker.busy else None
        if job is None:
            self._running = None
            self.worker.cancel()
        elif running is None or not _same(running.inputs, job.inputs):
            self._running = job
            self.worker.start(job.label, job.work, lambda outcome: self._finish(job, outcome))

    def _finish(self, job: Job, outcome: object) -> None:
        self._running = None
        job.keep(outcome)
        self.done[job.name] = job.inputs
        self.finished.emit()

    def _stop(self, error: str = "") -> None:
        job, self._running = self._running, None
        if job:
            self.stopped.emit(job.name, error)


def _same(old: tuple[object, ...] | None, new: tuple[object, ...]) -> bool:
    return old is not None and list(map(id, old)) == list(map(id, new))
