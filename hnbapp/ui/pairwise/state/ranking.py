"""The ranking that the tab shows: that of the matrix's games, or of a list too large for the matrix."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hnbapp.coupling.checks import letters
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.ranking import Ranking, rank_games
from hnbapp.errors import InputError
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.content import Report
from hnbapp.report.pairwise.ranking import ranking_report
from hnbapp.report.pairwise.words import counts_notes
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.state.opened import Opened
from hnbapp.ui.state.events import Event


class RankingState:
    def __init__(self, matrix: MatrixState) -> None:
        self.changed = Event[()]()
        self._matrix = matrix
        self._wants_layout = False
        self._ranking: Ranking | None = None
        matrix.changed.connect(self._drop_ranking)

    @property
    def opened(self) -> Opened | None:
        return self._matrix.document.opened

    @property
    def problem(self) -> Problem | None:
        """None while there are no games to rank."""
        opened, problem = self.opened, self._matrix.problem
        if opened and opened.pairs is None:
            return None
        if opened and opened.pairs and len(opened.pairs.problem) > MAX_MATRIX_CLASSES:
            problem = opened.pairs.problem
            if self._matrix.anonymous:
                problem = replace(problem, names=letters(len(problem)))
        return problem if problem.counts else None

    @property
    def ranking(self) -> Ranking | None:
        problem, opened = self.problem, self.opened
        if problem and opened and opened.pairs and problem is opened.pairs.problem:
            return opened.ranking
        if problem and self._ranking is None:
            self._ranking = rank_games(problem)
        return self._ranking

    @property
    def description(self) -> list[str]:
        """How the games were read, and what else bears on the ranking."""
        problem = self.problem
        lines = self.opened.description if self.opened else []
        if problem and problem.counts and not problem.counts.has_maximum:
            lines += counts_notes(problem)[:1]
        if problem and len(problem) > MAX_MATRIX_CLASSES:
            lines.append(
                f"The other views take at most {MAX_MATRIX_CLASSES} classes, so they keep the earlier matrix."
            )
        return lines

    @property
    def has_layout(self) -> bool:
        """Whether there is a list whose columns can be chosen. Its preview would show hidden names."""
        opened = self.opened
        is_square = bool(opened and opened.pairs and not opened.layout.sides)
        return bool(opened and opened.sample) and not is_square and not self._matrix.anonymous

    @property
    def shows_layout(self) -> bool:
        return self.has_layout and (self._wants_layout or self.problem is None)

    def show_layout(self, wanted: bool) -> None:
        self._wants_layout = wanted
        self.changed.emit()

    def report_builder(self) -> Callable[[], Report]:
        problem, ranking, opened = self.problem, self.ranking, self.opened
        if not (problem and ranking):
            raise InputError("There is no ranking to report yet. Open a list of games first.")
        if opened is None:
            return partial(ranking_report, problem, ranking, [], [])
        return partial(ranking_report, problem, ranking, opened.description, opened.command(problem))

    def _drop_ranking(self) -> None:
        self._ranking = None
