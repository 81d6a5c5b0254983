"""Undo and redo. The history lives in memory only."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from hnbapp.ui.state.events import Event

T = TypeVar("T")
_MOST_STEPS = 500


@dataclass(frozen=True)
class Change:
    text: str
    """What follows "Undo" in the menu."""
    undo: Callable[[], object]
    redo: Callable[[], object]
    gesture: object = None
    """Changes in a row that have the same gesture, such as one drag, are undone as one."""


class UndoStack:
    def __init__(self) -> None:
        self.changed = Event[()]()
        self._done: deque[Change] = deque(maxlen=_MOST_STEPS)
        self._undone: list[Change] = []

    def __len__(self) -> int:
        return len(self._done)

    @property
    def undo_text(self) -> str:
        """Empty when there is nothing to undo."""
        return self._done[-1].text if self._done else ""

    @property
    def redo_text(self) -> str:
        return self._undone[-1].text if self._undone else ""

    def push(self, change: Change) -> None:
        """Record a change that has been made."""
        if change.gesture is not None and self._done and self._done[-1].gesture == change.gesture:
            change = replace(change, undo=self._done.pop().undo)
        self._done.append(change)
        self._undone.clear()
        self.changed.emit()

    def swap(self, text: str, show: Callable[[T], object], old: T, new: T, gesture: object = None) -> None:
        """Replace one immutable value by another, undoably. ``show`` puts a value in place."""
        self.push(Change(text, partial(show, old), partial(show, new), gesture))
        show(new)

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            self._undone[-1].undo()
            self.changed.emit()

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self._done[-1].redo()
            self.changed.emit()

    def clear(self) -> None:
        self._done.clear()
        self._undone.clear()
        self.changed.emit()
