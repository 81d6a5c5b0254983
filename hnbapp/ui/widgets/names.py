"""Cutting names to a width without making two of them alike."""

import re
from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics


def fitted_names(names: Sequence[str], metrics: QFontMetrics, width: float) -> list[str]:
    """Names that would be cut to the same letters lose their shared start: "b…float" and "b…non float"."""

    def cut(name: str) -> str:
        return metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(width))

    plain = [cut(name) for name in names]
    fitted = []
    for name, shown in zip(names, plain, strict=True):
        alike = [other for other, its in zip(names, plain, strict=True) if its == shown and other != name]
        shared = max((_shared_start(name, other) for other in alike), key=len, default="")
        # Start at the word in which they differ, if that word is not itself mostly shared.
        start = len(re.sub(r"(?<=[\W_])[^\W_]{1,2}$", "", shared))
        fitted.append(cut(f"{name[0]}…{name[start:]}") if 2 < start < len(name) else shown)
    return fitted


def _shared_start(name: str, other: str) -> str:
    return "".join(
        ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], zip(name, other, strict=False))
    )
