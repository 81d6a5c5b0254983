"""The priors under which a second table is classified."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox

from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.parts import Notes
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer


class PriorsView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state = state
        self._names: list[str] = []
        self.boxes: list[QDoubleSpinBox] = []
        self._area, advice = scrolled(panel(column())), Notes()
        self.equal = button(
            "All equal", lambda: state.query.set_priors([1 / len(self.boxes)] * len(self.boxes))
        )
        self.trained = button("As in training", lambda: state.query.set_priors(None))
        self.setLayout(column(advice, (self._area, 1), row(self.equal, self.trained, None)))
        advice.show_notes(
            [
                "How common is each class where the second table comes from? "
                "When you change one prior, the others share the rest."
            ]
        )

    def refresh(self) -> None:
        data = self._state.source.data
        if (names := self._state.names(data.classes) if data else []) != self._names:
            self._names, self.boxes = names, [self._box(place, name) for place, name in enumerate(names)]
            lines = (row((ElidedLabel(name), 1), box) for name, box in zip(names, self.boxes, strict=True))
            content = panel(column(*lines, None, gap=4))
            content.setObjectName("scrolled")
            self._area.setWidget(content)
        for box, prior in zip(self.boxes, self._state.query.priors, strict=True):
            # Setting an unchanged value would wipe out what is being typed.
            if box.value() != round(100 * prior, 1):
                with QSignalBlocker(box):
                    box.setValue(100 * prior)

    def _box(self, place: int, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=1, maximum=100, suffix=" %", singleStep=5)
        box.setKeyboardTracking(False)
        box.setAccessibleName(f"Prior of {name}")
        box.valueChanged.connect(partial(self._set, place))
        return box

    def _set(self, place: int, percent: float) -> None:
        self._state.query.set_prior(place, percent / 100)
