"""A row of tick boxes that adds methods to the two that are always shown."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.ui.widgets.basics import check_box, label, row

_SHORT_TITLES = {
    "covariant_robust": "Robust",
    "wu_lin_weng_1": "WLW 1",
    "wu_lin_weng_2": "WLW 2",
    "price": "Price",
}


class MethodTicks(QWidget):
    def __init__(self, on_change: Callable[[list[str]], object]) -> None:
        super().__init__()
        self.boxes = {
            key: check_box(
                _SHORT_TITLES.get(key, method.title),
                lambda _: on_change([key for key, box in self.boxes.items() if box.isChecked()]),
                tip=f"{method.title}: {method.about}",
            )
            for key, method in METHODS.items()
            if key not in HEADLINE
        }
        for key, box in self.boxes.items():
            box.setAccessibleName(f"Show {METHODS[key].title}")
        self.setLayout(row(label("Also show", "muted"), *self.boxes.values(), None, gap=10))

    def show_ticked(self, methods: Sequence[str]) -> None:
        for key, box in self.boxes.items():
            box.setChecked(key in methods)
