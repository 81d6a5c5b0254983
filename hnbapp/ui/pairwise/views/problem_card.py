"""The tab's left side: the matrix, what contradicts what, and the priors."""

from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.coupling_words import contradicting_pairs, contradiction, short
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.views.matrix_editor import MatrixEditor
from hnbapp.ui.pairwise.views.priors_panel import PriorsPanel
from hnbapp.ui.widgets.basics import ElidedLabel, button, card, column, label, row
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import tooltip


class ProblemCard(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.editor, self.priors = MatrixEditor(state), PriorsPanel(state)
        self.add_button = button("Add", state.add_class, "quiet", tip="Add a class")
        self.add_button.setAccessibleName("Add a class")
        self.remove_button = button("Remove", lambda: state.remove_class(self.editor.current[0]), "quiet")
        self.cell, self.contradiction = ElidedLabel(role="muted"), label(wrap=True)
        self.editor.described.connect(self._describe)
        heading = row(
            ElidedLabel("P(row beats column)", "heading"), None, self.add_button, self.remove_button, gap=0
        )
        content = card(heading, (self.editor, 100), self.cell, self.contradiction, (self.priors, 1), gap=8)
        self.setLayout(column(content))
        self.setMinimumWidth(300)

    def refresh(self) -> None:
        problem = self.state.problem
        self.add_button.setEnabled(len(problem) < MAX_MATRIX_CLASSES)
        self.remove_button.setEnabled(len(problem) > 2)
        self.contradiction.setText(("◥ " if contradicting_pairs(problem) else "") + contradiction(problem))

    def _describe(self, text: str) -> None:
        self.cell.setText(text)
        removal = f"Remove the class {short(self.state.problem.names[self.editor.current[0]])}"
        self.remove_button.setToolTip(tooltip(removal))
        self.remove_button.setAccessibleName(removal)
