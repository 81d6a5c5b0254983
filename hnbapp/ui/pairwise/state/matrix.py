"""The tab's state: one problem, its history, and how it is shown. Widgets observe ``changed``."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import cell_name, letters
from hnbapp.coupling.examples import EXAMPLES, OPENING
from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import HEADLINE, Coupled, beyond_headline, winner_differs
from hnbapp.coupling.plane import Spot
from hnbapp.coupling.problem import PRIOR_TITLES, PriorKind, Problem
from hnbapp.errors import InputError
from hnbapp.report.names import short
from hnbapp.report.pairwise.words import verdict, winner
from hnbapp.tables.matrix.reader import parse_typed
from hnbapp.ui.pairwise.state.opened import Opened
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.forgotten_names import without_names
from hnbapp.ui.state.undo import UndoStack

_OWN_NOTE = "Type in a cell or drag it to change a pair. Then drag a prior."
# Hundredths, with finer rungs at the ends, where a hundredth is a large change in the odds.
_RUNGS = np.array([0.001, 0.002, 0.005, *(np.arange(1, 100) / 100), 0.995, 0.998, 0.999])


def nudged(value: float, steps: int) -> float:
    """The probability that lies ``steps`` rungs above ``value``, or below it."""
    beyond = _RUNGS[value + 1e-9 < _RUNGS] if steps > 0 else _RUNGS[value - 1e-9 > _RUNGS][::-1]
    return float(beyond[: abs(steps)][-1]) if steps and len(beyond) else value


@dataclass(frozen=True)
class Document:
    problem: Problem
    example: str = ""
    """The key of the example whose matrix this still is."""
    origin: str = ""
    """Otherwise, a sentence on where the matrix came from."""
    row: int | None = None
    """The held-out row whose matrix this still is."""
    speaker_colours: tuple[int, ...] = ()
    """If the classes are enrolled speakers, their places in the palette. Such a matrix is never stored."""
    opened: Opened | None = None
    """The file last opened, until the matrix is edited. One that gave no matrix leaves the earlier one."""
    spot: Spot | None = None
    """The point of the vowel plane whose matrix this still is."""


class MatrixState:
    """A refused edit changes nothing and emits ``refused``."""

    def __init__(self, undo: UndoStack, *, fixed: bool = False) -> None:
        self.fixed = fixed
        """Only the priors can be changed, as the pairs come from real classifiers."""
        self.changed, self.refused = Event[()](), Event[str]()
        self.edited = Event[()]()
        """The problem itself changed; ``changed`` follows."""
        self._undo = undo
        self._answers: dict[str, Coupled] = {}
        self._draws = 0
        self.anonymous = False
        self.extra_methods: list[str] = []
        self.document = Document(EXAMPLES[OPENING].problem(), OPENING)
        self._own = self.document
        """The last matrix that was not the enrolled speakers'."""
        self._names_shown: set[str] = set()
        self.focus = 2
        """The class whose prior is swept, and moved by the presenter's keys."""

    @property
    def problem(self) -> Problem:
        """The problem as it is shown: with letters for names, if asked."""
        problem = self.document.problem
        return replace(problem, names=letters(len(problem))) if self.anonymous else problem

    @property
    def colours(self) -> Sequence[int]:
        own, count = self.document.speaker_colours, len(self.document.problem)
        return own if len(own) == count else range(count)

    @property
    def methods(self) -> list[str]:
        return [*HEADLINE, *self.extra_methods]

    @property
    def note(self) -> str:
        if self.document.example:
            return EXAMPLES[self.document.example].notice.format(*map(short, self.problem.names))
        return self.document.origin if self.document.origin and not self.anonymous else _OWN_NOTE

    @property
    def finding(self) -> tuple[str, str]:
        """A headline, and more. Where no priors are in play, the news is that the two methods disagree."""
        usual, covariant = map(self.comparison, HEADLINE)
        if np.ptp(self.problem.log_q) == 0 and winner_differs(usual.plain, covariant.plain):
            names = self.problem.names
            return (
                f"The covariant method picks {winner(covariant.plain, names)}, "
                f"but Bradley-Terry picks {winner(usual.plain, names)}.",
                "The two methods read the same pairs differently.",
            )
        return self.verdict(HEADLINE[0]), self.verdict(HEADLINE[1])

    def comparison(self, method: str) -> Coupled:
        if method not in self._answers:
            self._answers[method] = self.problem.compare(method)
        return self._answers[method]

    def verdict(self, method: str) -> str:
        return verdict(method, self.comparison(method), self.problem.names)

    def probability(self, row: int, column: int) -> float:
        return float(probabilities(self.problem.logits[row, column]))

    def cell(self, row: int, column: int) -> float:
        """What the user edits: the wins if there are counts, and otherwise the probability."""
        counts = self.document.problem.counts
        return float(counts.wins[row, column]) if counts else self.probability(row, column)

    def load_example(self, key: str) -> None:
        self._draws += 1
        problem = EXAMPLES[key].problem(seed=self._draws, classes=max(3, len(self.problem)))
        self.focus = int(problem.log_q.argmax())
        self.swap("choose an example", Document(problem, key))

    def step_example(self, step: int) -> None:
        keys = list(EXAMPLES)
        self.load_example(
            keys[(keys.index(self.document.example) + step) % len(keys) if self.document.example else 0]
        )

    def load(self, problem: Problem, origin: str = "") -> None:
        self.swap("load a matrix", Document(problem, origin=origin))

    def swap(self, text: str, document: Document, gesture: object = None) -> None:
        """``text`` names the change in the Undo menu."""
        self._undo.swap(text, self.restore, self.document, document, gesture)

    def restore(self, document: Document) -> None:
        """Start from ``document``, with no step to undo."""
        self.document, self._answers = document, {}
        self._names_shown.update(document.problem.names)
        if not document.speaker_colours:
            self._own = document
        self.focus = min(self.focus, len(document.problem) - 1)
        self.edited.emit()
        self.changed.emit()

    def forget_speakers(self, names: Collection[str]) -> None:
        """The user's own matrix returns, without these names. Undo must not bring them back."""
        own, shown = self._own, list(self._names_shown)
        renamed = tuple(without_names(own.problem.names, names))
        if renamed != tuple(own.problem.names):
            own = replace(own, problem=replace(own.problem, names=renamed), opened=None)
        if own is not self.document:
            self.restore(own)
        if without_names(shown, names) != shown:
            self._undo.clear()
            self._names_shown = set(own.problem.names)

    def set_cell(self, row: int, column: int, value: float, gesture: object = None) -> None:
        self._edit("change a pair", lambda p: _with_cell(p, row, column, value), gesture)

    def type_cell(self, row: int, column: int, text: str) -> None:
        self._edit(
            "change a pair",
            lambda p: _with_cell(p, row, column, parse_typed(text, cell_name(p.names, row, column))),
        )

    def stepped(self, value: float, steps: int) -> float:
        """A cell's value after some steps of the wheel or the keys."""
        return max(0.0, value + steps) if self.document.problem.counts else nudged(value, steps)

    def set_priors(
        self, values: Floats | Sequence[float] | None, kind: PriorKind = "priors", gesture: object = None
    ) -> None:
        """Set them all; ``None`` makes them equal."""
        self._edit("change the priors", lambda p: p.with_priors(values, kind), gesture, same_matrix=True)

    def set_prior(self, index: int, value: float, kind: PriorKind = "priors", gesture: object = None) -> None:
        self.focus = index
        self._edit("change a prior", lambda p: p.with_prior(index, value, kind), gesture, same_matrix=True)

    def type_prior(self, index: int, text: str, kind: PriorKind = "priors") -> None:
        try:
            value = parse_typed(text, f"The {PRIOR_TITLES[kind]} of {self.problem.names[index]}")
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.set_prior(index, value, kind)

    def nudge_prior(self, steps: int) -> None:
        value = nudged(float(self.problem.priors[self.focus]), steps)
        self.set_prior(self.focus, value, gesture=("keys", self.focus))

    def rename(self, index: int, name: str) -> None:
        self._edit("rename a class", lambda p: p.with_name(index, name), same_matrix=True)

    def add_class(self) -> None:
        self._edit("add a class", Problem.with_new_class)

    def remove_class(self, index: int) -> None:
        self._edit("remove a class", lambda p: p.without_class(index))

    def set_focus(self, index: int) -> None:
        self.focus = index % len(self.problem)
        self.changed.emit()

    def set_extra_methods(self, methods: Sequence[object]) -> None:
        self.extra_methods = beyond_headline(methods)
        self.changed.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self.changed.emit()

    def _edit(
        self,
        text: str,
        change: Callable[[Problem], Problem],
        gesture: object = None,
        *,
        same_matrix: bool = False,
    ) -> None:
        try:
            if self.anonymous:
                change(self.problem)  # so that a refusal speaks of letters too
            problem = change(self.document.problem)
        except InputError as error:
            self.refused.emit(str(error))
            return
        edited = Document(problem, speaker_colours=self.document.speaker_colours)
        self.swap(text, replace(self.document, problem=problem) if same_matrix else edited, gesture)


def _with_cell(problem: Problem, row: int, column: int, value: float) -> Problem:
    return (problem.with_wins if problem.counts else problem.with_probability)(row, column, value)
