"""What a tab's state may know of the rest of the window."""

from dataclasses import dataclass
from typing import Any, Protocol

from hnbapp.arrays import Floats


class Store(Protocol):
    """What is remembered between starts."""

    def get(self, key: str, default: Any) -> Any: ...

    def put(self, key: str, value: object) -> None: ...


@dataclass(frozen=True)
class Heard:
    """The enrolled speakers' frames and the speech just heard, each ``[frame, feature]``."""

    names: list[str]
    enrolment: list[Floats]
    frames: Floats
    colours: tuple[int, ...] = ()
    """The speakers' places in the palette."""
