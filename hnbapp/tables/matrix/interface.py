"""The public function, ``from hnbapp import rank``."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hnbapp.coupling.ranking import rank_games
from hnbapp.errors import InputError
from hnbapp.records import Records
from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.matrix.reader import PairFile, Source
from hnbapp.tables.reading.grid import Grid
from hnbapp.tables.reading.layout import HEAD_ROWS, Reading
from hnbapp.tables.reading.question import Question

Several = str | float | Iterable[str | float] | None
"""One column or value, a list of them, or one text with commas between them."""


class Standings(Records):
    def shown(self, record: Mapping[str, Any]) -> dict[str, str]:
        counts = {key.capitalize(): str(record[key]) for key in ("rank", "name", "won", "drawn", "lost")}
        interval = f"{record['low']:.3g} to {record['high']:.3g}"
        return counts | {"Strength": f"{record['strength']:.3g}", "95 % interval": interval}


def rank(
    games: Any,
    *,
    sides: Several = None,
    outcome: Several = None,
    holds: str | None = None,
    first: Several = None,
    second: Several = None,
    draw: Several = None,
    count: Several = None,
    draws: Several = None,
    status: Several = None,
    unplayed: Several = None,
    ignore: Several = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    clip: float | None = None,
) -> Standings:
    """Rank competitors by Bradley-Terry's strength, as ``hnbapp couple --counts`` does.

    Args:
        games: a list of games or a square of wins, as a file's path, a data frame or a dict of columns.
            The keywords are the command's flags. Give them where the titles do not explain the games.

    Returns:
        ``name``, ``rank``, ``won``, ``drawn``, ``lost``, ``strength``, and its 95 % interval ``low`` to
        ``high``, for each competitor, best first.

    Raises:
        HnbError: for bad input. If the games can be read in several ways, it gives the keywords for each.
    """
    given = ListLayout.of(
        holds, sides=sides, outcome=outcome, first=first, second=second, draw=draw, count=count, draws=draws,
        status=status, unplayed=unplayed, ignore=ignore,
    )  # fmt: skip
    source: Source
    if isinstance(games, str | os.PathLike):
        source = Path(games)
    else:
        source, header = _grid_of(games)
    try:
        pairs = PairFile(source, Reading(encoding, header, sheet=sheet)).read(given, counts=True, clip=clip)
    except Question as question:
        ways = (f"{each.title} ({_keywords(each.changes)})." for each in question.answers if each.changes)
        raise InputError(" ".join([question.text, *ways])) from None
    return Standings(rank_games(pairs.problem).records(), layout=pairs.sentence, notes=pairs.notes)


def _grid_of(frame: Any) -> tuple[Grid, bool]:
    """The cells as a file would hold them, and whether the first row is a header."""
    try:
        if isinstance(frame, Mapping):
            titles, columns = list(frame), [list(cells) for cells in frame.values()]
        else:
            columns = np.asarray(frame, dtype=object).T.tolist()
            titles = list(getattr(frame, "columns", range(len(columns))))
        has_header = titles != list(range(len(titles)))
        # The rows of a square of wins are named by the frame's index.
        if has_header and hasattr(frame, "columns") and set(getattr(frame, "index", ())) & set(titles):
            titles, columns = ["", *titles], [list(frame.index), *columns]
        rows = [list(row) for row in zip(*([*map(_text, cells)] for cells in columns), strict=True)]
    except (TypeError, ValueError):
        raise InputError("Give the games as a file's path, a data frame, or a dict of columns.") from None
    records = list(enumerate([[*map(str, titles)], *rows] if has_header else rows, start=1))
    return Grid(iter(records), records[:HEAD_ROWS], [], len(records), "A data frame"), has_header


def _text(cell: object) -> str:
    text = str(cell)
    return "" if not isinstance(cell, str) and text in ("None", "nan", "<NA>", "NaT") else text


def _keywords(changes: Mapping[str, Any]) -> str:
    plain = {key: value[0] if len(value) == 1 else value for key, value in changes.items() if value}
    return ", ".join(f"{key}={value!r}" for key, value in plain.items())
