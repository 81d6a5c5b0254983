"""Columns of probabilities, on the bars that all the tabs share."""

from collections.abc import Mapping, Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import leaders
from hnbapp.report.coupling_words import winner
from hnbapp.ui.state.traces import Contest, Trace
from hnbapp.ui.widgets.evidence_bars import EvidenceBars
from hnbapp.ui.wording import percent


class ProbabilityBars(EvidenceBars):
    def __init__(self) -> None:
        self.contest = Contest()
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
        contest.traces = [
            Trace(
                title, np.zeros(0, dtype=int), np.zeros((0, len(p))), np.log(p + 1e-300), _caption(p, names)
            )
            for title, p in columns.items()
        ]
        self.rows = list(range(len(names)))
        self.setAccessibleDescription("; ".join(f"{t.title}: {t.caption}" for t in contest.traces))
        self.update()


def _caption(p: Floats, names: Sequence[str]) -> str:
    if leaders(p).all():
        return f"{percent(float(p.max()))} % each"
    return f"{winner(p, names)}{' wins' * bool(leaders(p).sum() == 1)}, {percent(float(p.max()))} %"
