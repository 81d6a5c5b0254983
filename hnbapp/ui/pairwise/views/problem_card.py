"""The tab's left side: the matrix, what contradicts what, and the priors."""

from hnbapp.report.coupling_words import contradicting_pairs, contradiction, counts_notes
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
        content = card(self.heading, (self.editor, 100), self.cell, self.note, (self.priors, 1), gap=6)
        self.setLayout(column(content))
        self.setMinimumWidth(300)

    def refresh(self) -> None:
        problem = self.state.problem
        what = "Games won by the row" if problem.counts else "P(row beats column)"
        self.heading.setText("The picked point's matrix" if self.state.fixed else what)
        marked = "◥ " * bool(contradicting_pairs(problem)) + contradiction(problem)
        self.note.setText("\n".join(counts_notes(problem)) or marked)
        # With real classifiers the room is needed for the priors.
        self.note.setVisible(not self.state.fixed)
