"""Bars over curves: the one picture of evidence adding up, for speakers and table rows alike."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from hnbapp.bayes.model import posterior
from hnbapp.report.marks import KeyEntry
from hnbapp.ui import theme
from hnbapp.ui.state.traces import Contest, Trace, choose_rows, traces_sheet
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.evidence_bars import EvidenceBars
from hnbapp.ui.widgets.evidence_curves import EvidenceCurves
from hnbapp.ui.widgets.export import Exporter

_MOST_CURVES, _CURVES_IN_A_CROWD = 6, 4
_BARS_SHARE = 0.4


class EvidenceView(QWidget):
    def __init__(self, x_label: str) -> None:
        """``x_label`` names what is counted, with its unit."""
        super().__init__()
        self.contest = Contest()
        self.bars, self.curves = EvidenceBars(self.contest), EvidenceCurves(self.contest, x_label)
        self.step_picked = self.curves.step_picked
        self.keeps_past_leaders = False
        """Whether a class that led earlier keeps its curve in a crowd."""
        self._column = column(self.bars, (self.curves, 1), gap=2)
        self.setLayout(self._column)
        self.setAccessibleName("How the evidence adds up")
        self.exporter = Exporter(
            self, lambda: traces_sheet(self.traces, self.contest.names, x_label), key=self._key
        )
        Exporter(self.bars, lambda: self.exporter.numbers(), note=lambda: self.contest.ghost_caption)
        Exporter(self.curves, lambda: self.exporter.numbers(), key=self._key)
        theme.changed.connect(self._share_height)

    @property
    def traces(self) -> Sequence[Trace]:
        return self.contest.traces

    def set_classes(
        self, names: Sequence[str], colours: Sequence[int] | None = None, *, last_is_open: bool = False
    ) -> None:
        """``colours`` are palette indices, by default the classes' places. Follow with ``show_traces``."""
        contest = self.contest
        contest.names, contest.colours = list(names), list(range(len(names)) if colours is None else colours)
        contest.last_is_open, contest.traces = last_is_open, []
        self._share_height()

    def show_traces(self, traces: Sequence[Trace], cursor: int, span: int, glide: float = 1.0) -> None:
        """Draw the methods with the cursor after ``cursor`` rows, on an axis that reaches ``span``."""
        self.move_along_traces(traces, cursor, span, glide)
        self.curves.update()

    def move_along_traces(self, traces: Sequence[Trace], cursor: int, span: int, glide: float = 1.0) -> None:
        """The same, for traces that differ from those on the screen only in where they end."""
        contest = self.contest
        contest.traces = traces
        contest.cursor = cursor
        contest.span = span
        contest.glide = glide
        closed = contest.closed_count
        nothing = np.zeros(closed)
        contest.standing = standing = np.max(
            [nothing, *(t.shares[:closed] for t in traces if t.shares is not None)], axis=0
        )
        if self.keeps_past_leaders:
            past = [posterior(t.log_scores).mean(axis=0)[:closed] for t in traces if len(t.steps)]
            standing = standing + np.max([nothing, *past], axis=0)
        lines = closed if closed <= _MOST_CURVES else _CURVES_IN_A_CROWD
        contest.leaders = choose_rows(contest.leaders, standing, lines)
        self.bars.update_if_changed()
        self.curves.update_if_heads_moved()

    def add_in_place_of_curves(self, widget: QWidget) -> None:
        """The caller shows either that or the curves."""
        self._column.addWidget(widget, 1)

    def set_log_odds(self, as_log_odds: bool) -> None:
        self.curves.as_log_odds = as_log_odds
        self.curves.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _key(self) -> list[KeyEntry]:
        return [] if self.curves.isHidden() else self.curves.key()

    def _share_height(self) -> None:
        self.bars.setFixedHeight(self.bars.height_within(round(_BARS_SHARE * self.height())))
