"""A view of some state, which redraws only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from hnbapp.ui import theme
from hnbapp.ui.state.events import Event, on_any


class Observer(QWidget):
    def __init__(self, *changes: Event[()]) -> None:
        super().__init__()
        on_any(self.refresh_if_shown, *changes)
        theme.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        """Show the state as it is now."""
        self.update()

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
