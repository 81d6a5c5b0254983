"""Everything that moves with the cursor, redrawn once for each burst of changes."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from hnbapp.ui import theme
from hnbapp.ui.speakers.evidence_card import EvidenceCard
from hnbapp.ui.speakers.sound_card import SoundCard
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.speakers.why_view import WhyView
from hnbapp.ui.widgets.basics import card, column


class LiveView(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.card, self.why, self.sound = EvidenceCard(state), WhyView(state), SoundCard(state)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.card)
        self._stack.addWidget(self.why)
        self._bottom = card(self.sound, margin=theme.GAP)
        self._bottom.setMinimumHeight(178)
        top = card(self._stack)
        top.setContentsMargins(0, 0, 0, 0)
        self.setLayout(column((top, 3), (self._bottom, 1)))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw)
        for moved in (state.replay.moved, state.session.feed.changed):
            moved.connect(self._draw_soon)
        state.session.grew.connect(self._draw)
        for changed in (state.session.changed, state.view_changed, theme.changed):
            changed.connect(self._refresh)

    def set_presenting(self, presenting: bool) -> None:
        self._bottom.setVisible(not presenting)
        self.card.set_scale(theme.PRESENTER_SCALE if presenting else 1.0)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._stack.setCurrentWidget(self.why if self._state.view == "why" else self.card)
        self.card.refresh()
        self._draw()

    def _draw_soon(self) -> None:
        self._soon.start()

    def _draw(self) -> None:
        self._soon.stop()
        if self.isVisible():
            (self.why if self._state.view == "why" else self.card).draw()
            if self._bottom.isVisible():
                self.sound.draw()
