"""What state needs of an event loop. The window supplies Qt's, and tests one that they turn by hand."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from hnbapp.ui.state.events import Event


class Timer(Protocol):
    @property
    def running(self) -> bool: ...

    def start(self) -> None:
        """Begin the wait afresh."""

    def stop(self) -> None: ...


class Runner(Protocol):
    @property
    def busy(self) -> bool: ...

    def shut_down(self) -> None: ...


class Loop(ABC):
    def __init__(self) -> None:
        self.runners: list[Runner] = []
        """Every ``Jobs`` that uses this loop."""
        self.jobs_changed = Event[()]()
        """A job has started or ended."""

    @abstractmethod
    def post(self, call: Callable[[], object]) -> None:
        """Have the main thread make this call soon. Any thread may ask."""

    @abstractmethod
    def timer(self, seconds: float, call: Callable[[], object], *, repeats: bool = True) -> Timer:
        """A timer that has not been started."""

    @abstractmethod
    def now(self) -> float:
        """Seconds on a clock that never goes back."""

    @property
    def busy(self) -> bool:
        return any(runner.busy for runner in self.runners)

    def shut_down(self) -> None:
        for runner in self.runners:
            runner.shut_down()
