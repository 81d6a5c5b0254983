"""A set drawn row by row into the bars and curves."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from hnbapp.bayes.model import posterior
from hnbapp.bayes.rules import RULES
from hnbapp.tables.reading.cells import counted, quoted, shortened
from hnbapp.tables.validation.drawing import DrawnSet
from hnbapp.ui import theme
from hnbapp.ui.datasets.features_view import FeaturesView
from hnbapp.ui.datasets.model import DatasetsModel
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, button, check_box, column, label, panel, row
from hnbapp.ui.widgets.evidence import EvidenceView
from hnbapp.ui.widgets.evidence_model import Trace
from hnbapp.ui.wording import percent

_ROW_MS = 600
_CAPTIONS = {"hnb": "posterior (%)", "voting": "share of votes (%)"}


class DrawView(QWidget):
    def __init__(self, model: DatasetsModel) -> None:
        super().__init__()
        self._model = model
        self._names: list[str] = []
        self.timer = QTimer(self, interval=_ROW_MS)
        self.timer.timeout.connect(self._tick)
        self.new_set = button("New set", self.draw, tip="Draw another set from a test fold (D)")
        self.truth = Choice("The class to draw from", {}, lambda _: self.draw())
        self.truth.limit_width(8)
        self.play = button("Pause", self.toggle_play, tip="Play or pause (Space)")
        self.play.setMinimumWidth(self.play.sizeHint().width())
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Rows seen")
        self.slider.valueChanged.connect(self.step_to)
        self.compared = Choice("The rule beside HNB", {}, lambda key: model.select(compared=key))
        self.compared.limit_width(4)
        self.evidence = EvidenceView("Rows seen")
        self.log_odds = check_box("Log-odds", self.evidence.set_log_odds)
        self.evidence.step_picked.connect(self.step_to)
        self.features = FeaturesView(model)
        self.verdict, self.caption = ElidedLabel(), ElidedLabel(role="muted")
        self._controls = panel(
            row(
                self.new_set,
                self.truth,
                self.play,
                (self.slider, 1),
                label("HNB beside"),
                self.compared,
                self.log_odds,
            )
        )
        pictures = row((self.evidence, 3), (self.features, 2), gap=theme.MARGIN)
        self.setLayout(column(self._controls, column(self.verdict, self.caption, gap=0), (pictures, 1)))
        self.set_presenting(False)
        self._set_playing(False)
        model.changed.connect(self._refresh)
        model.cursor_moved.connect(self._refresh)
        model.drew.connect(lambda: self._set_playing(model.view == "draw"))

    def set_presenting(self, presenting: bool) -> None:
        scale = theme.PRESENTER_SCALE if presenting else 1.0
        self._controls.setVisible(not presenting)
        self.features.setVisible(not presenting)
        self.verdict.setFont(theme.font(1.4 * scale, bold=True))
        self.caption.setFont(theme.font(scale**0.8))
        self.evidence.set_scale(scale)

    def draw(self) -> None:
        self._model.draw(int(self.truth.key) if self.truth.key.isdigit() else None)

    def step_to(self, seen: int) -> None:
        self._set_playing(False)
        self._model.move_cursor(seen)

    def toggle_play(self) -> None:
        if drawn := self._model.drawn:
            if self._model.cursor == len(drawn) and not self.timer.isActive():
                self._model.move_cursor(0)
            self._set_playing(not self.timer.isActive())

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _set_playing(self, playing: bool) -> None:
        self.timer.start() if playing else self.timer.stop()
        self.play.setText("Pause" if playing else "Play")

    def _tick(self) -> None:
        self._model.move_cursor(self._model.cursor + 1)
        self._set_playing(self._model.cursor < len(self._model.drawn or ()))

    def _refresh(self) -> None:
        model, drawn = self._model, self._model.drawn
        if drawn is None or model.view != "draw":
            return
        seen, names = model.cursor, model.names(drawn.data.classes)
        if names != self._names:
            self._names = names
            self.evidence.set_classes(names)
            self.truth.set_options({"": "Any class"} | {str(index): name for index, name in enumerate(names)})
        if self.compared.count() != len(drawn.scores) - 1:
            self.compared.set_options({rule: RULES[rule].title for rule in drawn.scores if rule != "hnb"})
        self.compared.select(model.compared)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(drawn))
            self.slider.setValue(seen)
        traces = [_trace(drawn, rule, seen) for rule in ("hnb", model.compared)]
        self.evidence.show_traces(traces, seen, len(drawn))
        self.verdict.setText(_verdict(drawn, seen, names))
        self.caption.setText(_caption(drawn, seen, names))
        self.features.show_set(drawn)


def _trace(drawn: DrawnSet, rule: str, seen: int) -> Trace:
    scores, caption = drawn.scores[rule][: seen + 1], _CAPTIONS.get(rule, "share of the score (%)")
    return Trace(RULES[rule].title, np.arange(seen + 1), scores, scores[-1], caption)


def _verdict(drawn: DrawnSet, seen: int, names: list[str]) -> str:
    if not seen:
        return "Before any row: the prior"
    leaders, scores = drawn.leaders("hnb", seen), drawn.scores["hnb"][seen]
    if len(leaders) > 1:
        found = "every class is ruled out" if np.isneginf(scores).all() else "a tie"
    else:
        mark = "✓ right" if leaders == [drawn.truth] else "✗ wrong"
        name = shortened(names[leaders[0]], 20)
        # A posterior is exactly 1 only when every other class is ruled out; otherwise that is rounding.
        share = min(float(posterior(scores)[leaders[0]]), 1 if np.isfinite(scores).sum() == 1 else 0.999)
        found = f"{name}  {percent(share)} %   {mark}"
    return f"After {counted(seen, 'row')}: {found}"


def _caption(drawn: DrawnSet, seen: int, names: list[str]) -> str:
    text = f"{counted(len(drawn), 'held-out row')} of {quoted(names[drawn.truth])}."
    if seen:
        member = drawn.members[seen - 1]
        text += f" The latest is the table's row {drawn.data.row_numbers[member]}"
        own = int(drawn.data.labels[member])
        text += "." if own == drawn.truth else f", an intruder from {quoted(names[own])}."
    return text
