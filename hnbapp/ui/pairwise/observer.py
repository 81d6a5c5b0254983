"""A widget that redraws from the model only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from hnbapp.ui import theme
from hnbapp.ui.pairwise.model import PairwiseModel


class Observer(QWidget):
    def __init__(self, model: PairwiseModel) -> None:
        super().__init__()
        self.model = model
        model.changed.connect(self.refresh_if_shown)
        theme.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        self.update()

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
