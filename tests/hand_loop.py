"""An event loop that a test turns by hand, with a clock of its own."""

import queue
from types import SimpleNamespace

from hnbapp.ui.state.loop import Loop


class HandLoop(Loop):
    def __init__(self):
        super().__init__()
        self._posted, self._timers, self._now = queue.SimpleQueue(), [], 0.0

    def post(self, call):
        self._posted.put(call)

    def timer(self, seconds, call, *, repeats=True):
        timer = SimpleNamespace(running=False, due=0.0, call=call, repeats=repeats)
        timer.start = lambda: vars(timer).update(running=True, due=self._now + seconds)
        timer.stop = lambda: vars(timer).update(running=False)
        self._timers.append(timer)
        return timer

    def now(self):
        return self._now

    def settle(self):
        """Wait until every job has ended and been delivered."""
        while self.busy or not self._posted.empty():
            self._posted.get(timeout=120)()

    def advance(self, seconds):
        """Move the clock on, and fire each timer as it falls due."""
        end = self._now + seconds
        while due := [timer for timer in self._timers if timer.running and timer.due <= end]:
            timer = min(due, key=lambda each: each.due)
            self._now = timer.due
            timer.start() if timer.repeats else timer.stop()
            timer.call()
        self._now = end


class MemoryStore(dict):
    put = dict.__setitem__
