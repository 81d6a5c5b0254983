"""The whole tab's state. Callers say what they want; what is missing is made in the background."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.tables.reading.reader import Reading
from hnbapp.ui.datasets.state.accuracy import AccuracyState
from hnbapp.ui.datasets.state.drawing import DRAWING, DrawingState
from hnbapp.ui.datasets.state.query import CLASSIFYING, READING, QueryState
from hnbapp.ui.datasets.state.source import Opening, TableSource
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.undo import UndoStack
from hnbapp.ui.wording import letter

VIEWS = {"table": "Table", "accuracy": "Accuracy", "draw": "Draw a set", "classify": "Classify"}


class DatasetsState:
    def __init__(self, loop: Loop, undo: UndoStack) -> None:
        self.changed = Event[()]()
        self.view, self.anonymous, self.presenting = "table", False, False
        self.unread: tuple[str, str] | None = None
        """A file that could not be read, and why not."""
        self.source = TableSource(undo, self._update)
        self.accuracy = AccuracyState(self.source, self._update)
        self.drawing = DrawingState(self.source, loop, self._update)
        self.query = QueryState(self.source, self._update)
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self._announce)
        self.jobs.failed.connect(self._give_up_opening)
        self.jobs.cancelled.connect(self._give_up_opening)
        self.source.opened.connect(self._forget_results)

    @property
    def problem(self) -> str:
        if self.unread:
            return self.unread[1]
        preview = self.source.preview
        return (preview and preview.problem) or next(filter(None, self.jobs.halted.values()), "")

    def names(self, classes: list[str]) -> list[str]:
        return [letter(index) for index in range(len(classes))] if self.anonymous else classes

    def open(self, source: str, reading: Reading | None = None) -> None:
        """Read a table. The one that is open stays until the new one has been read."""
        self.source.opening, self.accuracy.wanted = Opening(source, reading or Reading()), False
        self.show("table")

    def run_sample(self, key: str) -> None:
        self.open(PREFIX + key)
        self.run()

    def next_sample(self) -> None:
        keys, current = list(SAMPLES), self.source.name.removeprefix(PREFIX)
        self.run_sample(keys[(keys.index(current) + 1) % len(keys)] if current in keys else keys[0])

    def run(self) -> None:
        """Cross-validate, and show the result. It may follow ``open`` at once."""
        self.accuracy.wanted = True
        self.show("accuracy")
        self.jobs.retry()

    def draw(self) -> None:
        self.view = "draw"
        self.drawing.draw(self.drawing.truth)

    def open_query(self, path: Path) -> None:
        self.query.path = path
        self.jobs.forget(READING)
        self.show("classify")

    def show(self, view: str) -> None:
        self.view = view
        self.drawing.pause()
        self._update()

    def step(self, steps: int) -> None:
        if self.view == "draw":
            self.drawing.go_to(self.drawing.seen + steps)
        else:
            self.accuracy.step_size(steps)

    def play(self) -> None:
        self.drawing.toggle_play() if self.view == "draw" else self.draw()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self._update()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.accuracy.show_all_rules(not presenting)
        if presenting and self.source.data and self.view != "draw":
            self.run()

    def _wanted(self) -> Iterator[Job[Any]]:
        yield from self.source.jobs()
        if not self.source.opening:
            if self.view == "draw":
                yield from self.drawing.jobs()
            if self.view == "classify":
                yield from self.query.jobs()
            yield from self.accuracy.jobs()

    def _update(self) -> None:
        self.unread = None
        self.jobs.update()
        self._announce()

    def _announce(self) -> None:
        """What cannot be brought up to date must not stay on show."""
        if not self.source.data:
            self.accuracy.result = None
        if not self.source.data or DRAWING in self.jobs.halted:
            self.drawing.drawn = None
        if not self.source.data or CLASSIFYING in self.jobs.halted:
            self.query.found = None
        self.changed.emit()

    def _give_up_opening(self, error: str = "") -> None:
        if opening := self.source.opening:
            self.unread = (opening.source, error) if error else None
            self.source.opening, self.accuracy.wanted = None, self.accuracy.result is not None

    def _forget_results(self) -> None:
        self.accuracy.result = self.drawing.drawn = self.drawing.truth = None
        self.query.path = self.query.table = self.query.found = None
