"""The cursor that every view draws: following the run as it grows, held, stepped or replayed."""

import time

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from hnbapp.audio.playback import Loudspeaker
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND, HOP
from hnbapp.ui.speakers.feed import TICK_MS
from hnbapp.ui.speakers.session import Session


class Replay(QObject):
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.speed = 1.0
        self._session = session
        self._held: int | None = None
        self._origin, self._started = 0, 0.0
        self._loudspeaker: Loudspeaker | None = None
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._advance)
        session.began.connect(self.release)
        session.changed.connect(self._rejoin)

    @property
    def cursor(self) -> int:
        run = self._session.run
        if run is None:
            return 0
        return run.count if self._held is None else int(np.clip(self._held, run.first, run.count))

    @property
    def at_the_front(self) -> bool:
        return self._held is None

    @property
    def moving(self) -> bool:
        return self._timer.isActive() or (self.at_the_front and self._session.feed.source is not None)

    def go_to(self, cursor: int) -> None:
        """Hold the views at a frame. A file pauses; the microphone goes on listening."""
        self._halt()
        if not self._session.feed.listening:
            self._session.stop()
        self._held = cursor
        self.moved.emit()

    def step(self, frames: int) -> None:
        self.go_to(max(0, self.cursor + frames))

    def release(self) -> None:
        self._halt()
        self._held = None
        self.moved.emit()

    def toggle(self) -> None:
        session, run = self._session, self._session.run
        if self.moving:
            self.go_to(self.cursor)
        elif run is None or session.feed.listening or (session.paused and self.cursor == run.count):
            self.release()
            session.resume()
        elif run.count:
            self._play_from(run.first if self.cursor == run.count else self.cursor)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._rejoin()

    def _rejoin(self) -> None:
        if self._timer.isActive():
            self._play_from(self.cursor)

    def _play_from(self, cursor: int) -> None:
        self._halt()
        if run := self._session.run:
            self._held, self._started = cursor, time.monotonic()
            self._origin = cursor if run.shuffled else run.position(cursor)
            if self.speed == 1 and not run.shuffled:
                self._loudspeaker = Loudspeaker(run.samples.between(self._origin * HOP, run.samples.end))
            self._timer.start()
        self.moved.emit()

    def _advance(self) -> None:
        if (run := self._session.run) is None:
            self.release()
            return
        reached = self._origin + int((time.monotonic() - self._started) * FRAMES_PER_SECOND * self.speed)
        if not run.shuffled:
            reached = run.positions.start + int(np.searchsorted(run.positions.kept(), reached, side="right"))
        if reached < run.count:
            self._held = reached
            self.moved.emit()
        else:
            self.release()
            if self.speed == 1:
                self._session.resume()

    def _halt(self) -> None:
        self._timer.stop()
        if self._loudspeaker:
            self._loudspeaker.close()
            self._loudspeaker = None
