"""Where a matrix comes from: each pair's boundary on the vowel plane, and what they say at one point."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.plane import FEWEST_VOWELS, MOST_VOWELS
from hnbapp.coupling.vowels import WORDS
from hnbapp.report.pairwise.plane_picture import LINES_NOTE, POINT_ENTRY
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.plane import LAYERS, PLANE_METHODS
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.pairwise.views.plane_plot import PlanePlot
from hnbapp.ui.widgets.basics import Choice, EmptyState, button, column, menu_button, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer

_LONG_FINDING = "Here the pairs form a cycle, so no vowel wins all its pairs."


class PlaneView(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self.tab = tab
        state = self.state = tab.plane
        self.vowels = QMenu(self)
        self.vowels.aboutToShow.connect(self._list_vowels)
        self.options = QMenu(self)
        self.options.aboutToShow.connect(self._list_options)
        self.method = Choice("The combining method", PLANE_METHODS, state.set_method)
        self.use = button(
            "Use this matrix",
            tab.use_point,
            tip="Open the point's matrix in Before and after. Undo brings your own matrix back.",
        )
        self._controls = panel(
            row(
                menu_button("Vowels", self.vowels),
                self.method,
                menu_button("Options", self.options),
                None,
                self.use,
            )
        )
        self._controls.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        self.verdict = Conclusion(long_finding=_LONG_FINDING)
        self.plot = PlanePlot(state)
        self.key = Legend()
        theme.set_font(self.key, 0.85)
        self._picture = panel(column((self.plot, 1), self.key, gap=2))
        self.exporter = Exporter(
            self.plot,
            lambda: state.picture.sheet(state.spot),
            key=lambda: [*self.plot.plot.key, POINT_ENTRY],
            note=lambda: LINES_NOTE,
        )
        self.retry = button("Start again", state.jobs.retry, "primary")
        self.waiting = EmptyState("", "One classifier is trained for each pair of vowels.", self.retry)
        self.setLayout(column(self._controls, self.verdict, (self._picture, 1), (self.waiting, 1), gap=4))

    def refresh(self) -> None:
        state = self.state
        self._controls.setVisible(state.is_ready and not self.tab.presenting)
        self.verdict.setVisible(state.is_ready)
        self._picture.setVisible(state.is_ready)
        self.waiting.setVisible(not state.is_ready)
        if not state.is_ready:
            self.waiting.title.setText("The training stopped" if state.jobs.halted else "Training each pair…")
            self.retry.setVisible(bool(state.jobs.halted))
            return
        headline, detail = state.finding
        self.verdict.say(headline, detail)
        self.method.select(state.method)
        self.plot.setAccessibleDescription(f"{headline} {detail} The arrow keys move the point.")
        self.plot.refresh()
        self.key.show_key(self.plot.plot.key)

    def _list_vowels(self) -> None:
        chosen = self.state.spot.vowels
        self.vowels.clear()
        advice = "Tick a fourth vowel" if len(chosen) == FEWEST_VOWELS else "Untick one to choose another"
        self.vowels.addAction(advice).setEnabled(False)
        self.vowels.addSeparator()
        for word in WORDS.values():
            action = self.vowels.addAction(word, partial(self.state.toggle_vowel, word))
            action.setCheckable(True)
            action.setChecked(word in chosen)
            action.setEnabled(len(chosen) > FEWEST_VOWELS if word in chosen else len(chosen) < MOST_VOWELS)

    def _list_options(self) -> None:
        state = self.state
        self.options.clear()
        for titles, chosen, choose in (
            (LEARNERS, state.spot.learner, state.set_learner),
            (LAYERS, state.layers, state.set_layers),
        ):
            group = QActionGroup(self.options.addSeparator())
            for key, title in titles.items():
                action = group.addAction(self.options.addAction(title, partial(choose, key)))
                action.setCheckable(True)
                action.setChecked(key == chosen)
