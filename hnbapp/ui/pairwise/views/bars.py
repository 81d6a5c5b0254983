"""Columns of probabilities, on the bars that all the tabs share."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtGui import QFontMetrics, QResizeEvent

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import leaders
from hnbapp.report.coupling_words import winner
from hnbapp.ui import theme
from hnbapp.ui.state.traces import Contest, Trace
from hnbapp.ui.widgets.evidence_bars import EvidenceBars, columns
from hnbapp.ui.widgets.names import fitted_names
from hnbapp.ui.wording import percent

_ROOMY_WIDTH = 350
_BESIDE_NAME = 30
"""The room that a class's marker and the margin take from its name."""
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
        self._names: Sequence[str] = ()
        super().__init__(self.contest)

    def show_columns(
        self,
        shares: Mapping[str, Floats],
        names: Sequence[str],
        colours: Sequence[int],
        standing: Floats,
    ) -> None:
        """Where not every class gets a row, those with the highest ``standing`` do."""
        self.contest.colours = list(colours)
        self.contest.standing = standing
        self._names = names
        self._shown = shares
        self.rows = list(range(len(names)))
        self._fit_titles()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_titles()

    def _fit_titles(self) -> None:
        contest, names, shown = self.contest, self._names, self._shown
        if not shown:
            return
        if self.width() < theme.pixels(_ROOMY_WIDTH) and len(shown) > 1:
            shown = {_SHORT_TITLES.get(title, title): p for title, p in shown.items()}
        contest.names = list(names)
        contest.traces = [_trace(title, p, "") for title, p in shown.items()]
        first = columns(contest, self.width())[0]
        contest.traces = [_trace(title, p, _caption(p, names, first.width())) for title, p in shown.items()]
        room = first.left() - theme.pixels(_BESIDE_NAME)
        contest.names = fitted_names(names, QFontMetrics(theme.font(1.08)), room)
        self.setAccessibleDescription("; ".join(f"{t.title}: {t.caption}" for t in contest.traces))
        self.update()


def _trace(title: str, p: Floats, caption: str) -> Trace:
    return Trace(title, np.zeros(0, dtype=int), np.zeros((0, len(p))), np.log(p + 1e-300), caption)


def _caption(p: Floats, names: Sequence[str], width: float) -> str:
    """Where it is tight, the name gives way and the number stays."""
    share, metrics = f"{percent(float(p.max()))} %", QFontMetrics(theme.font(0.85))
    if leaders(p).all():
        return f"{share} each"
    who = winner(p, names)
    whole = f"{who} wins, {share}" if leaders(p).sum() == 1 else f"{who}, {share}"
    if metrics.horizontalAdvance(whole) <= width:
        return whole
    return f"{share} {winner(p, fitted_names(names, metrics, width - metrics.horizontalAdvance(share)))}"
