"""The input level, with the range that speech should reach marked."""

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hnbapp.audio.level import CLIPPING, SILENCE_DB
from hnbapp.audio.microphone import Microphone
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.feed import Feed
from hnbapp.ui.wording import tooltip

_RANGE_DB = 60
_GOOD_DB = (-30, -6)
_FALL_DB = 2.0
_ADVICE = "Speech should reach between the two marks."


class LevelMeter(QWidget):
    def __init__(self, *feeds: Feed) -> None:
        super().__init__()
        self._feeds = feeds
        self.decibels = SILENCE_DB
        self.setAccessibleName("Input level")
        self.setToolTip(tooltip(f"Input level. {_ADVICE}"))
        self.setMinimumSize(40, 14)
        for feed in feeds:
            feed.heard.connect(lambda _: self._follow())
            feed.changed.connect(self._follow)
            feed.opened.connect(self._name_microphone)

    def sizeHint(self) -> QSize:
        return QSize(90, 14)

    def _name_microphone(self, microphone: Microphone) -> None:
        self.setToolTip(tooltip(f"Input level. {_ADVICE}\nMicrophone: {microphone.name}"))

    def _follow(self) -> None:
        levels = [feed.decibels for feed in self._feeds if feed.source]
        shown = round(self._x(self.decibels))
        self.decibels = max([*levels, self.decibels - _FALL_DB]) if levels else SILENCE_DB
        if round(self._x(self.decibels)) != shown and self.isVisible():
            # The views redraw on such a timer too, and one repaint of the window then serves them all.
            QTimer.singleShot(0, self, self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, warning = theme.current(), "".join(feed.level_warning for feed in self._feeds)
        track = QRectF(0, self.height() / 2 - 5, self.width(), 10)
        ink = colours.danger if warning == CLIPPING else colours.warning if warning else colours.good
        with QPainter(self) as painter:
            painter.fillRect(track, colours.line)
            painter.fillRect(QRectF(0, track.top(), self._x(self.decibels), track.height()), ink)
            for mark in _GOOD_DB:
                painter.fillRect(QRectF(self._x(mark), track.top() - 2, 1, track.height() + 4), colours.muted)

    def _x(self, decibels: float) -> float:
        return self.width() * min(1.0, max(0.0, 1 + decibels / _RANGE_DB))
