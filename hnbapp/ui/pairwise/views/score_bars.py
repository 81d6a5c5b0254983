"""Each method's accuracy and log loss, with more about the one under the pointer."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from hnbapp.coupling.methods import METHODS
from hnbapp.report.content import Sheet
from hnbapp.report.pairwise.score_pictures import (
    SCORE_TITLES,
    SCORES_TITLE,
    score_bands,
    score_bars,
    shown_orders,
)
from hnbapp.report.pairwise.scores import scores_sheet
from hnbapp.tables.pair_scoring import ORDERS, Trial
from hnbapp.ui import theme
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter


class ScoreBars(DiagramView):
    def __init__(self) -> None:
        super().__init__(SCORES_TITLE)
        self.trial: Trial | None = None
        self.exporter = Exporter(self, lambda: scores_sheet(self.trial) if self.trial else Sheet("", [], []))

    def show_trial(self, trial: Trial) -> None:
        if trial is not self.trial:
            self.trial = trial
            self.show_diagram(partial(score_bars, trial))

    def words_at(self, point: QPointF) -> str:
        return " ".join(SCORE_TITLES)

    def value_at(self, point: QPointF) -> str:
        if (trial := self.trial) is None:
            return ""
        for band, title in zip(score_bands(trial, self.room), trial.results, strict=True):
            if QRectF(*band).contains(point / theme.text_scale()):
                return _about(trial, title)
        return ""


def _about(trial: Trial, title: str) -> str:
    score = trial.results[title]
    lines = [method.about for method in METHODS.values() if method.title == title]
    for order in shown_orders(trial):
        low, high = score.interval[order]
        lines.append(f"Accuracy with {ORDERS[order]}: {100 * low:.1f} to {100 * high:.1f} %.")
    lines.append(f"The new priors change the decision on {score.moved_by_priors} rows.")
    lines.append(f"The order of applying them changes it on {score.flipped.sum()}.")
    return "\n".join(lines)
