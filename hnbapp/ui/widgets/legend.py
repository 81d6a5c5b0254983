"""A plot's key, as a wrapping line of markers and names."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from hnbapp.report.marks import KeyEntry
from hnbapp.report.names import cut_to
from hnbapp.report.palette import GLYPHS
from hnbapp.ui import glossary, theme

_WIDEST_NAME = 300


def key_html(key: Sequence[KeyEntry], colours: theme.Theme) -> str:
    """It wraps only between its entries."""
    pieces = []
    for entry in key:
        ink = theme.blend(colours.card, entry.ink.code(colours), entry.ink.opacity)
        words = escape(entry.text).replace(" ", "&nbsp;").replace("-", "\N{NON-BREAKING HYPHEN}")
        pieces.append(f'<span style="color:{ink.name()}">{GLYPHS[entry.shape]}</span>&nbsp;{words}')
    return "&nbsp;&nbsp; ".join(pieces)


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._key: Sequence[KeyEntry] = ()
        theme.changed.connect(self._refresh)

    def show_key(self, key: Sequence[KeyEntry]) -> None:
        if key != self._key:
            self._key = key
            self._refresh()

    def _refresh(self) -> None:
        cut = [each._replace(text=cut_to(each.text, _WIDEST_NAME)) for each in self._key]
        self.setText(key_html(cut, theme.current()))
        # Classes have the colours from 0 up, and their names are the user's words, not the glossary's.
        terms = [each.text for each in self._key if isinstance(each.ink.colour, str) or each.ink.colour < 0]
        self.setToolTip(glossary.explain(" ".join(terms)))
