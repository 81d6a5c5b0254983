"""Which part of the working is shown, and the slide for it."""

from hnbapp.coupling.methods import HEADLINE
from hnbapp.coupling.working import Round, bradley_terry_rounds
from hnbapp.report.pairwise.working import PROOF_STEPS, Slide, iteration_slide, proof_slides, square_slide
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.state.events import Event

PARTS = {"square": "Two routes", "proof": "Theorem 1", "iterations": "Bradley-Terry step by step"}


class WorkingState:
    def __init__(self, matrix: MatrixState) -> None:
        self.changed = Event[()]()
        self.part, self.method = "square", HEADLINE[0]
        self._matrix, self._step = matrix, 0
        self._rounds: list[Round] = []
        matrix.edited.connect(self._rounds.clear)

    @property
    def steps(self) -> int:
        """How many steps this part has. Those of the square are its two headline methods."""
        if self.part == "iterations":
            return len(self._present_rounds())
        return PROOF_STEPS if self.part == "proof" else len(HEADLINE)

    @property
    def step(self) -> int:
        return int(self.method != HEADLINE[0]) if self.part == "square" else min(self._step, self.steps - 1)

    @property
    def slide(self) -> Slide | None:
        """``None`` for Theorem 1 on a matrix of two classes."""
        problem = self._matrix.problem
        if self.part == "square":
            return square_slide(problem, self.method, self._matrix.focus)
        if self.part == "iterations":
            return iteration_slide(problem, self._present_rounds(), self.step)
        return proof_slides(problem)[self.step] if len(problem) >= 3 else None

    def show(self, part: str, step: int = 0) -> None:
        self.part, self._step = part, step
        if part == "square":
            self.method = HEADLINE[min(step, 1)]
        self.changed.emit()

    def set_method(self, method: str) -> None:
        self.method = method
        self.changed.emit()

    def next_part(self) -> None:
        self.show([*PARTS, *PARTS][list(PARTS).index(self.part) + 1])

    def advance(self, steps: int) -> None:
        """Past either end of a part comes the next one, so that a clicker can go through all the working."""
        step, place = self.step + steps, list(PARTS).index(self.part) + steps
        if 0 <= step < self.steps:
            self.show(self.part, step)
        elif 0 <= place < len(PARTS):
            self.part = list(PARTS)[place]
            self.show(self.part, 0 if steps > 0 else self.steps - 1)

    def _present_rounds(self) -> list[Round]:
        if not self._rounds:
            self._rounds += bradley_terry_rounds(self._matrix.problem)
        return self._rounds
