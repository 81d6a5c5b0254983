"""Small pieces of text that the tabs share."""

from collections.abc import Sequence
from html import escape
from string import ascii_uppercase

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.names import short

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_PRIORS = 6


def letter(index: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    rounds, last = divmod(index, len(ascii_uppercase))
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[last]


def signed(value: float, decimals: int) -> str:
    """With a plus or a true minus sign."""
    return f"{value:+z.{decimals}f}".replace("-", "−")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows ``text`` as it is."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>"


def menu_text(text: str) -> str:
    """Keep an ampersand in a menu or button from becoming a shortcut."""
    return text.replace("&", "&&")


def in_words(count: int) -> str:
    return _NUMBER_WORDS[count] if count < len(_NUMBER_WORDS) else str(count)


def priors_sentence(names: Sequence[str], priors: Floats) -> str:
    """Of many classes, it lists those whose priors are furthest from the usual one."""
    if len(names) > _MOST_PRIORS and np.allclose(priors, priors[0]):
        return "The priors are equal."
    furthest_first = np.argsort(-np.abs(priors - np.median(priors)), kind="stable")
    listed = [f"{short(names[place])} {priors[place]:.3g}" for place in sorted(furthest_first[:_MOST_PRIORS])]
    if len(names) > _MOST_PRIORS:
        listed.append(f"and {len(names) - _MOST_PRIORS} more")
    return f"Priors: {', '.join(listed)}."
