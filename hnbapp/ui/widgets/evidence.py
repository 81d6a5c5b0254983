"""Bars over curves: the one picture of evidence adding up, for speakers and table rows alike."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from hnbapp.bayes.model import posterior
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.evidence_bars import EvidenceBars
from hnbapp.ui.widgets.evidence_curves import MOST_CURVES, EvidenceCurves
from hnbapp.ui.widgets.evidence_model import Trace, seat, traces_sheet
from hnbapp.ui.widgets.export import Exporter

_CURVES_IN_A_CROWD = 4


class EvidenceView(QWidget):
    def __init__(self, x_label: str) -> None:
        """``x_label`` names what is counted, with its unit."""
        super().__init__()
        self.bars, self.curves = EvidenceBars(), EvidenceCurves(x_label)
        self.step_picked = self.curves.step_picked
        self.traces: Sequence[Trace] = []
        self.keeps_past_leaders = False
        """Whether a class that led earlier keeps its curve in a crowd."""
        self._leaders: list[int] = []
        self._cursor, self._span = 0, 0
        self.setLayout(column((self.bars, 6), (self.curves, 5), gap=2))
        self.setAccessibleName("Bars and curves")
        self.exporter = Exporter(self, lambda: traces_sheet(self.traces, self.bars.names, x_label))
        theme.changed.connect(self._draw)

    def set_classes(self, names: Sequence[str], colours: Sequence[int] | None = None) -> None:
        """``colours`` are palette indices, by default the classes' places. Follow with ``show_traces``."""
        self.bars.set_classes(names, range(len(names)) if colours is None else colours, self.bars.scale)
        self.traces = self.bars.traces = []
        self.bars.update()

    def show_traces(self, traces: Sequence[Trace], cursor: int, span: int) -> None:
        """Draw the methods with the cursor after ``cursor`` rows, on an axis that reaches ``span``."""
        self.traces, self._cursor, self._span = traces, cursor, span
        self._draw()

    def set_log_odds(self, as_log_odds: bool) -> None:
        self.curves.as_log_odds = as_log_odds
        self._draw()

    def set_scale(self, scale: float) -> None:
        self.bars.set_classes(self.bars.names, self.bars.colours, scale)
        self.curves.set_scale(scale**0.8)
        self._draw()

    def _draw(self) -> None:
        count = len(self.bars.names)
        if not self.traces or not count:
            return
        answered = [shares for trace in self.traces if (shares := trace.shares) is not None]
        standing = np.max([np.zeros(count), *answered], axis=0)
        self.bars.traces, self.bars.standing = self.traces, standing
        self.bars.update()
        if self.keeps_past_leaders:
            past = [posterior(trace.log_scores).mean(axis=0) for trace in self.traces if len(trace.steps)]
            standing = standing + np.max([np.zeros(count), *past], axis=0)
        self._leaders = seat(self._leaders, standing, count if count <= MOST_CURVES else _CURVES_IN_A_CROWD)
        self.curves.arrange(len(self.traces), self.bars.name_width)
        self.curves.draw(self.traces, self._leaders, self.bars.colours, self._cursor, self._span)
