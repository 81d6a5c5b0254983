"""The frame that every view draws: following the run, lagging it under slow start, held or replayed."""

import math

import numpy as np

from hnbapp.audio.playback import Loudspeaker
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND, HOP
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.shared import Store

_SLOW_START = "speakers/slow start"
_FIRST_PACE = 2.0
"""Frames a second. Slow start doubles it every second."""
_GLIDE_SECONDS = 0.2
_LONGEST_TICK_SECONDS = 0.2
_NEIGHBOURHOOD_FRAMES = 20


class Cursor:
    def __init__(self, loop: Loop, store: Store, session: Session) -> None:
        self.moved = Event[()]()
        self.changed = Event[()]()
        """It began or ceased to move or to lag, or a setting changed."""
        self.speed = 1.0
        """Of a replay. At 1 it has sound; slower, it skips the silences."""
        self.limit: int | None = None
        """Frames beyond this are a secret for now."""
        self._loop, self._store, self._session = loop, store, session
        self._position: float | None = None
        """None at the live end."""
        self._slow_seconds: float | None = None
        """How long slow start has had frames to show; None once it has caught up."""
        self._replayed: tuple[int, float] | None = None
        """Where among all the frames a replay began, and when."""
        self._ticked, self._had_frames = 0.0, False
        self._loudspeaker: Loudspeaker | None = None
        self._timer = loop.timer(TICK_SECONDS, self._advance)
        session.began.connect(self.release)
        session.feed.changed.connect(self._follow_feed)
        session.grew.connect(self._follow_sound)

    @property
    def slow_start(self) -> bool:
        return bool(self._store.get(_SLOW_START, True))

    @property
    def end(self) -> int:
        """The last frame that may be shown."""
        count = self._session.run.count if self._session.run else 0
        return count if self.limit is None else min(count, self.limit)

    @property
    def frame(self) -> int:
        """How many speech frames the views show as weighed."""
        run = self._session.run
        if run is None or self._position is None:
            return self.end
        return min(max(math.ceil(self._position), run.first), self.end)

    @property
    def glide(self) -> float:
        """How far, 0 to 1, the picture has moved from the last frame to this one; 1 at full speed."""
        if self._position is None or not self._timer.running or self._pace() * _GLIDE_SECONDS > 2:
            return 1.0
        return min(1.0, (self._position % 1 or 1) / min(1.0, self._pace() * _GLIDE_SECONDS))

    @property
    def at_the_front(self) -> bool:
        return self._position is None

    @property
    def slowed(self) -> bool:
        """Slow start is holding the views behind the sound."""
        return self._slow_seconds is not None and self._timer.running

    @property
    def moving(self) -> bool:
        return self._timer.running or (self.at_the_front and self._session.feed.source is not None)

    def set_slow_start(self, on: bool) -> None:
        self._store.put(_SLOW_START, on)
        if not on and self.slowed:
            self.catch_up()
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self._replayed:
            self.play_from(self.frame)
        self.changed.emit()

    def go_to(self, frame: int) -> None:
        """Hold the views at a frame. A file pauses; the microphone goes on listening."""
        self._position = min(max(frame, 0), self.end)
        self._halt()
        if not self._session.feed.listening:
            self._session.stop()
        self._announce()

    def step(self, frames: int) -> None:
        self.go_to(self.frame + frames)

    def release(self) -> None:
        """Go to the live end, and stay with it."""
        self._halt()
        self._position = self._slow_seconds = None
        self._begin_slowly()
        self._announce()

    def catch_up(self) -> None:
        self._slow_seconds = None
        if not self._replayed:
            self._halt()
            self._position = None
        self._announce()

    def toggle(self) -> None:
        """Pause, go on, or replay from the start."""
        session, run = self._session, self._session.run
        if self.moving:
            self.go_to(self.frame)
        elif run and self._slow_seconds is not None and (session.paused or session.feed.listening):
            session.resume()
            self._start()
        elif run is None or session.feed.listening or (session.paused and self.frame == self.end):
            self.release()
            session.resume()
        elif self.end:
            self.play_from(run.first if self.frame == self.end else self.frame)

    def play_from(self, frame: int, *, slowly: bool | None = None) -> None:
        """Replay up to ``end``. From the very start, slow start applies unless ``slowly`` says otherwise."""
        self._halt()
        if (run := self._session.run) is None:
            return
        slowly = frame == 0 and self._applies_slow_start() if slowly is None else slowly
        # A replay that begins part of the way goes on at the pace that slow start would have there.
        elapsed = math.log2(1 + frame * math.log(2) / _FIRST_PACE)
        self._position, self._slow_seconds = frame, elapsed if slowly and self.speed == 1 else None
        origin = frame if run.shuffled else run.position(min(frame + 1, run.count))
        self._replayed = origin, self._loop.now()
        if self.speed == 1 and not run.shuffled:
            last = run.samples.end if self.limit is None else run.position(self.end) * HOP + FRAME
            self._loudspeaker = Loudspeaker(run.samples.between(origin * HOP, last))
        self._start()

    def play_neighbourhood(self) -> None:
        """Let the sound around this frame be heard."""
        self.go_to(self.frame)
        if (run := self._session.run) and self.frame:
            middle, reach = run.position(self.frame) * HOP + FRAME // 2, _NEIGHBOURHOOD_FRAMES * HOP
            sound = run.samples.between(middle - reach, middle + reach)
            self._loudspeaker = Loudspeaker(sound * np.hanning(len(sound)).astype(np.float32) ** 0.5)

    def _applies_slow_start(self) -> bool:
        # Follow mode is about who is speaking now.
        return self.slow_start and not (self._session.run and self._session.run.options.follow)

    def _follow_sound(self) -> None:
        if self._had_frames != bool(self.end):
            self._had_frames = bool(self.end)
            self.changed.emit()
        if not self._timer.running:
            self.moved.emit()

    def _follow_feed(self) -> None:
        if self.at_the_front:
            self._begin_slowly()
        self._announce()

    def _begin_slowly(self) -> None:
        if self._session.feed.source and not self.end and self._applies_slow_start():
            self._position, self._slow_seconds = 0, 0.0
            self._start()

    def _start(self) -> None:
        self._ticked = self._loop.now()
        self._timer.start()
        self._announce()

    def _pace(self) -> float:
        """Frames a second."""
        if self._slow_seconds is None:
            return FRAMES_PER_SECOND * self.speed
        return float(_FIRST_PACE * 2**self._slow_seconds)

    def _advance(self) -> None:
        now, run, position = self._loop.now(), self._session.run, self._position or 0.0
        seconds, self._ticked = min(now - self._ticked, _LONGEST_TICK_SECONDS), now
        reach = self._heard(run, now) if run else 0
        if self._slow_seconds is None and self.speed == 1:
            position = max(position, reach)
        elif position < reach:
            position = min(reach, position + seconds * self._pace())
            if self._slow_seconds is not None:
                self._slow_seconds += seconds
        self._position = position
        if position >= self.end and not self._session.feed.source:
            self._finish()
        elif self.slowed and position >= reach and self._pace() >= FRAMES_PER_SECOND:
            self.catch_up()
        else:
            self.moved.emit()

    def _heard(self, run: Run, now: float) -> int:
        """The cursor never runs ahead of the sound."""
        if self._replayed is None or self.speed != 1:
            return self.end
        origin, began = self._replayed
        reached = origin + int((now - began) * FRAMES_PER_SECOND)
        if not run.shuffled:
            reached = run.positions.start + int(np.searchsorted(run.positions.kept(), reached, side="right"))
        return min(reached, self.end)

    def _finish(self) -> None:
        goes_on = self._replayed and self.speed == 1 and self._session.paused
        # The loudspeaker is left to finish the last word.
        self._timer.stop()
        self._position = self._slow_seconds = self._replayed = None
        if goes_on:
            self._halt()
            self._session.resume()
        self._announce()

    def _halt(self) -> None:
        self._timer.stop()
        self._replayed = None
        if self._loudspeaker:
            self._loudspeaker.close()
            self._loudspeaker = None

    def _announce(self) -> None:
        self.changed.emit()
        self.moved.emit()
