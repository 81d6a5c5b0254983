"""How state tells its views that something happened."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Values = TypeVarTuple("Values")


class Event(Generic[*Values]):
    """Calls its listeners at once, in the order of their connecting. ``Event[()]`` carries nothing."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Values], object]] = []

    def connect(self, listener: Callable[[*Values], object]) -> None:
        self._listeners.append(listener)

    def emit(self, *values: *Values) -> None:
        for listener in tuple(self._listeners):
            listener(*values)


def on_any(listener: Callable[[], object], *events: Event[()]) -> None:
    for event in events:
        event.connect(listener)
