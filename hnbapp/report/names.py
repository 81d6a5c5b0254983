"""How wide text is, and how names and an axis's numbers are fitted into the room that they have."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap, takewhile
from unicodedata import east_asian_width

from hnbapp.report.marks import LINE_PIXELS, TEXT_PIXELS, Axis
from hnbapp.report.rounding import Ticks

BOLD = 1.13
"""How much wider bold text is."""
# As shares of the text's size in DejaVu Sans, which is the widest of the usual fonts.
_LETTER_WIDTHS = {
    **dict.fromkeys("iljIJ.,:;'| ", 0.31),
    **dict.fromkeys("ftr()-/!", 0.39),
    **dict.fromkeys("w<>=+−≈", 0.84),
    **dict.fromkeys("mMW%@…—", 1.0),
}
_MOST_LETTERS = 24


def text_width(text: str, size: float = 1.0) -> float:
    """A guess that is good enough to lay a picture out. Only a renderer knows the font."""
    return _usual_width(text) * size


@lru_cache(maxsize=4096)
def _usual_width(text: str) -> float:
    return TEXT_PIXELS * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in _LETTER_WIDTHS:
        return _LETTER_WIDTHS[letter]
    if east_asian_width(letter) in ("W", "F"):
        return 1.0
    return 0.72 if letter.isupper() else 0.63


def cut_to(text: str, room: float, size: float = 1.0) -> str:
    """The text, or as much of its start as fits before an ellipsis. At least one letter stays."""
    if len(text) < 2 or text_width(text, size) <= room:
        return text
    kept = 1
    while text_width(text[: kept + 1] + "…", size) <= room:
        kept += 1
    return text[:kept] + "…"


def fitted_names(names: Sequence[str], room: float, size: float = 1.0) -> list[str]:
    """Names that would be cut to the same letters lose their shared start: "b…float" and "b…non float"."""
    plain = [cut_to(name, room, size) for name in names]
    if len(set(plain)) == len(plain):
        return plain
    fitted = []
    for place, name in enumerate(names):
        shown = plain[place]
        alike = [other for other, its in zip(names, plain, strict=True) if its == shown and other != name]
        shared = max((_shared_start(name, other) for other in alike), key=len, default="")
        # Start at the word in which they differ, if that word is not itself mostly shared.
        start = len(re.sub(r"(?<=[\W_])[^\W_]{1,2}$", "", shared))
        if 2 < start < len(name):
            shown = f"{name[0]}…{name[start:]}"
            while len(shown) > 3 and text_width(shown, size) > room:
                shown = shown[:-1]
        fitted.append(shown)
    return fitted


def spaced_ticks(axis: Axis, length: float, *, upright: bool = False) -> Ticks:
    """The ticks of an axis of so many pixels. Where they would touch, only every second or third stays."""
    ticks = axis.ticks or []
    pixels_per_unit = length / abs(axis.end - axis.start)

    def are_apart(first: tuple[float, str], second: tuple[float, str]) -> bool:
        needed = LINE_PIXELS if upright else text_width(first[1] + second[1]) / 2 + 2
        return abs(second[0] - first[0]) * pixels_per_unit >= needed

    stride = 1
    while not all(starmap(are_apart, pairwise(ticks[::stride]))):
        stride += 1
    return ticks[::stride]


def _shared_start(name: str, other: str) -> str:
    return "".join(
        ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], zip(name, other, strict=False))
    )


def short(name: str, most: int = _MOST_LETTERS) -> str:
    """A name cut to fit inside a sentence. Long names often differ only at the end, so that stays."""
    start = most // 3
    return name if len(name) <= most else f"{name[:start]}…{name[start + 1 - most :]}"
