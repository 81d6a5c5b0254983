"""A drawn set, played one row at a time."""

from collections.abc import Callable, Iterator
from functools import partial

from hnbapp.tables.validation.drawing import DrawnSet, draw_set
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job
from hnbapp.ui.state.loop import Loop

ROW_SECONDS = 0.6
DRAWING = "draw"


class DrawingState:
    def __init__(self, source: TableSource, loop: Loop, update: Callable[[], None]) -> None:
        self.moved = Event[()]()
        self.drawn: DrawnSet | None = None
        self.truth: int | None = None
        """The class to draw from, or None for any."""
        self.seen, self.feature, self.compared = 0, 0, "voting"
        self.number, self._drawn_number = 0, -1
        self._timer = loop.timer(ROW_SECONDS, self._tick)
        self._source, self._update = source, update

    @property
    def playing(self) -> bool:
        return self._timer.running

    def draw(self, truth: int | None) -> None:
        self.draw_again(self.number + 1, truth)

    def draw_again(self, number: int, truth: int | None) -> None:
        """The same ``number`` gives the same set."""
        self.number = number
        self.truth = truth
        self._update()

    def compare_with(self, rule: str) -> None:
        self.compared = rule
        self.moved.emit()

    def select_feature(self, feature: int) -> None:
        self.feature = feature
        self.moved.emit()

    def go_to(self, seen: int, *, playing: bool = False) -> None:
        last = len(self.drawn or ())
        self.seen = max(0, min(seen, last))
        self._timer.start() if playing and self.seen < last else self._timer.stop()
        self.moved.emit()

    def pause(self) -> None:
        self.go_to(self.seen)

    def toggle_play(self) -> None:
        self.go_to(0 if self.seen == len(self.drawn or ()) else self.seen, playing=not self.playing)

    def jobs(self) -> Iterator[Job[DrawnSet]]:
        if data := self._source.data:
            truth = self.truth if self.truth in range(len(data.classes)) else None
            inputs = data, self._source.options, self.number, truth
            yield Job("Drawing a set", partial(draw_set, *inputs), self._keep, inputs, key=DRAWING)

    def _keep(self, drawn: DrawnSet) -> None:
        is_new = self.drawn is None or self._drawn_number != self.number
        if self.drawn is None or drawn.data is not self.drawn.data:
            self.feature = int(abs(drawn.feature_evidence(len(drawn))).argmax())
        self.drawn, self._drawn_number = drawn, self.number
        self.compared = self.compared if self.compared in drawn.scores else "voting"
        self.go_to(1 if is_new else self.seen, playing=is_new or self.playing)

    def _tick(self) -> None:
        self.go_to(self.seen + 1, playing=True)
