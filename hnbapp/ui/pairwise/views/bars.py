"""Columns of probabilities, on the bars that all the tabs share."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtGui import QResizeEvent

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import leaders
from hnbapp.report.coupling_words import winner
from hnbapp.ui import theme
from hnbapp.ui.state.traces import Contest, Trace
from hnbapp.ui.widgets.evidence_bars import EvidenceBars
from hnbapp.ui.wording import percent

_ROOMY_WIDTH = 350
_SHORT_TITLES = {
    "Priors before": "Before",
    "Priors after": "After",
    "New guess": "New",
    "Final answer": "Final",
}


class ProbabilityBars(EvidenceBars):
    def __init__(self) -> None:
        self.contest = Contest()
        self._shown: Mapping[str, Floats] = {}
        super().__init__(self.contest)

    def show_columns(
        self,
        columns: Mapping[str, Floats],
        names: Sequence[str],
        colours: Sequence[int],
        standing: Floats,
    ) -> None:
        """Where not every class gets a row, those with the highest ``standing`` do."""
        contest = self.contest
        contest.names, contest.colours, contest.standing = list(names), list(colours), standing
        self._shown = columns
        self.rows = list(range(len(names)))
        self._fit_titles()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_titles()

    def _fit_titles(self) -> None:
        contest, names, columns = self.contest, self.contest.names, self._shown
        if is_tight := self.width() < theme.pixels(_ROOMY_WIDTH) and len(columns) > 1:
            columns = {_SHORT_TITLES.get(title, title): p for title, p in columns.items()}
        contest.traces = [
            Trace(
                title,
                np.zeros(0, dtype=int),
                np.zeros((0, len(p))),
                np.log(p + 1e-300),
                _caption(p, names, is_tight),
            )
            for title, p in columns.items()
        ]
        self.setAccessibleDescription("; ".join(f"{t.title}: {t.caption}" for t in contest.traces))
        self.update()


def _caption(p: Floats, names: Sequence[str], is_tight: bool) -> str:
    if leaders(p).all():
        return f"{percent(float(p.max()))} % each"
    who = winner(p, names) + " wins" * bool(leaders(p).sum() == 1)
    return who if is_tight else f"{who}, {percent(float(p.max()))} %"
