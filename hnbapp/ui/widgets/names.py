"""Cutting names to a width without making two of them alike."""

import re
from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics


def fitted_names(names: Sequence[str], metrics: QFontMetrics, width: float) -> list[str]:
    """Names that would be cut to the same letters lose their shared start: "b…float" and "b…non float"."""
    plain = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(width)) for name in names]
    fitted = []
    for place, name in enumerate(names):
        shown = plain[place]
        alike = [other for other, its in zip(names, plain, strict=True) if its == shown and other != name]
        shared = max((_shared_start(name, other) for other in alike), key=len, default="")
        # Start at the word in which they differ, if that word is not itself mostly shared.
        start = len(re.sub(r"(?<=[\W_])[^\W_]{1,2}$", "", shared))
        if 2 < start < len(name):
            shown = f"{name[0]}…{name[start:]}"
            while len(shown) > 3 and metrics.horizontalAdvance(shown) > width:
                shown = shown[:-1]
        fitted.append(shown)
    return fitted


def _shared_start(name: str, other: str) -> str:
    return "".join(
        ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], zip(name, other, strict=False))
    )
