"""The measures in a caption, and which choice of a question is right."""

import math
import re
from collections.abc import Callable, Sequence

_MEASURE = re.compile(r"\{\{(\w+)\}\}|\{(\w+)\}")
"""Double braces keep a word in braces as it is."""
_NUMBER = re.compile(r"[−-]?\d[\d,]*(?:\.\d+)?")
NOT_SHOWN = "…"


def measures_in(text: str) -> list[str]:
    return [match[2].casefold() for match in _MEASURE.finditer(text) if match[2]]


def filled(text: str, measure: Callable[[str], str | None]) -> str:
    """The text with each measure's value in place of its name."""

    def value(match: re.Match[str]) -> str:
        if match[1]:
            return f"{{{match[1]}}}"
        return measure(match[2].casefold()) or NOT_SHOWN

    return _MEASURE.sub(value, text)


def right_choice(choices: Sequence[str], answer: str) -> int | None:
    """The choice that is the answer, or that starts with it, or else the one whose number is nearest."""
    wanted = answer.casefold()
    spellings = [choice.casefold() for choice in choices]
    if wanted in spellings:
        return spellings.index(wanted)
    numbers = [_first_number(choice) for choice in choices]
    if (target := _first_number(answer)) is not None and None not in numbers:
        return _nearest([number for number in numbers if number is not None], target)
    return next(
        (place for place, each in enumerate(spellings) if re.match(rf"{re.escape(wanted)}\b", each)), None
    )


def _first_number(text: str) -> float | None:
    match = _NUMBER.search(text)
    return float(match[0].replace("−", "-").replace(",", "")) if match else None


def _nearest(numbers: Sequence[float], target: float) -> int:
    """By their ratio if all are positive, so that 20 is nearer to 50 than to 3."""
    if min(*numbers, target) > 0:
        distances = [abs(math.log(number / target)) for number in numbers]
    else:
        distances = [abs(number - target) for number in numbers]
    return distances.index(min(distances))
