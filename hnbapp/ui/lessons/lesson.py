"""What a lesson is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from hnbapp.ui.lessons.stage import Stage


@dataclass(frozen=True)
class Step:
    """A step with ``choices`` asks for a prediction; the next step's ``answer`` says which was right."""

    set_up: Callable[[Stage], object]
    text: Callable[[Stage], str]
    """Called once the tabs have settled, so that it can quote them."""
    choices: tuple[str, ...] = ()
    answer: Callable[[Stage], int] | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    steps: tuple[Step, ...]
    needs_jobs: bool = True
    """If not, each step is quoted at once, before the user can change what it set up."""


def nearest(value: float, *candidates: float) -> int:
    return min(range(len(candidates)), key=lambda index: abs(candidates[index] - value))
