"""A wrapping line of markers and names."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from hnbapp.ui import glossary, theme

_LONGEST_NAME = 34


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._entries: list[tuple[str, int, bool]] = []
        theme.changed.connect(self._refresh)

    def set_entries(self, entries: Iterable[tuple[str, int, bool]]) -> None:
        """Each entry is a name, its colour's index, and whether its line is dashed."""
        if (listed := list(entries)) != self._entries:
            self._entries = listed
            self._refresh()

    def _refresh(self) -> None:
        pieces = []
        for name, index, dashed in self._entries:
            short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
            mark = "╍╍" if dashed else theme.glyph(index)
            text = escape(short).replace(" ", "&nbsp;").replace("-", "‑")
            pieces.append(f'<span style="color:{theme.colour(index).name()}">{mark}</span>&nbsp;{text}')
        self.setToolTip(glossary.explain(" ".join(name for name, index, _ in self._entries if index < 0)))
        self.setText("&nbsp;&nbsp; ".join(pieces))
