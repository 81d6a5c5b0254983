"""The whole tab's state: which view is in front, and what comes in from files and the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from hnbapp.coupling.checks import CertainPair
from hnbapp.coupling.problem import Problem
from hnbapp.errors import HnbError
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_report
from hnbapp.tables.matrix.reader import parse_matrix, read_matrix
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.state.simulation import SimulationState
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.shared import Heard
from hnbapp.ui.state.undo import UndoStack

VIEWS = {"compare": "Before and after", "simulation": "Monte Carlo", "classifiers": "Real classifiers"}
Remedies = list[tuple[str, Callable[[], object]]]
_OFFERED_CLIP = 0.001


class PairwiseState:
    def __init__(self, loop: Loop, undo: UndoStack, heard: Callable[[], Heard | None]) -> None:
        self.changed, self.refused, self.opened = Event[()](), Event[str, Remedies](), Event[Path]()
        self.matrix, self.simulation = MatrixState(undo), SimulationState(loop)
        self.classifiers = ClassifiersState(self.matrix, loop, heard)
        self.view, self.presenting, self.sweeping = "compare", False, False
        on_any(self.changed.emit, self.matrix.changed, self.simulation.changed, self.classifiers.changed)
        for failed in (self.matrix.refused, self.simulation.jobs.failed, self.classifiers.jobs.failed):
            failed.connect(lambda text: self.refused.emit(text, []))

    def show(self, view: str) -> None:
        self.view = view
        for part, its_view in ((self.simulation, "simulation"), (self.classifiers, "classifiers")):
            part.watched = view == its_view
            part.jobs.update()
        self.changed.emit()

    def next_view(self) -> None:
        self.show([*VIEWS, *VIEWS][list(VIEWS).index(self.view) + 1])

    def set_sweeping(self, sweeping: bool) -> None:
        self.sweeping = sweeping
        self.changed.emit()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.changed.emit()

    def advance(self, step: int) -> None:
        if self.view == "simulation":
            self.simulation.swap_noise()
        else:
            (self.matrix.step_example if self.view == "compare" else self.classifiers.pick_next)(step)

    def open(self, source: Path | str, clip: float | None = None) -> None:
        """Take a matrix from a file, or from text that was pasted."""
        failure = f"{source.name} was not opened." if isinstance(source, Path) else "Nothing was pasted."
        try:
            problem = (
                read_matrix(source, clip=clip)
                if isinstance(source, Path)
                else parse_matrix(source, clip=clip)
            )
        except CertainPair as error:
            remedy = (f"Clip at {_OFFERED_CLIP}", lambda: self.open(source, _OFFERED_CLIP))
            self.refused.emit(f"{failure} {error}", [remedy])
        except HnbError as error:
            self.refused.emit(f"{failure} {error}", [])
        else:
            self._take(problem, source)

    def report_builder(self) -> Callable[[], Report]:
        if self.view != "compare":
            return (self.simulation if self.view == "simulation" else self.classifiers).report_builder()
        problem, swept = self.matrix.problem, self.matrix.focus
        return lambda: matrix_report(problem, swept=swept)

    def _take(self, problem: Problem, source: Path | str) -> None:
        old = self.matrix.document.problem
        if isinstance(source, Path):
            self.matrix.load(problem, f"From {source.name}.")
            self.opened.emit(source)
        elif problem.names == old.names and not np.ptp([*problem.priors, *problem.trained]):
            # Back from a spreadsheet: the priors still apply.
            self.matrix.load(replace(problem, priors=old.priors, trained=old.trained))
        else:
            self.matrix.load(problem)
        self.show("compare")
