"""The whole tab's state. Callers say what they want; what is missing is made in the background."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.collection import Collection
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.question import Answer, Question
from hnbapp.ui.datasets.state.accuracy import AccuracyState
from hnbapp.ui.datasets.state.drawing import DRAWING, DrawingState
from hnbapp.ui.datasets.state.query import CLASSIFYING, READING, QueryState
from hnbapp.ui.datasets.state.several import COMPARING, SeveralState
from hnbapp.ui.datasets.state.source import PREPARING, Opening, TableSource
from hnbapp.ui.datasets.state.theory import ALL_WAYS, TheoryState
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Remedy
from hnbapp.ui.state.shared import Store
from hnbapp.ui.state.undo import UndoStack
from hnbapp.ui.wording import letter

VIEWS = {"table": "Table", "accuracy": "Accuracy", "draw": "Draw a set", "classify": "Classify",
         "several": "Several tables", "theory": "Theory"}  # fmt: skip


@dataclass(frozen=True)
class Unread:
    """A file that could not be read, why not, and the ways in which it could be."""

    source: str
    reading: Reading
    problem: str
    answers: Sequence[Answer] = ()


class DatasetsState:
    def __init__(self, loop: Loop, store: Store, undo: UndoStack) -> None:
        self.changed = Event[()]()
        self.view, self.anonymous, self.presenting, self.options_shown = "table", False, False, False
        self._dismissed: set[str] = set()
        self.unread: Unread | None = None
        self.source = TableSource(store, undo, self._update)
        self.accuracy = AccuracyState(self.source, self._update)
        self.drawing = DrawingState(self.source, loop, self._update)
        self.query = QueryState(self.source, self._update)
        self.several, self.theory = SeveralState(self.source, self._update), TheoryState(self.changed.emit)
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self._announce)
        self.jobs.failed.connect(self._give_up_opening)
        self.jobs.cancelled.connect(self._give_up_opening)
        self.source.asked.connect(self._ask)
        self.source.opened.connect(self._forget_results)

    @property
    def problem(self) -> str:
        if self.unread:
            return self.unread.problem
        if self.view == "classify" and self.query.question:
            return self.query.question.text
        preview = self.source.preview
        own = (
            preview.problem
            if preview and self.view not in ("several", "theory") and not self.doubtful_labels
            else ""
        )
        return own or next(filter(None, self.jobs.halted.values()), "")

    @property
    def answers(self) -> list[Remedy]:
        """The ways out of ``problem``, where it is a question about a file."""
        if unread := self.unread:
            return [
                (each.title, partial(self.open, unread.source, replace(unread.reading, **each.changes)))
                for each in unread.answers
            ]
        if self.view == "classify" and self.query.question:
            return [(each.title, partial(self.query.answer, each)) for each in self.query.question.answers]
        return []

    @property
    def doubtful_labels(self) -> list[int]:
        """A guess is questioned under Table. With no guess, nothing can run until the user has chosen."""
        is_needed = self.source.data is None and self.view not in ("several", "theory")
        return self.source.doubtful_labels if self.view == "table" or is_needed else []

    @property
    def warnings(self) -> list[TableWarning]:
        """Those that bear on the view in front, and that the user has not dismissed."""
        if self.view in ("several", "theory") or self.source.opening:
            return []
        return [each for each in self.source.findings if each.text not in self._dismissed]

    @property
    def awaits_query(self) -> bool:
        """Whether a file that is opened now is the second table."""
        return self.view == "classify" and self.source.data is not None

    def take_remedy(self) -> None:
        if self.warnings and (remedy := self.warnings[0].remedy):
            self.source.apply(remedy)

    def dismiss_warning(self) -> None:
        self._dismissed |= {each.text for each in self.warnings[:1]}
        self._update()

    def toggle_options(self) -> None:
        self.options_shown = not self.options_shown
        self.changed.emit()

    def open_several(self, sources: Sequence[str]) -> None:
        """Files, folders or samples."""
        self.several.choose(tuple(sources))
        self.jobs.forget(COMPARING)
        self.show("several")

    def names(self, classes: list[str]) -> list[str]:
        return [letter(index) for index in range(len(classes))] if self.anonymous else classes

    def open(self, source: str, reading: Reading | None = None) -> None:
        """Read a table. The one that is open stays until the new one has been read."""
        self.source.opening, self.accuracy.wanted = Opening(source, reading), False
        self.show("table")

    def run_sample(self, key: str) -> None:
        self.open(PREFIX + key)
        self.run()

    def next_sample(self) -> None:
        keys, current = list(SAMPLES), self.source.name.removeprefix(PREFIX)
        self.run_sample(keys[(keys.index(current) + 1) % len(keys)] if current in keys else keys[0])

    def run(self) -> None:
        """Cross-validate, and show the result. It may follow ``open`` at once."""
        if self.view != "several":
            self.accuracy.wanted = True
            self.show("accuracy")
        self.jobs.retry()

    def draw(self) -> None:
        self.view = "draw"
        self.drawing.draw(self.drawing.truth)

    def open_query(self, path: Path) -> None:
        self.query.open(path)
        self.accuracy.wanted = True  # For the reliability diagram.
        self.jobs.forget(READING)
        self.show("classify")

    def show(self, view: str) -> None:
        self.view, self.theory.ways = view, ALL_WAYS
        self.drawing.pause()
        self._update()

    def step(self, steps: int) -> None:
        if self.view == "draw":
            self.drawing.go_to(self.drawing.seen + steps)
        elif self.view == "theory":
            self.theory.set_size(self.theory.size + steps)
        else:
            (self.several if self.view == "several" else self.accuracy).step_size(steps)

    def adjust(self, steps: int) -> None:
        """Make the task in front harder, or with negative ``steps`` easier."""
        if self.view == "theory":
            self.theory.set_distance(self.theory.distance - steps / 4)
        else:
            self.source.step_wrong_share(steps)

    def play(self) -> None:
        self.drawing.toggle_play() if self.view == "draw" else self.draw()

    @property
    def shown_collection(self) -> Collection | None:
        """A file may well be named after a person, so the tables get letters while names are hidden."""
        found = self.several.found
        if found is None or not self.anonymous:
            return found
        entries = [replace(entry, title=letter(index)) for index, entry in enumerate(found.entries)]
        return replace(found, entries=entries)

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self._update()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.run() if presenting and self.source.data and self.view == "table" else self._update()

    def _wanted(self) -> Iterator[Job[Any]]:
        yield from self.source.jobs()
        if not self.source.opening:
            if self.view == "draw":
                yield from self.drawing.jobs()
            if self.view == "classify":
                yield from self.query.jobs()
            yield from self.several.jobs() if self.view == "several" else self.accuracy.jobs()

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
        if self.jobs.halted.get(COMPARING):
            self.several.found = None
        if not self.source.data or CLASSIFYING in self.jobs.halted:
            self.query.found = None
        self.changed.emit()

    def _ask(self, opening: Opening, question: Question) -> None:
        self._give_up_opening()
        self.unread = Unread(opening.source, opening.reading or Reading(), question.text, question.answers)

    def _give_up_opening(self, error: str = "") -> None:
        if opening := self.source.opening:
            self.unread = Unread(opening.source, opening.reading or Reading(), error) if error else None
            self.source.opening, self.accuracy.wanted = None, self.accuracy.result is not None

    def _forget_results(self) -> None:
        self.accuracy.result = self.drawing.drawn = self.drawing.truth = None
        self.query.clear()
        self._dismissed.clear()
        self.jobs.forget(PREPARING, READING)
