"""Over the live views: what the model's step repairs, and the discount k."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame

from hnbapp.ui import theme
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.widgets.basics import column, label, panel, row, slider
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import tooltip

_PLACES_TO_A_DECADE = 40
_MOST_DRAGGED_DISCOUNT = 200


def _place_of(discount: float) -> int:
    return round(_PLACES_TO_A_DECADE * math.log10(discount))


class ModelStrip(Observer):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state.changed)
        self._state = state
        self.explains = True
        """In a lecture the caption does that."""
        self.explanation = label(role="muted", wrap=True)
        self.discount = slider("The discount k", 0, _place_of(_MOST_DRAGGED_DISCOUNT), self._drag)
        self.discount.setToolTip(tooltip("Drag to change k. At k = 1, every frame counts in full."))
        policy = self.discount.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.discount.setSizePolicy(policy)
        self.meaning = label()
        self._of_discount = panel(row(self.meaning, self.discount))
        rule = QFrame()
        rule.setProperty("role", "rule")
        rule.setFixedHeight(1)
        self.setLayout(column(row((self.explanation, 1), self._of_discount, gap=16), rule, gap=5))

    def refresh(self) -> None:
        run = self._state.session.run
        if run is None:
            return
        explanation = step_of(run.models.preset).explanation if self.explains else ""
        if run.options.feature:
            explanation = f"Only {run.options.feature} is weighed. {explanation}"
        self.explanation.setText(explanation)
        self._of_discount.setVisible(run.models.preset.discounted)
        # Before any speech, dragging k would show nothing.
        self.discount.setVisible(run.count > 0 or self._state.session.feed.source is not None)
        counts = "each frame counts in full" if run.discount == 1 else f"{run.discount:g} frames count as one"
        self.meaning.setText(f"k = {run.discount:g}: {counts}")
        self.meaning.setFixedWidth(
            QFontMetrics(theme.font()).horizontalAdvance("k = 200: 200 frames count as one")
        )
        self.discount.setFixedWidth(theme.pixels(110))
        if not self.discount.isSliderDown():
            with QSignalBlocker(self.discount):
                self.discount.setValue(_place_of(run.discount))

    def _drag(self, place: int) -> None:
        session = self._state.session
        discount = 10 ** (place / _PLACES_TO_A_DECADE)
        # Rounding away from the present k lets an arrow key change even a small one.
        if session.run and not self.discount.isSliderDown():
            discount = math.ceil(discount) if discount > session.run.discount else math.floor(discount)
        session.options = replace(session.options, discount=round(discount))
