"""What a tab's state may know of the rest of the window."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from hnbapp.arrays import Floats


class Store(Protocol):
    """What is remembered between starts."""

    def get(self, key: str, default: Any) -> Any: ...

    def put(self, key: str, value: object) -> None: ...


class Dialogs(Protocol):
    """Asking the user for files. ``name_filter`` is as ``"Tables (*.csv *.tsv)"``."""

    def open_files(self, caption: str, name_filter: str) -> list[Path]: ...

    def folder(self, caption: str) -> Path | None: ...

    def save_file(self, caption: str, stem: str, suffix: str) -> Path | None: ...


@dataclass(frozen=True)
class Heard:
    """The enrolled speakers' frames and the speech just heard, each ``[frame, feature]``."""

    names: list[str]
    enrolment: list[Floats]
    frames: Floats
    colours: tuple[int, ...] = ()
    """The speakers' places in the palette."""
