"""Real classifiers: pick an item to see its matrix, and change the priors to see each method's score."""

import re
from dataclasses import replace

from PySide6.QtWidgets import QHeaderView

from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE
from hnbapp.coupling.vowels import CONTEXTS, FEATURE_TITLES
from hnbapp.report.coupling_trials import scores_sheet
from hnbapp.report.coupling_words import short
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.finding import Finding
from hnbapp.ui.pairwise.views.plane import Plane
from hnbapp.ui.widgets.basics import Choice, button, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.wording import tooltip

_CLIPS = {
    "None": "No clipping",
    "1e-07": "Clip at 0.0000001",
    "0.001": "Clip at 0.001",
    "0.01": "Clip at 0.01",
}
_ROW_PIXELS = 20


def _two_lines(heading: str) -> str:
    return re.sub(r" (?=before|after|by )", "\n", heading)


class ClassifiersView(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self.tab, self.state, state = tab, tab.classifiers, tab.classifiers
        self.verdict, self.plane, self.table = Finding(), Plane(state), SheetView()
        self.context = Choice("Priors that a language model might give", {}, self._choose_context)
        self.learner = Choice("The classifier for each pair", LEARNERS, state.set_learner)
        self.features = Choice("What the vowel classifiers measure", FEATURE_TITLES, state.set_features)
        self.clip = Choice(
            "How near 0 or 1 a pair may come",
            _CLIPS,
            lambda key: state.set_clip(None if key == "None" else float(key)),
        )
        self.speakers_button = button(
            "Use the speakers",
            state.use_speakers,
            tip="Train on the enrolled speakers, and load the speech just heard",
        )
        self.vowels_button = button("Use the vowels", state.use_vowels)
        self.task_bar, picture = JobBar(state.jobs), panel(column(self.plane))
        picture.setAccessibleName("Plane of held-out items")
        self.exporter = Exporter(picture, self.plane.sheet)
        self._controls = panel(
            column(
                label("Priors", "muted"), self.context, label("Each pair's classifier", "muted"),
                self.learner, self.features, self.clip, None, self.vowels_button, self.speakers_button, gap=4,
            )
        )  # fmt: skip
        self._controls.setFixedWidth(184)
        self.verdict.reserve_two_lines_of_detail()
        self.table.verticalHeader().setMinimumSectionSize(_ROW_PIXELS)
        self.table.verticalHeader().setDefaultSectionSize(_ROW_PIXELS)
        self.table.setFixedHeight(8 * _ROW_PIXELS + 2 * self.fontMetrics().height() + 16)
        self.setLayout(
            column(self.verdict, (row((picture, 1), self._controls), 1), self.task_bar, self.table, gap=6)
        )

    def refresh(self) -> None:
        state = self.state
        if not state.jobs.busy:
            self.learner.select(state.learner)
            self.features.select(state.features)
        self.clip.select(str(state.clip))
        self.features.setVisible(state.speech is None)
        self.vowels_button.setVisible(state.speech is not None or not (state.items or state.jobs.busy))
        sentences = {context: f"“{context}”" for context in CONTEXTS if state.speech is None}
        if self.context.count() != len(sentences) + 3:
            self.context.set_options(
                {"": "From the sliders", "equal": "Equal", **sentences, "random": "Random"}
            )
        self.context.select(state.context)
        self.verdict.say(*self._findings())
        self.plane.refresh()
        for control in (self._controls, self.table):
            control.setVisible(not self.tab.presenting)
        if state.items and state.scores:
            sheet = scores_sheet(state.items, state.scores)
            self.table.show_sheet(replace(sheet, columns=[_two_lines(each) for each in sheet.columns]))
            self.table.setToolTip(tooltip(sheet.note))
            for place in range(1, len(sheet.columns)):
                self.table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

    def _choose_context(self, key: str) -> None:
        if key:
            self.state.set_context(key)

    def _findings(self) -> tuple[str, str]:
        state = self.state
        if state.items is None:
            return (
                "Training one classifier for each pair…" if state.jobs.busy else "Choose what to train on."
            ), ""
        rings = f" Rings: the {state.flipped.sum()} where the order changes Bradley-Terry's winner." * bool(
            state.flipped.any()
        )
        if (item := state.loaded) is None:
            return "Click a point to load its matrix, then change the priors.", state.items.protocol + rings
        truth, caption = state.items.truth[item], state.items.captions[item]
        owner = f" of {short(state.names[truth])}" if state.speech and truth >= 0 else ""
        first, second = map(state.tab.verdict, HEADLINE)
        return first, f"For {caption}{owner}. {second}{rings}"
