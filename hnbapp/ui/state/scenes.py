"""What the three tabs share in giving and taking scenes.

A scene is everything that decides what a tab shows, as a frozen dataclass of plain values. Its fields are the
keys of a lecture file, and anything that the file leaves out takes its default.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from hnbapp.arrays import Floats

State = TypeVar("State")
Scene = TypeVar("Scene")
Waits = Iterator[None]
"""Work that is written from top to bottom. Each ``yield`` waits until every job has ended."""
SAMPLE = "sample:"


class OneOf:
    """Marks a field that takes one of a few values, as in ``Annotated[str, OneOf("light", "dark")]``."""

    def __init__(self, *values: object) -> None:
        self.values = values


@dataclass(frozen=True)
class Between:
    """Marks a field whose numbers lie in a range, ends included."""

    least: float
    most: float


@dataclass(frozen=True)
class NamesFile:
    """Marks a field that holds a sample's name or a path. In a lecture file, a path starts at its folder."""


@dataclass
class Volunteers:
    """The user's own class, as far as a lecture knows of one."""

    path: Path | None = None
    count: int = 0


@dataclass(frozen=True)
class Occasion:
    """What a scene is shown for."""

    volunteers: Volunteers = field(default_factory=Volunteers)
    is_still: bool = False
    """For a handout: nothing is played, and the microphone stays closed."""
    heard: Floats | None = None
    """What the microphone heard when this scene was given."""


@dataclass(frozen=True)
class Measure(Generic[State]):
    """A figure or a name that a caption can quote."""

    description: str
    read: Callable[[State], str | None]
    """None while the tab does not show it."""


@dataclass(frozen=True)
class Scenes(Generic[State, Scene]):
    """How one tab gives and takes scenes."""

    kind: type[Scene]
    give: Callable[[State], Scene]
    take: Callable[[State, Scene, Occasion], Waits]
    measures: Mapping[str, Measure[State]]
    beyond_capture: tuple[str, ...] = ()
    """Keys that the window cannot show, so that capturing a scene again leaves them as they are."""
    step_on: Callable[[State], bool] = lambda _: False
    """Makes the next move inside a scene, if it has one left, and says whether it did."""
    speakers_needed: Callable[[Scene], Any] = lambda _: None
    """The Speakers tab's scene that must be taken first, for a scene that is made from voices."""


def yes_or_no(answer: object) -> str:
    return "Yes" if answer else "No"


def short_number(value: float) -> float:
    """Few enough digits to read in a file, and more than any screen shows."""
    return float(f"{value:.7g}")
