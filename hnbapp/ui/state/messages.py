"""The one message that a tab shows in place, with its remedies. It goes away when its cause does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from hnbapp.errors import HnbError
from hnbapp.ui.state.events import Event

Kind = Literal["info", "warning", "error"]
Remedy = tuple[str, Callable[[], object]]
"""A button's title, and what it does."""


@dataclass(frozen=True)
class Message:
    text: str = ""
    kind: Kind = "info"
    remedies: tuple[Remedy, ...] = ()
    cause: str = ""


class Messages:
    def __init__(self) -> None:
        self.changed = Event[()]()
        self.current = Message()

    def say(self, text: str, kind: Kind = "info", *remedies: Remedy, cause: str = "") -> None:
        """``cause`` is any word by which ``resolve`` can take the message back."""
        self.current = Message(text, kind, remedies, cause)
        self.changed.emit()

    def error(self, text: str) -> None:
        self.say(text, "error")

    def clear(self) -> None:
        if self.current.text:
            self.say("")

    def resolve(self, *causes: str) -> None:
        if self.current.cause in causes:
            self.clear()

    def accept(self) -> None:
        """Take the first remedy."""
        _, remedy = self.current.remedies[0]
        self.clear()
        remedy()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Say here any of the app's errors that the block raises."""
        try:
            yield
        except HnbError as error:
            self.error(str(error))
