"""A menu that adds methods to the two that are always shown."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QMenu, QWidget

from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.ui.widgets.basics import menu_button, row
from hnbapp.ui.wording import tooltip


class MethodMenu(QWidget):
    def __init__(self, on_change: Callable[[list[str]], object]) -> None:
        super().__init__()
        menu = QMenu(self, toolTipsVisible=True)
        self.ticks = {key: menu.addAction(each.title) for key, each in METHODS.items() if key not in HEADLINE}
        for key, tick in self.ticks.items():
            tick.setCheckable(True)
            tick.setToolTip(tooltip(METHODS[key].about))
            tick.triggered.connect(
                lambda: on_change([k for k, each in self.ticks.items() if each.isChecked()])
            )
        self.button = menu_button("More methods", menu)
        self.setLayout(row(self.button))

    def show_ticked(self, methods: Sequence[str]) -> None:
        for key, tick in self.ticks.items():
            tick.setChecked(key in methods)
