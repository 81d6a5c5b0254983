"""Real classifiers: pick a row to see its matrix, and change the priors to see each method's score."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.methods import HEADLINE
from hnbapp.report.pairwise.scores import advice, row_caption
from hnbapp.report.pairwise.words import winner
from hnbapp.ui.pairwise.state.classifiers import PICTURES
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.pairwise.views.row_map import RowMap
from hnbapp.ui.pairwise.views.score_bars import ScoreBars
from hnbapp.ui.pairwise.views.source_bar import SourceBar
from hnbapp.ui.widgets.basics import EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_tabs import ViewTabs
from hnbapp.ui.wording import tooltip

_MOST_NOTES = 2


class ClassifiersView(Observer):
    def __init__(self, tab: PairwiseState, ask_for_table: Callable[[], object]) -> None:
        super().__init__(tab.changed)
        self.tab, self.state, state = tab, tab.classifiers, tab.classifiers
        self.source, self.pictures = SourceBar(state, ask_for_table), ViewTabs(PICTURES, state.show_picture)
        self.pictures.setAccessibleName("Picture")
        self.verdict, self.map, self.scores = Conclusion(detail_lines=2), RowMap(state), ScoreBars()
        self.retry = button("Start again", state.jobs.retry, "primary")
        self.waiting, self.note = EmptyState("", "", self.retry), label(role="muted", wrap=True)
        self.warning = Notice(state.warnings)
        self._stack = QStackedWidget()
        for picture in (self.map, self.scores, self.waiting):
            self._stack.addWidget(picture)
        self._controls = panel(row(self.pictures, (self.source, 1), gap=16))
        self._controls.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        self.setLayout(column(self._controls, self.verdict, (self._stack, 1), self.note, self.warning, gap=6))

    def refresh(self) -> None:
        state, items, trial = self.state, self.state.items, self.state.trial
        self._controls.setVisible(not self.tab.presenting)
        self.pictures.select(state.picture)
        is_ready = items is not None and (state.picture == "rows" or bool(trial and not state.jobs.halted))
        self.verdict.setVisible(is_ready)
        self.note.setVisible(is_ready and not self.tab.presenting)
        if not (items and is_ready):
            self._show_waiting()
        elif trial and state.picture == "scores":
            headline, detail = advice(trial)
            self.verdict.say(
                "Scoring the methods under these priors…" if state.jobs.busy else headline, detail
            )
            self.scores.show_trial(trial)
            self._stack.setCurrentWidget(self.scores)
            self._note(items, "The test rows are resampled to the new priors.")
        else:
            self._show_rows(items)

    def _show_rows(self, items: HeldOut) -> None:
        state = self.state
        verdicts = [*map(state.matrix.verdict, HEADLINE)]
        if len(items.names) == 2:
            verdicts = [
                f"The one classifier picks {winner(state.matrix.comparison('covariant').after, items.names)}."
            ]
        hint = "Click another point, or drag a prior."
        if len(state.ringed):
            hint = "Rings mark the rows on which the order changes Bradley-Terry's winner."
        self.verdict.say(row_caption(items, state.picked), " ".join([*verdicts, hint]))
        self.map.refresh()
        self._stack.setCurrentWidget(self.map)
        is_resampled = len(state.shown) < len(items.truth)
        self._note(
            items, "The coloured points are a resample that follows the new priors." if is_resampled else ""
        )

    def _note(self, items: HeldOut, resampling: str) -> None:
        more = " Point here for more notes." if len(items.notes) > _MOST_NOTES else ""
        self.note.setText(
            " ".join(filter(None, [items.protocol, resampling, *items.notes[:_MOST_NOTES]])) + more
        )
        self.note.setToolTip(tooltip("\n".join(items.notes)) if more else "")

    def _show_waiting(self) -> None:
        jobs = self.state.jobs
        error = next(filter(None, jobs.halted.values()), "")
        if jobs.busy or not jobs.halted:
            title, detail = (
                f"{jobs.status[0]}…",
                "One classifier is trained for each pair of classes, and then tested.",
            )
        else:
            title, detail = (
                ("These data cannot be used yet", error) if error else ("The work was cancelled", "")
            )
        self.waiting.title.setText(title)
        self.waiting.advice.setText(detail)
        self.retry.setVisible(bool(jobs.halted) and not error and not jobs.busy)
        self._stack.setCurrentWidget(self.waiting)
