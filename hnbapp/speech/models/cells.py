"""The fixed rules that sort a speaker's frames into HNB+'s cells."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import CellMoments
from hnbapp.speech.features.voice import Voice

HALVED_BY = "c1", "loudness", "c2"
"""Dark or bright, loud or soft, and so on. Other feature sets use their first three features."""
AS_ENROLLED = ""


def cell_moments(voice: Voice) -> CellMoments:
    """The enrolled frames are halved three times, into eight cells. Each changed copy is halved once."""
    columns = _halving_columns(voice.features.names)
    cells = [voice.rows]
    for column in columns:
        cells = [half for rows in cells for half in _halves(rows, column)]
    for copy in voice.copies:
        cells += _halves(copy.features, columns[0])
    return CellMoments.of(cells)


def cell_changes(voice: Voice) -> np.ndarray:
    """``[cell]``: the ``Change`` of the copy that each one holds, or ``AS_ENROLLED``."""
    of_copies = [copy.change for copy in voice.copies for _half in range(2)]
    return np.array([AS_ENROLLED] * 2 ** len(HALVED_BY) + of_copies)


def _halving_columns(names: tuple[str, ...]) -> list[int]:
    return [
        names.index(name) if name in names else place % len(names) for place, name in enumerate(HALVED_BY)
    ]


def _halves(rows: Floats, column: int) -> tuple[Floats, Floats]:
    """The rows above that column's mean, and the others."""
    above = rows[:, column] * len(rows) > rows[:, column].sum()
    return rows.compress(above, axis=0), rows.compress(~above, axis=0)
