"""Light and dark colours, type sizes and spacing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from hnbapp.report import palette
from hnbapp.report.marks import TEXT_PIXELS
from hnbapp.resources import ASSETS

GAP = 8
MARGIN = 12

_FONT_PROPERTY = "themeFont"
_SIZES = {"small": 10, "heading": 14, "tab": 15, "title": 20}
"""Pixels, for the style sheet."""


Theme = palette.Theme
LIGHT = palette.LIGHT
DARK = palette.DARK


class _Switch(QObject):
    changed = Signal()
    theme = LIGHT
    is_exporting = False
    text_scale = 1.0


_switch = _Switch()
changed = _switch.changed
"""Emitted after the colours or the size of text have changed."""


def current() -> Theme:
    return _switch.theme


def text_scale() -> float:
    """How much larger than usual all text is drawn, by the user's choice or for presenting."""
    return _switch.text_scale


def pixels(usual: float) -> int:
    """A length that grows with the text."""
    return round(usual * text_scale())


def is_exporting() -> bool:
    """Whether a plot is being drawn for a file, which gets no cursor and no cached picture."""
    return _switch.is_exporting


@contextmanager
def exporting(widget: QWidget) -> Iterator[None]:
    """Make a widget ready to be drawn for a file, which is in the light theme whatever the window's is."""
    shown, own_sheet = current(), widget.styleSheet()
    _switch.is_exporting = True
    _switch.theme = LIGHT
    if shown.dark:
        # Restyling only this widget is much quicker than restyling the window.
        _restyle(widget, _palette(LIGHT), _style_sheet(LIGHT) + own_sheet)
    changed.emit()
    try:
        yield
    finally:
        _switch.is_exporting = False
        _switch.theme = shown
        if shown.dark:
            _restyle(widget, QPalette(), own_sheet)
        changed.emit()


def colour(index: int) -> QColor:
    """The colour of the speaker or class with this index."""
    return QColor(palette.colour(index, dark=current().dark))


def glyph(index: int) -> str:
    """Its marker as a character."""
    return palette.glyph(index)


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPixelSize(pixels(TEXT_PIXELS * scale))
    result.setBold(bold)
    return result


def set_font(widget: QWidget, scale: float, *, bold: bool = False) -> None:
    """Give a widget a font that keeps its proportion when the size of text changes."""
    widget.setProperty(_FONT_PROPERTY, [scale, bold])
    widget.setFont(font(scale, bold=bold))


def blend(start: QColor | str, end: QColor | str, share: float) -> QColor:
    """The colour ``share`` of the way from ``start`` to ``end``."""
    a, b = QColor(start), QColor(end)
    pairs = ((a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF()))
    return QColor.fromRgbF(*(x + (y - x) * share for x, y in pairs))


def apply(theme: Theme, scale: float = 1.0) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if theme is current() and scale == text_scale() and app.styleSheet():
        return
    _switch.theme, _switch.text_scale = theme, scale
    if not app.styleSheet():
        # Without this, a style sheet undoes setFont.
        app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
        app.setStyle("Fusion")
    app.setFont(font())
    app.setPalette(_palette(theme))
    app.setStyleSheet(_style_sheet(theme))
    _set_fonts_again(app.allWidgets())
    changed.emit()


def _restyle(widget: QWidget, colours: QPalette, sheet: str) -> None:
    widget.setPalette(colours)
    widget.setStyleSheet(sheet)
    _set_fonts_again([widget, *widget.findChildren(QWidget)])


def _set_fonts_again(widgets: Iterable[QWidget]) -> None:
    for widget in widgets:
        if chosen := widget.property(_FONT_PROPERTY):
            widget.setFont(font(chosen[0], bold=chosen[1]))


def _style_sheet(theme: Theme) -> str:
    sheet = Template((ASSETS / "style" / "style.qss").read_text(encoding="utf-8"))
    sizes = {name: f"{pixels(size)}px" for name, size in _SIZES.items()}
    return sheet.substitute(asdict(theme), folder=(ASSETS / "style").as_posix(), **sizes)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(theme.card), QColor(theme.window))
    for roles, value in (
        ((role.Base, role.Button, role.ToolTipBase), theme.card),
        ((role.AlternateBase,), theme.well),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            result.setColor(each, QColor(value))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, blend(theme.muted, theme.card, 0.35))
    return result
