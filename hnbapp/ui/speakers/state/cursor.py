"""The frame that every view draws. It moves as the present activity's ``motion`` says."""

import math

import numpy as np

from hnbapp.audio.playback import Loudspeaker
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND, HOP
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from hnbapp.ui.speakers.state.motion import AtFront, Held, Motion, Replaying, Slowed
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
        """Its motion or a setting changed."""
        self.speed = 1.0
        """Of a replay. At 1 it has sound; slower, it skips the silences."""
        self._loop = loop
        self._store = store
        self._session = session
        self._ticked = 0.0
        self._had_frames = False
        self._loudspeaker: Loudspeaker | None = None
        self._timer = loop.timer(TICK_SECONDS, self._advance)
        session.began.connect(self._take_up_activity)
        session.feed.changed.connect(self._follow_feed)
        session.grew.connect(self._follow_sound)

    @property
    def motion(self) -> Motion:
        return self._session.activity.motion

    @property
    def slow_start(self) -> bool:
        return bool(self._store.get(_SLOW_START, True))

    @property
    def end(self) -> int:
        """The last frame that may be shown."""
        count = self._session.run.count if self._session.run else 0
        if mystery := self._session.round:
            return min(count, mystery.released)
        return count

    @property
    def frame(self) -> int:
        """How many speech frames the views show as weighed."""
        run = self._session.run
        if run is None or isinstance(self.motion, AtFront):
            return self.end
        return min(max(math.ceil(self.motion.position), run.first), self.end)

    @property
    def glide(self) -> float:
        """How far, 0 to 1, the picture has moved from the last frame to this one; 1 at full speed."""
        if not isinstance(self.motion, Slowed | Replaying):
            return 1.0
        frames_in_glide = self._pace(self.motion) * _GLIDE_SECONDS
        if frames_in_glide > 2:
            return 1.0
        return min(1.0, (self.motion.position % 1 or 1) / min(1.0, frames_in_glide))

    @property
    def at_the_front(self) -> bool:
        return isinstance(self.motion, AtFront)

    @property
    def slowed(self) -> bool:
        """Slow start is holding the views behind the sound."""
        return isinstance(self.motion, Slowed | Replaying) and self.motion.slow_seconds is not None

    @property
    def moving(self) -> bool:
        if self.at_the_front:
            return self._session.feed.source is not None
        return not isinstance(self.motion, Held)

    def set_slow_start(self, on: bool) -> None:
        self._store.put(_SLOW_START, on)
        if not on and self.slowed:
            self.catch_up()
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if isinstance(self.motion, Replaying):
            self.play_from(self.frame)
        self.changed.emit()

    def go_to(self, frame: int) -> None:
        """Hold the views at a frame. A file pauses; the microphone goes on listening."""
        slow_seconds = None if isinstance(self.motion, AtFront) else self.motion.slow_seconds
        self._silence()
        self._move(Held(min(max(frame, 0), self.end), slow_seconds))
        if not self._session.feed.listening:
            self._session.stop()

    def step(self, frames: int) -> None:
        self.go_to(self.frame + frames)

    def release(self) -> None:
        """Go to the live end, and stay with it."""
        self._silence()
        self._move(self._from_the_front())

    def catch_up(self) -> None:
        if isinstance(self.motion, Replaying):
            self.motion.slow_seconds = None
            self._move(self.motion)
        else:
            self._move(AtFront())

    def toggle(self) -> None:
        """Pause, go on, or replay from the start."""
        session = self._session
        motion = self.motion
        may_stay_slow = self._applies_slow_start() and (session.paused or session.feed.listening)
        if self.moving:
            self.go_to(self.frame)
        elif isinstance(motion, Held) and motion.slow_seconds is not None and may_stay_slow:
            session.resume()
            self._move(Slowed(motion.position, motion.slow_seconds))
        elif session.run is None or session.feed.listening or (session.paused and self.frame == self.end):
            self.release()
            session.resume()
        elif self.end:
            self.play_from(session.run.first if self.frame == self.end else self.frame)

    def play_from(self, frame: int, *, slowly: bool | None = None) -> None:
        """Replay up to ``end``. From the very start, slow start applies unless ``slowly`` says otherwise."""
        self._silence()
        if (run := self._session.run) is None:
            return
        if slowly is None:
            slowly = frame == 0 and self._applies_slow_start()
        origin = frame if run.shuffled else run.position(min(frame + 1, run.count))
        replay = Replaying(frame, origin, self._loop.now())
        if slowly and self.speed == 1:
            # A replay that begins part of the way goes on at the pace that slow start would have there.
            replay.slow_seconds = math.log2(1 + frame * math.log(2) / _FIRST_PACE)
        if self.speed == 1 and not run.shuffled:
            last = run.position(self.end) * HOP + FRAME if self._session.round else run.samples.end
            self._loudspeaker = Loudspeaker(run.samples.between(origin * HOP, last))
        self._move(replay)

    def play_neighbourhood(self) -> None:
        """Let the sound around this frame be heard."""
        self.go_to(self.frame)
        if (run := self._session.run) and self.frame:
            middle = run.position(self.frame) * HOP + FRAME // 2
            reach = _NEIGHBOURHOOD_FRAMES * HOP
            sound = run.samples.between(middle - reach, middle + reach)
            self._loudspeaker = Loudspeaker(sound * np.hanning(len(sound)).astype(np.float32) ** 0.5)

    def _move(self, motion: Motion) -> None:
        self._session.activity.motion = motion
        if isinstance(motion, Slowed | Replaying):
            self._ticked = self._loop.now()
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit()
        self.moved.emit()

    def _from_the_front(self) -> Motion:
        if self._session.feed.source and not self.end and self._applies_slow_start():
            return Slowed()
        return AtFront()

    def _applies_slow_start(self) -> bool:
        # Follow mode is about who is speaking now.
        return self.slow_start and not (self._session.run and self._session.run.options.follow)

    def _take_up_activity(self) -> None:
        """An activity that comes back is where it was held, or else at its end."""
        self._silence()
        self._move(self.motion if isinstance(self.motion, Held) else self._from_the_front())

    def _follow_sound(self) -> None:
        if self._had_frames != bool(self.end):
            self._had_frames = bool(self.end)
            self.changed.emit()
        if not self._timer.running:
            self.moved.emit()

    def _follow_feed(self) -> None:
        self._move(self._from_the_front() if self.at_the_front else self.motion)

    def _pace(self, motion: Slowed | Replaying) -> float:
        """Frames a second."""
        if motion.slow_seconds is None:
            return FRAMES_PER_SECOND * self.speed
        return float(_FIRST_PACE * 2**motion.slow_seconds)

    def _advance(self) -> None:
        motion = self.motion
        assert isinstance(motion, Slowed | Replaying)
        now = self._loop.now()
        seconds = min(now - self._ticked, _LONGEST_TICK_SECONDS)
        self._ticked = now
        reach = self._heard(self._session.run, now) if self._session.run else 0
        if motion.slow_seconds is None and self.speed == 1:
            motion.position = max(motion.position, reach)
        elif motion.position < reach:
            motion.position = min(reach, motion.position + seconds * self._pace(motion))
            if motion.slow_seconds is not None:
                motion.slow_seconds += seconds
        if motion.position >= self.end and not self._session.feed.source:
            self._finish()
        elif self.slowed and motion.position >= reach and self._pace(motion) >= FRAMES_PER_SECOND:
            self.catch_up()
        else:
            self.moved.emit()

    def _heard(self, run: Run, now: float) -> int:
        """The cursor never runs ahead of the sound."""
        if not isinstance(self.motion, Replaying) or self.speed != 1:
            return self.end
        reached = self.motion.origin + int((now - self.motion.began) * FRAMES_PER_SECOND)
        if not run.shuffled:
            reached = run.positions.start + int(np.searchsorted(run.positions.kept(), reached, side="right"))
        return min(reached, self.end)

    def _finish(self) -> None:
        goes_on = isinstance(self.motion, Replaying) and self.speed == 1 and self._session.paused
        # The loudspeaker is left to finish the last word, unless the file itself goes on.
        self._move(AtFront())
        if goes_on:
            self._silence()
            self._session.resume()

    def _silence(self) -> None:
        if self._loudspeaker:
            self._loudspeaker.close()
            self._loudspeaker = None
