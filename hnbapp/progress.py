"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[float], None]
"""Called with the share done, 0 to 1. It raises ``Cancelled`` to stop the work."""


def silent(share: float) -> None:
    """The progress of work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that fills ``start`` to ``end`` of the whole."""
    return lambda share: progress(start + share * (end - start))


def steps(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with its own equal part of the progress."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item, part(progress, index / len(items), (index + 1) / len(items))
    progress(1.0)
