"""Work that leaves the main thread: how it is declared, what makes it stale, and how it is cancelled."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from hnbapp.errors import Cancelled, HnbError
from hnbapp.progress import Progress
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop

T = TypeVar("T")
_HEAD_START_SECONDS = 0.2
_TURN_SECONDS, _REST_SECONDS = 0.03, 0.0005


@dataclass(frozen=True)
class Job(Generic[T]):
    label: str
    """Shown beside the progress bar."""
    work: Callable[[Progress], T]
    """Runs on another thread, so it must not touch state."""
    keep: Callable[[T], object]
    """Takes the result, on the main thread."""
    inputs: tuple[object, ...] = ()
    """The result is stale once any of these differs: by value if it is hashable, otherwise by identity."""
    writes: bool = False
    """It changes stored data, so even after Cancel it is awaited, and whatever it returns is kept."""
    key: str = ""
    """Tells one wanted job from another, so each needs its own. A submitted job needs none."""


@dataclass
class _Running:
    job: Job[Any]
    submitted: bool
    share: float = 0.0
    rested_at: float = 0.0
    stop: threading.Event = field(default_factory=threading.Event)
    views_drawn: threading.Event = field(default_factory=threading.Event)

    def progress(self, share: float) -> None:
        if self.stop.is_set():
            raise Cancelled("Cancelled.")
        self.share = share
        # A stream of short numpy calls keeps Python from handing the interpreter to the window.
        if time.monotonic() - self.rested_at > _TURN_SECONDS:
            time.sleep(_REST_SECONDS)
            self.rested_at = time.monotonic()


class Jobs:
    """Runs one job at a time: first those submitted, in order, then each wanted one that is stale."""

    def __init__(self, loop: Loop, wanted: Callable[[], Iterable[Job[Any]]] = tuple) -> None:
        """``wanted`` lists what the state should hold now. Call ``update`` whenever that may have changed."""
        self.changed = Event[()]()
        """A job has started or ended."""
        self.failed = Event[str]()
        self.cancelled = Event[()]()
        self.halted: dict[str, str] = {}
        """By key, the wanted jobs that stopped at their present inputs: the error, or "" after Cancel."""
        self._loop, self._wanted = loop, wanted
        self._submitted: deque[Job[Any]] = deque()
        self._settled: dict[str, tuple[object, ...]] = {}
        self._running: _Running | None = None
        self._threads: list[threading.Thread] = []
        self._closed = False
        loop.runners.append(self)
        self.changed.connect(loop.jobs_changed.emit)

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def status(self) -> tuple[str, float]:
        """The label of the job in hand, and its share done."""
        return (self._running.job.label, self._running.share) if self._running else ("", 0.0)

    def submit(self, job: Job[Any]) -> None:
        """Do a job once, such as saving a file."""
        self._submitted.append(job)
        self.update()

    def update(self) -> None:
        """Start what is due. A job that is no longer wanted is given up, and its result is dropped."""
        if self._start_due():
            self.changed.emit()

    def forget(self, *keys: str) -> None:
        """Count these jobs' results as gone, so that the next ``update`` makes them again."""
        for key in keys:
            self._settled.pop(key, None)
            self.halted.pop(key, None)

    def retry(self) -> None:
        """Take up the jobs that failed or were cancelled."""
        self.forget(*self.halted)
        self.update()

    def cancel(self) -> None:
        """Stop the job in hand. No wanted job starts until its inputs change, or until ``retry``."""
        if (running := self._running) is None:
            return
        running.stop.set()
        if running.job.writes:
            return
        self._running = None
        for job in self._stale():
            self._settled[job.key] = job.inputs
            self.halted[job.key] = ""
        self.cancelled.emit()
        self._start_due()
        self.changed.emit()

    def shut_down(self) -> None:
        """Stop as Cancel does, but see the short writes through, such as saving the last recording."""
        self._closed = True
        if self._running:
            self._running.stop.set()
        self._running = None
        for thread in self._threads:
            thread.join()
        while self._submitted:
            if (last := _Running(self._submitted.popleft(), True)).job.writes:
                last.stop.set()
                with suppress(HnbError):
                    last.job.work(last.progress)

    def _stale(self) -> list[Job[Any]]:
        wanted = list(self._wanted())
        assert all(job.key for job in wanted), "A wanted job needs a key."
        stale = [job for job in wanted if not _same(self._settled.get(job.key), job.inputs)]
        self.forget(*self.halted.keys() - ({job.key for job in wanted} - {job.key for job in stale}))
        return stale

    def _start_due(self) -> bool:
        """Returns whether anything started or stopped."""
        running = self._running
        if self._closed or (running and running.submitted):
            return False
        submitted = bool(self._submitted)
        job = self._submitted.popleft() if submitted else next(iter(self._stale()), None)
        in_hand = running and job and _same((running.job.key, *running.job.inputs), (job.key, *job.inputs))
        if in_hand and not submitted:
            return False
        if running:
            running.stop.set()
        self._running = _Running(job, submitted) if job else None
        if self._running:
            thread = threading.Thread(target=self._work, args=(self._running,), daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            # The loop fills the views in this turn, and paints them in the next.
            self._loop.post(partial(self._loop.post, self._running.views_drawn.set))
            thread.start()
        return bool(running or job)

    def _work(self, running: _Running) -> None:
        # A view fills several times more slowly while it shares the interpreter with a job.
        running.views_drawn.wait(_HEAD_START_SECONDS)
        result, error = None, None
        try:
            result = running.job.work(running.progress)
        except Exception as caught:
            error = caught
        self._loop.post(lambda: self._deliver(running, result, error))

    def _deliver(self, running: _Running, result: object, error: Exception | None) -> None:
        if running is self._running:
            job, self._running = running.job, None
            if not running.submitted:
                self._settled[job.key] = job.inputs
                if error:
                    self.halted[job.key] = str(error)
            try:
                if error is None:
                    job.keep(result)
                elif isinstance(error, Cancelled):
                    self.cancelled.emit()
                elif isinstance(error, HnbError):
                    self.failed.emit(str(error))
            finally:
                self._start_due()
                self.changed.emit()
        if error and not isinstance(error, HnbError):
            raise error


def _same(old: tuple[object, ...] | None, new: tuple[object, ...]) -> bool:
    return old is not None and len(old) == len(new) and all(map(_same_input, old, new))


def _same_input(old: object, new: object) -> bool:
    try:
        return old is new or (hash(old) == hash(new) and old == new)
    except TypeError:
        return False
