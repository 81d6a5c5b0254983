"""The list of examples, and a sentence on what to notice."""

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.basics import Choice, label, row
from hnbapp.ui.widgets.observer import Observer


class ExamplesBar(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.choice = Choice(
            "Example", {key: each.title for key, each in EXAMPLES.items()}, state.load_example
        )
        self.choice.setPlaceholderText("Choose an example…")
        self.note = label(wrap=True)
        self.title = label()
        self.title.hide()
        theme.set_font(self.title, 1.1, bold=True)
        self.setLayout(row(self.choice, self.title, (self.note, 1), gap=12))

    def set_presenting(self, presenting: bool) -> None:
        self.choice.setVisible(not presenting)
        self.title.setVisible(presenting and bool(self.state.document.example))

    def refresh(self) -> None:
        self.choice.setCurrentIndex(self.choice.findData(self.state.document.example))
        self.setMinimumHeight(2 * self.note.fontMetrics().height() + 4)
        self.title.setText(self.choice.currentText())
        self.note.setText(self.state.note)
