"""The list of examples, and a sentence on what to notice."""

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.ui.pairwise.model import PairwiseModel
from hnbapp.ui.pairwise.observer import Observer
from hnbapp.ui.widgets.basics import Choice, label, row


class ExamplesBar(Observer):
    def __init__(self, model: PairwiseModel) -> None:
        super().__init__(model)
        self.choice = Choice(
            "Example", {key: each.title for key, each in EXAMPLES.items()}, model.load_preset
        )
        self.choice.setPlaceholderText("Choose an example…")
        self.note = label(wrap=True)
        self.setLayout(row(self.choice, (self.note, 1), gap=12))
        self.setFixedHeight(2 * self.note.fontMetrics().height() + 4)

    def refresh(self) -> None:
        self.choice.setCurrentIndex(self.choice.findData(self.model.document.preset))
        self.note.setText(self.model.note)
