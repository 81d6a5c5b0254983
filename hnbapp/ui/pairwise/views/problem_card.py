"""The tab's left side: the matrix, what contradicts what, and the priors."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hnbapp.report.pairwise.plane import results
from hnbapp.report.pairwise.words import contradicting_pairs, contradiction, counts_notes
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.views.matrix_editor import MatrixEditor
from hnbapp.ui.pairwise.views.priors_panel import Presets, PriorsPanel
from hnbapp.ui.widgets.basics import ElidedLabel, card, column, label
from hnbapp.ui.widgets.observer import Observer


class ProblemCard(Observer):
    def __init__(self, state: MatrixState, presets: Presets | None = None) -> None:
        super().__init__(state.changed)
        self.state = state
        self.editor, self.priors = MatrixEditor(state), PriorsPanel(state, presets)
        self.heading, self.cell, self.note = (
            ElidedLabel(role="heading"),
            ElidedLabel(role="muted"),
            label(wrap=True),
        )
        self.editor.described.connect(self.cell.setText)
        self._filler = QWidget()
        content = card(
            self.heading, (self.editor, 100), self.cell, self.note, (self.priors, 1), (self._filler, 1), gap=6
        )
        self.setLayout(column(content))
        self.set_presenting(False)

    def set_presenting(self, presenting: bool) -> None:
        """While presenting, the priors stand in a strip under the answers."""
        self.priors.setVisible(not presenting)
        self.cell.setVisible(not presenting)
        self._filler.setVisible(presenting)
        self.editor.setFocusPolicy(Qt.FocusPolicy.NoFocus if presenting else Qt.FocusPolicy.StrongFocus)

    def refresh(self) -> None:
        problem = self.state.problem
        self.editor.refresh()
        what = "Games won by the row" if problem.counts else "P(row beats column)"
        if self.state.fixed and (spot := self.state.document.spot):
            self.heading.setText(what)
            self.note.setText(results(spot, problem))
            self.note.show()
            return
        self.heading.setText("The picked point's matrix" if self.state.fixed else what)
        marked = f"◥ {contradiction(problem)}" if contradicting_pairs(problem) else contradiction(problem)
        self.note.setText("\n".join(counts_notes(problem)) or marked)
        # With real classifiers the room is needed for the priors.
        self.note.setVisible(not self.state.fixed)
