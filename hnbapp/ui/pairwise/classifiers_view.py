"""Real classifiers: pick an item to see its matrix, and change the priors to see each method's score."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE
from hnbapp.coupling.vowels import CONTEXTS, FEATURE_TITLES
from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_report
from hnbapp.report.coupling_trials import scores_sheet, vowels_report
from hnbapp.report.coupling_words import short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.classifiers_model import ClassifiersModel
from hnbapp.ui.pairwise.plane import Plane
from hnbapp.ui.pairwise.verdict import Verdict
from hnbapp.ui.widgets.basics import Choice, button, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.widgets.task_bar import TaskBar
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


class ClassifiersView(QWidget):
    def __init__(self, model: ClassifiersModel) -> None:
        super().__init__()
        self.model = model
        self.verdict, self.plane, self.table = Verdict(), Plane(model), SheetView()
        self.context = Choice("Priors that a language model might give", {}, self._choose_context)
        self.learner = Choice("The classifier for each pair", LEARNERS, model.set_learner)
        self.features = Choice("What the vowel classifiers measure", FEATURE_TITLES, model.set_features)
        self.clip = Choice(
            "How near 0 or 1 a pair may come",
            _CLIPS,
            lambda key: model.set_clip(None if key == "None" else float(key)),
        )
        self.speakers_button = button(
            "Use the speakers",
            model.use_speakers,
            tip="Train on the enrolled speakers, and load the speech just heard",
        )
        self.vowels_button = button("Use the vowels", model.use_vowels)
        self.task_bar, picture = TaskBar(model.trainer), panel(column(self.plane))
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
        model.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.set_watched(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.set_watched(False)

    def refresh(self) -> None:
        model = self.model
        if not model.trainer.busy:
            self.learner.select(model.learner)
            self.features.select(model.features)
        self.clip.select(str(model.clip))
        self.features.setVisible(model.speech is None)
        self.vowels_button.setVisible(model.speech is not None or not (model.items or model.trainer.busy))
        sentences = {context: f"“{context}”" for context in CONTEXTS if model.speech is None}
        if self.context.count() != len(sentences) + 3:
            self.context.set_options(
                {"": "From the sliders", "equal": "Equal", **sentences, "random": "Random"}
            )
        self.context.select(model.context)
        self.verdict.say(*self._findings())
        self.plane.refresh()
        if model.items and model.scores:
            sheet = scores_sheet(model.items, model.scores)
            self.table.show_sheet(replace(sheet, columns=[_two_lines(each) for each in sheet.columns]))
            self.table.setToolTip(tooltip(sheet.note))
            for place in range(1, len(sheet.columns)):
                self.table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

    def set_presenting(self, presenting: bool) -> None:
        scale = theme.PRESENTER_SCALE if presenting else 1.0
        self.verdict.set_scale(scale)
        self.plane.set_scale(scale**0.8)
        for control in (self._controls, self.table):
            control.setVisible(not presenting)

    def report_builder(self) -> Callable[[], Report]:
        model, problem = self.model, self.model.tab.problem
        if model.items is None or not model.scores or model.scorer.busy:
            raise InputError("There are no scores to report yet. Wait for the table to fill.")
        sheet = scores_sheet(model.items, model.scores)
        if model.speech is None:
            report = vowels_report(
                sheet, *model.scored_priors, learner=model.learner, features=model.features, clip=model.clip
            )
            return lambda: report

        def with_scores() -> Report:
            report = matrix_report(problem)
            return replace(report, parts=[*report.parts, sheet])

        return with_scores

    def _choose_context(self, key: str) -> None:
        if key:
            self.model.set_context(key)

    def _findings(self) -> tuple[str, str]:
        model = self.model
        if model.items is None:
            return (
                "Training one classifier for each pair…" if model.trainer.busy else "Choose what to train on."
            ), ""
        rings = f" Rings: the {model.flipped.sum()} where the order changes Bradley-Terry's winner." * bool(
            model.flipped.any()
        )
        if (item := model.loaded) is None:
            return "Click a point to load its matrix, then change the priors.", model.items.protocol + rings
        truth, caption = model.items.truth[item], model.items.captions[item]
        owner = f" of {short(model.names[truth])}" if model.speech and truth >= 0 else ""
        first, second = map(model.tab.verdict, HEADLINE)
        return first, f"For {caption}{owner}. {second}{rings}"
