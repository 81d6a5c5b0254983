"""The whole tab's state: which view is in front, and what comes in from files and the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hnbapp.coupling.checks import USUAL_CLIP, CertainPair
from hnbapp.coupling.problem import Problem
from hnbapp.errors import HnbError, InputError
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_report
from hnbapp.tables.matrix.reader import PairFile, TableFound
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.pairwise.state.matrix import Document, MatrixState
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
    "simulation": "Monte Carlo",
    "classifiers": "Real classifiers",
}


class PairwiseState:
    def __init__(self, loop: Loop, undo: UndoStack, heard: Callable[[], Heard | None]) -> None:
        self.changed, self.opened = Event[()](), Event[Path]()
        self.matrix_file: Path | None = None
        self._heard = heard
        self.messages, self.jobs, self._undo = Messages(), Jobs(loop), undo
        self.matrix, self.simulation = MatrixState(undo), SimulationState(loop)
        self.working, self.classifiers = WorkingState(self.matrix), ClassifiersState(loop, undo, heard)
        self.view, self.presenting, self.sweeping = "compare", False, False
        real = self.classifiers
        on_any(
            self.changed.emit,
            self.matrix.changed,
            self.working.changed,
            self.simulation.changed,
            real.changed,
        )
        on_any(self.messages.clear, self.matrix.edited, real.matrix.edited, real.sourced)
        for failed in (self.matrix.refused, real.matrix.refused, self.simulation.jobs.failed):
            failed.connect(self.messages.error)
        real.jobs.failed.connect(self._say_unless_shown)

    @property
    def shown_matrix(self) -> MatrixState:
        return self.classifiers.matrix if self.view == "classifiers" else self.matrix

    @property
    def has_matrix(self) -> bool:
        """The simulation makes its own matrices, and real classifiers have none until they are trained."""
        return self.view != "simulation" and (
            self.view != "classifiers" or self.classifiers.items is not None
        )

    def show(self, view: str) -> None:
        self.view, real = view, self.classifiers
        if view != "classifiers" and real.has_new_pick:
            real.has_new_pick = False
            self.matrix.swap("load a row's matrix", real.matrix.document)
        for part, its_view in ((self.simulation, "simulation"), (real, "classifiers")):
            part.watched = view == its_view
            part.jobs.update()
        self.changed.emit()

    def next_view(self) -> None:
        self.show([*VIEWS, *VIEWS][list(VIEWS).index(self.view) + 1])

    def next_picture(self) -> None:
        if self.view == "working":
            self.working.next_part()
        elif self.view == "classifiers":
            self.classifiers.show_picture("scores" if self.classifiers.picture == "rows" else "rows")
        else:
            self.set_sweeping(not self.sweeping)

    def advance(self, step: int) -> None:
        moves: dict[str, Callable[[int], None]] = {
            "compare": self.matrix.step_example,
            "working": self.working.advance,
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
        for matrix in (self.matrix, self.classifiers.matrix):
            matrix.set_anonymous(anonymous)

    def forget_speakers(self, names: frozenset[str]) -> None:
        """Let go of the voices, and of any matrix made from them, which Undo could otherwise bring back."""
        if self.classifiers.has_used_speakers:
            self.classifiers.forget_speakers(names)
            self._undo.clear()
        self.matrix.forget_speakers(names)

    def open(self, source: Path | str, *, counts: bool = False, clip: float | None = None) -> None:
        """Take probabilities, counts of wins or a table of data, from a file or from pasted text."""
        read, keep = partial(_read, source, counts, clip), partial(self._take, source)
        if isinstance(source, Path):
            self.jobs.submit(Job("Reading", lambda _: read(), keep))
        else:
            keep(read())

    def open_table(self, path: Path) -> None:
        self.classifiers.open_table(str(path), lambda: self.opened.emit(path))
        self.show("classifiers")

    def take_table(self, data: Dataset) -> None:
        self.classifiers.use_table(TableChoice.of(data))
        self.show("classifiers")

    def report_builder(self) -> Callable[[], Report]:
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

    def _take(self, source: Path | str, found: Problem | HnbError) -> None:
        if isinstance(found, HnbError):
            self._refuse(source, found)
            return
        self.classifiers.has_new_pick, old = False, self.matrix.document.problem
        kind = "Counts of wins" if found.counts else "Probabilities"
        if isinstance(source, Path):
            self.matrix.load(found, f"{kind} from {source.name}.")
            self.matrix_file = source
            self.opened.emit(source)
        elif colours := self._speaker_colours(found):
            self.matrix.swap("load a matrix", Document(found, speaker_colours=colours))
        elif found.names == old.names and not np.ptp([*found.priors, *found.trained]):
            # Back from a spreadsheet: the priors still apply.
            self.matrix.load(replace(found, priors=old.priors, trained=old.trained))
        else:
            self.matrix.load(found)
        self.show("working" if self.view == "working" else "compare")

    def _speaker_colours(self, pasted: Problem) -> tuple[int, ...]:
        """Empty unless all the classes are enrolled speakers."""
        heard = self._heard()
        colours = dict(zip(heard.names, heard.colours, strict=False)) if heard else {}
        if not all(name in colours for name in pasted.names):
            return ()
        return tuple(colours[name] for name in pasted.names)

    def _refuse(self, source: Path | str, error: HnbError) -> None:
        if isinstance(source, Path) and isinstance(error, TableFound):
            self.open_table(source)
            return
        remedies: list[Remedy] = []
        if isinstance(error, CertainPair):
            remedies = [
                (f"Clip at {USUAL_CLIP}", lambda: self.open(source, clip=USUAL_CLIP)),
                ("Read as wins", lambda: self.open(source, counts=True)),
            ]
        elif isinstance(source, Path) and isinstance(error, InputError) and source.is_file():
            remedies = [("Open as a table of data", partial(self.open_table, source))]
        failure = f"{source.name} was not opened." if isinstance(source, Path) else "Nothing was pasted."
        advice = " Save it as a file, and open that." * isinstance(error, TableFound)
        self.messages.say(f"{failure} {error}{advice}", "error", *remedies)


def _read(source: Path | str, counts: bool, clip: float | None) -> Problem | HnbError:
    """An error is returned, since its kind decides what is offered next."""
    try:
        return PairFile(source).read(counts=counts or None, clip=clip).problem
    except HnbError as error:
        return error
