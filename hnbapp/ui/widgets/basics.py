"""Labels, buttons and layouts with the app's spacing. Text given to them is never read as HTML."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from hnbapp.ui import glossary
from hnbapp.ui.theme import GAP, MARGIN
from hnbapp.ui.wording import tooltip

Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
"""A layout's member: ``None`` is empty stretch, and ``(widget, 2)`` gives a stretch factor."""


class _Label(QLabel):
    """Pointing at it explains the glossary's terms in it, unless it has a tooltip of its own."""

    def enterEvent(self, event: QEnterEvent) -> None:
        if not self.toolTip() or self.property("explained"):
            self.setProperty("explained", True)
            self.setToolTip(glossary.explain(self.text()))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """``role`` is "", "muted", "heading" or "title"."""
    result = _Label(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


class ElidedLabel(_Label):
    """One line that ends in an ellipsis rather than widen its layout."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def button(text: str, on_click: Callable[[], object], role: str = "", *, tip: str = "") -> QPushButton:
    """``role`` is "", "primary" or "quiet"."""
    result = QPushButton(text)
    result.setProperty("role", role)
    result.setToolTip(tooltip(tip) if tip else "")
    # A click leaves the focus where it was, so that Space still starts and stops.
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click())
    return result


def menu_button(text: str, menu: QMenu) -> QPushButton:
    result = button(text, lambda: None, "menu")
    result.setMenu(menu)
    return result


def slider(name: str, least: int, most: int, on_change: Callable[[int], object]) -> QSlider:
    result = QSlider(Qt.Orientation.Horizontal)
    result.setRange(least, most)
    result.setAccessibleName(name)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.valueChanged.connect(on_change)
    return result


def check_box(text: str, on_click: Callable[[bool], object], *, tip: str = "") -> QCheckBox:
    """``on_click`` hears the user, not ``setChecked``."""
    result = QCheckBox(text)
    result.setToolTip(tooltip(tip) if tip else "")
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click(result.isChecked()))
    return result


class Choice(QComboBox):
    """A drop-down list of ``{key: title}``. ``on_choice`` hears the user, not ``select``."""

    def __init__(self, name: str, options: Mapping[str, str], on_choice: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(tooltip(name))
        self.set_options(options)
        self.activated.connect(lambda: on_choice(self.key))

    @property
    def key(self) -> str:
        return str(self.currentData())

    def set_options(self, options: Mapping[str, str]) -> None:
        chosen = self.key
        self.clear()
        for key, title in options.items():
            self.addItem(title, key)
        self.select(chosen)

    def select(self, key: str) -> None:
        self.setCurrentIndex(max(0, self.findData(key)))

    def limit_width(self, characters: int) -> None:
        """Keep long titles from widening the layout."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, gap, margin)


def panel(layout: QLayout) -> QWidget:
    """A layout as a widget, so that it can be hidden or stacked."""
    result = QWidget()
    result.setLayout(layout)
    return result


def card(*items: Item, gap: int = GAP, margin: int = MARGIN) -> QFrame:
    """A column on a raised surface."""
    result = QFrame()
    result.setProperty("role", "card")
    result.setLayout(column(*items, gap=gap, margin=margin))
    return result


def scrolled(content: QWidget) -> QScrollArea:
    """Lets ``content`` scroll up and down where it does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setObjectName("scrolled")
    area.setWidget(content)
    return area


class EmptyState(QWidget):
    """Fills a view that has nothing to show yet, and says what to do next."""

    def __init__(self, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.advice = label(title, "title", wrap=True), label(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        # A line as wide as the window is hard to read.
        advice_row = row(None, (self.advice, 4), None)
        self.setLayout(column(None, self.title, advice_row, row(None, *buttons, None), None, margin=MARGIN))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        member, stretch = item if isinstance(item, tuple) else (item, 0)
        if member is None:
            layout.addStretch(1)
        elif isinstance(member, QLayout):
            layout.addLayout(member, stretch)
        else:
            layout.addWidget(member, stretch)
    return layout
