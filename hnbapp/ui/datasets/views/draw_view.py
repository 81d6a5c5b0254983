"""A set drawn row by row into the bars and curves."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider

from hnbapp.bayes.model import posterior
from hnbapp.bayes.rules import RULES
from hnbapp.plurals import counted
from hnbapp.report.rounding import percent
from hnbapp.tables.reading.cells import quoted, shortened
from hnbapp.tables.validation.drawing import DrawnSet
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.features_view import FeaturesView
from hnbapp.ui.state.traces import Trace
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, button, check_box, column, label, panel, row
from hnbapp.ui.widgets.evidence import EvidenceView
from hnbapp.ui.widgets.observer import Observer

_CAPTIONS = {"hnb": "posterior (%)", "voting": "share of votes (%)"}


class DrawView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed, state.drawing.moved)
        self._state = state
        self._names: list[str] = []
        self.new_set = button(
            "New set", state.draw, tip="Draw another set of rows that the model has not seen (D)"
        )
        self.truth = Choice(
            "The class to draw from", {}, lambda key: state.drawing.draw(int(key) if key else None)
        )
        self.truth.limit_width(8)
        self.play = button("Pause", state.play, tip="Play or pause (Space)")
        self.play.setMinimumWidth(self.play.sizeHint().width())
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Rows seen")
        self.slider.valueChanged.connect(state.drawing.go_to)
        self.compared = Choice("The rule to compare with HNB", {}, state.drawing.compare_with)
        self.compared.limit_width(4)
        self.evidence = EvidenceView("Rows seen")
        self.log_odds = check_box("Log-odds", self.evidence.set_log_odds)
        self.evidence.step_picked.connect(state.drawing.go_to)
        self.features = FeaturesView(state)
        self.verdict, self.caption = ElidedLabel(), ElidedLabel(role="muted")
        self._controls = panel(
            row(
                self.new_set,
                self.truth,
                self.play,
                (self.slider, 1),
                label("HNB against"),
                self.compared,
                self.log_odds,
            )
        )
        pictures = row((self.evidence, 3), (self.features, 2), gap=theme.MARGIN)
        self.setLayout(column(column(self.verdict, self.caption, gap=2), (pictures, 1), self._controls))
        theme.set_font(self.verdict, 1.4, bold=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._state.drawing.pause()

    def refresh(self) -> None:
        state, drawn = self._state, self._state.drawing.drawn
        if drawn is None:
            return
        self._controls.setVisible(not state.presenting)
        self.features.setVisible(not state.presenting)
        self.play.setText("Pause" if state.drawing.playing else "Play")
        seen, names = state.drawing.seen, state.names(drawn.data.classes)
        if names != self._names:
            self._names = names
            self.evidence.set_classes(names)
            self.truth.set_options({"": "Any class"} | {str(index): name for index, name in enumerate(names)})
        if self.compared.count() != len(drawn.scores) - 1:
            self.compared.set_options({rule: RULES[rule].title for rule in drawn.scores if rule != "hnb"})
        self.compared.select(state.drawing.compared)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(drawn))
            self.slider.setValue(seen)
        traces = [_trace(drawn, rule, seen) for rule in ("hnb", state.drawing.compared)]
        self.evidence.show_traces(traces, seen, len(drawn))
        self.verdict.setText(_verdict(drawn, seen, names))
        self.caption.setText(_caption(drawn, seen, names))
        self.features.show_set(drawn)


def _trace(drawn: DrawnSet, rule: str, seen: int) -> Trace:
    scores, caption = drawn.scores[rule][: seen + 1], _CAPTIONS.get(rule, "share of the score (%)")
    return Trace(RULES[rule].title, np.arange(seen + 1), scores, scores[-1], caption)


def _verdict(drawn: DrawnSet, seen: int, names: list[str]) -> str:
    if not seen:
        return "Before the first row, HNB has only the priors."
    leaders, scores = drawn.leaders("hnb", seen), drawn.scores["hnb"][seen]
    start = f"After {counted(seen, 'row')}"
    if len(leaders) > 1:
        state = "every class is ruled out" if np.isneginf(scores).all() else "two or more classes tie"
        return f"{start}, {state}."
    # A posterior is exactly 1 only when every other class is ruled out; otherwise that is rounding.
    share = min(float(posterior(scores)[leaders[0]]), 1 if np.isfinite(scores).sum() == 1 else 0.999)
    chosen, truth = (quoted(shortened(names[index], 20)) for index in (leaders[0], drawn.truth))
    mark = "That is right." if leaders == [drawn.truth] else f"The true class is {truth}."
    return f"{start} HNB chooses {chosen} ({percent(share).replace('>', 'over ')} %). {mark}"


def _caption(drawn: DrawnSet, seen: int, names: list[str]) -> str:
    text = f"The set has {counted(len(drawn), 'held-out row')} of class {quoted(names[drawn.truth])}."
    if seen:
        member = drawn.members[seen - 1]
        text += f" The latest is row {drawn.data.row_numbers[member]} of the table"
        own = int(drawn.data.labels[member])
        text += "." if own == drawn.truth else f", a wrong-class row from {quoted(names[own])}."
    return text
