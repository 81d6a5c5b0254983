"""The whole tab's state: which view is in front, and what comes in from files and the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hnbapp.coupling.checks import USUAL_CLIP, CertainPair
from hnbapp.coupling.examples import sample_season
from hnbapp.coupling.problem import Problem
from hnbapp.errors import InputError
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.content import Report
from hnbapp.report.pairwise.matrix import matrix_report
from hnbapp.tables.matrix.reader import TableFound
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.reading.question import Question
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.pairwise.state.matrix import Document, MatrixState
from hnbapp.ui.pairwise.state.opened import Opened, Request
from hnbapp.ui.pairwise.state.plane import PlaneState
from hnbapp.ui.pairwise.state.ranking import RankingState
from hnbapp.ui.pairwise.state.simulation import SimulationState
from hnbapp.ui.pairwise.state.source import TableChoice
from hnbapp.ui.pairwise.state.working import WorkingState
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages, Remedy
from hnbapp.ui.state.shared import Heard
from hnbapp.ui.state.undo import UndoStack

VIEWS = {
    "compare": "Before and after",
    "working": "The working",
    "plane": "Where a matrix comes from",
    "ranking": "Ranking",
    "simulation": "Monte Carlo",
    "classifiers": "Real classifiers",
}
_CHANGE = "change how the list is read"
_READ_AT_ONCE = 20_000
"""Pasted text of fewer letters is read without leaving the main thread."""


class PairwiseState:
    def __init__(self, loop: Loop, undo: UndoStack, heard: Callable[[], Heard | None]) -> None:
        self.changed, self.opened = Event[()](), Event[Path]()
        self.scrolled = Event[int]()
        """The presenter asks for the next or the previous screen of a long ranking."""
        self.matrix_file: Path | None = None
        self._heard = heard
        self.messages, self.jobs, self._undo = Messages(), Jobs(loop), undo
        self.matrix, self.simulation = MatrixState(undo), SimulationState(loop)
        self.working, self.classifiers = WorkingState(self.matrix), ClassifiersState(loop, undo, heard)
        self.ranking = RankingState(self.matrix)
        self.plane = PlaneState(loop, undo)
        self.view, self.presenting, self.sweeping = "compare", False, False
        real = self.classifiers
        on_any(
            self.changed.emit,
            self.matrix.changed,
            self.working.changed,
            self.ranking.changed,
            self.plane.changed,
            self.simulation.changed,
            real.changed,
        )
        on_any(
            self.messages.clear,
            self.matrix.edited,
            real.matrix.edited,
            real.sourced,
            self.plane.matrix.edited,
        )
        for failed in (self.matrix.refused, real.matrix.refused, self.simulation.jobs.failed):
            failed.connect(self.messages.error)
        for failed in (self.plane.matrix.refused, self.plane.jobs.failed):
            failed.connect(self.messages.error)
        real.jobs.failed.connect(self._say_unless_shown)

    @property
    def shown_matrix(self) -> MatrixState:
        if self.view == "plane":
            return self.plane.matrix
        return self.classifiers.matrix if self.view == "classifiers" else self.matrix

    @property
    def shown_problem(self) -> Problem:
        return (self.ranking.problem if self.view == "ranking" else None) or self.shown_matrix.problem

    @property
    def problem_to_save(self) -> Problem:
        """With its own names, even while they are hidden."""
        opened = self.ranking.opened
        if opened and opened.pairs and len(self.shown_problem) > MAX_MATRIX_CLASSES:
            return opened.pairs.problem
        return self.shown_matrix.document.problem

    @property
    def has_matrix(self) -> bool:
        """Whether the view stands beside a matrix. Classifiers give none until they are trained."""
        if self.view == "plane":
            return self.plane.is_ready
        if self.view == "classifiers":
            return self.classifiers.items is not None
        return self.view in ("compare", "working")

    def show(self, view: str) -> None:
        self.view, real = view, self.classifiers
        if view != "classifiers" and real.has_new_pick:
            real.has_new_pick = False
            self.matrix.swap("load a row's matrix", real.matrix.document)
        if view != "plane" and self.plane.has_new_pick:
            self.plane.has_new_pick = False
            self.matrix.swap("load the point's matrix", self.plane.matrix.document)
        for part, its_view in ((self.simulation, "simulation"), (real, "classifiers"), (self.plane, "plane")):
            part.watched = view == its_view
            part.jobs.update()
        self.changed.emit()

    def use_point(self) -> None:
        """Combine the matrix at the vowel plane's point, even if the point has not been moved."""
        self.plane.has_new_pick = self.plane.is_ready
        self.show("compare")

    def next_view(self) -> None:
        self.show([*VIEWS, *VIEWS][list(VIEWS).index(self.view) + 1])

    def next_picture(self) -> None:
        if self.view == "working":
            self.working.next_part()
        elif self.view == "plane":
            self.plane.next_layers()
        elif self.view == "classifiers":
            self.classifiers.show_picture("scores" if self.classifiers.picture == "rows" else "rows")
        else:
            self.set_sweeping(not self.sweeping)

    def advance(self, step: int) -> None:
        moves: dict[str, Callable[[int], None]] = {
            "compare": self.matrix.step_example,
            "working": self.working.advance,
            "plane": self.plane.advance,
            "ranking": self.scrolled.emit,
            "simulation": lambda _: self.simulation.swap_noise(),
            "classifiers": self.classifiers.pick_next,
        }
        moves[self.view](step)

    def set_sweeping(self, sweeping: bool) -> None:
        self.sweeping = sweeping
        self.changed.emit()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.changed.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.messages.clear()
        for matrix in (self.matrix, self.classifiers.matrix, self.plane.matrix):
            matrix.set_anonymous(anonymous)

    def forget_speakers(self, names: frozenset[str]) -> None:
        """Let go of the voices, and of any matrix made from them, which Undo could otherwise bring back."""
        if self.classifiers.has_used_speakers:
            self.classifiers.forget_speakers(names)
            self._undo.clear()
        self.matrix.forget_speakers(names)

    def open(self, source: Path | str) -> None:
        """Take probabilities, games or a table of data, from a file or from pasted text."""
        self._read(Request(source), self._take)

    def open_sample_season(self) -> None:
        self.open(sample_season())

    def read_again(self, request: Request) -> None:
        """Read the opened list in another way. The choices stay on show, even if they do not work yet."""
        self.ranking.show_layout(True)
        self._read(request, partial(self._show_opened, _CHANGE))

    def open_as_table(self) -> None:
        if (opened := self.ranking.opened) and isinstance(opened.request.source, Path):
            self.open_table(opened.request.source)

    def open_table(self, path: Path) -> None:
        self.classifiers.open_table(str(path), lambda: self.opened.emit(path))
        self.show("classifiers")

    def take_table(self, data: Dataset) -> None:
        self.classifiers.use_table(TableChoice.of(data))
        self.show("classifiers")

    def report_builder(self) -> Callable[[], Report]:
        if self.view == "plane":
            return self.plane.report_builder()
        if self.view == "ranking":
            return self.ranking.report_builder()
        if self.view in ("simulation", "classifiers"):
            return (self.simulation if self.view == "simulation" else self.classifiers).report_builder()
        matrix, slide = self.matrix, self.working.slide if self.view == "working" else None
        return partial(
            matrix_report, matrix.problem, swept=matrix.focus, methods=matrix.methods, in_front=slide
        )

    def _say_unless_shown(self, error: str) -> None:
        """Real classifiers itself says why training stopped."""
        if error not in self.classifiers.jobs.halted.values():
            self.messages.error(error)

    def _read(self, request: Request, keep: Callable[[Opened], object]) -> None:
        if isinstance(request.source, str) and len(request.source) < _READ_AT_ONCE:
            keep(request.read())
        else:
            self.jobs.submit(Job("Reading", request.read, keep))

    def _take(self, opened: Opened) -> None:
        # On the Ranking view, rows that look like a table are surely meant as games.
        wants_games = isinstance(opened.error, TableFound) and self.view == "ranking" and opened.sample
        if opened.error and not (isinstance(opened.error, Question) or wants_games):
            self._refuse(opened)
        else:
            self.ranking.show_layout(False)
            self._show_opened("load a matrix", opened)

    def _show_opened(self, change: str, opened: Opened) -> None:
        source, old = opened.request.source, self.matrix.document
        found = opened.pairs.problem if opened.pairs else None
        self.classifiers.has_new_pick = False
        self.plane.has_new_pick = False
        if found is None or len(found) > MAX_MATRIX_CLASSES:
            self.matrix.swap(change, replace(old, opened=opened))
        else:
            is_pasted = isinstance(source, str)
            if is_pasted and found.names == old.problem.names and not np.ptp([*found.priors, *found.trained]):
                # Back from a spreadsheet: the priors still apply.
                found = replace(found, priors=old.problem.priors, trained=old.problem.trained)
            colours = self._speaker_colours(found) if is_pasted else ()
            origin = " ".join(opened.description)
            self.matrix.swap(change, Document(found, origin=origin, speaker_colours=colours, opened=opened))
        if isinstance(source, Path):
            self.matrix_file = source
            self.opened.emit(source)
        if found is None or found.counts or change == _CHANGE:
            self.show("ranking")
        else:
            self.show("working" if self.view == "working" else "compare")

    def _speaker_colours(self, pasted: Problem) -> tuple[int, ...]:
        """Empty unless all the classes are enrolled speakers."""
        heard = self._heard()
        colours = dict(zip(heard.names, heard.colours, strict=False)) if heard else {}
        if not all(name in colours for name in pasted.names):
            return ()
        return tuple(colours[name] for name in pasted.names)

    def _refuse(self, opened: Opened) -> None:
        request, source, error = opened.request, opened.request.source, opened.error
        if isinstance(source, Path) and isinstance(error, TableFound):
            self.open_table(source)
            return
        remedies: list[Remedy] = []
        if isinstance(error, CertainPair):
            remedies = [
                (f"Clip at {USUAL_CLIP}", partial(self._read, replace(request, clip=USUAL_CLIP), self._take)),
                ("Read as wins", partial(self._read, replace(request, counts=True), self._take)),
            ]
        elif isinstance(source, Path) and isinstance(error, InputError) and source.is_file():
            remedies = [("Open as a table of data", partial(self.open_table, source))]
        if opened.layout.sides and len(remedies) < 2:
            remedies.append(("Choose the columns", partial(self.read_again, request)))
        text = f"{source.name} was not opened." if isinstance(source, Path) else "Nothing was pasted."
        text += f" {error}"
        if isinstance(error, TableFound):
            text += " Save it as a file, and open that."
        self.messages.say(text, "error", *remedies)
