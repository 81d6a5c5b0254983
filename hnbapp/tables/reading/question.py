"""A refusal that knows its ways out, for a file that can be read in more than one way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hnbapp.errors import InputError


@dataclass(frozen=True)
class Answer:
    title: str
    """For a button."""
    flags: str
    """For the command line."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the user's choices that it sets."""


class Question(InputError):
    """The window shows ``text`` with a button for each answer. A command prints the answers' flags."""

    def __init__(self, text: str, answers: Sequence[Answer]) -> None:
        super().__init__(" ".join([text, *(f"{each.title} ({each.flags})." for each in answers)]))
        self.text = text
        self.answers = list(answers)


def flag(name: str, value: str) -> str:
    """An option as one would type it. Double quotes work in the shells of Windows, macOS and Linux."""
    plain = value.replace("_", "").replace("-", "").replace(".", "").replace(",", "").isalnum()
    return f"--{name} {value}" if plain else f'--{name} "{value}"'
