"""What the views that move with the cursor have in common."""

from PySide6.QtCore import QTimer

from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.widgets.observer import Observer


class LiveView(Observer):
    """``refresh`` follows changes of state, and ``draw`` the cursor, once for each burst of them."""

    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state.changed)
        self.state = state
        self._drawn_at: object = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw_now)
        state.cursor.moved.connect(self._follow_cursor)

    def draw(self) -> None:
        raise NotImplementedError

    def place(self) -> object:
        """While this stays the same, a tick of the cursor needs no drawing."""
        cursor, run = self.state.cursor, self.state.session.run
        return cursor.frame, cursor.glide, cursor.end, bool(run and run.samples.end)

    def refresh(self) -> None:
        self._soon.start()

    def _follow_cursor(self) -> None:
        if self.isVisible() and self.place() != self._drawn_at:
            self._soon.start()

    def _draw_now(self) -> None:
        if self.isVisible() and self.state.session.run:
            self._drawn_at = self.place()
            self.draw()
