"""What the bars and curves show, and which classes get a row when not all of them fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import posterior
from hnbapp.report.content import Cell, Sheet

OTHERS = -1
"""The row that stands for all the classes that have none of their own."""
# A class takes another's row only when it is clearly ahead of it, so rows do not flicker.
_TAKEOVER_MARGIN = 0.02


@dataclass(frozen=True)
class Trace:
    """One method's belief as a set grows."""

    title: str
    steps: Ints
    """How many rows had been seen at each point, ascending. A few hundred points at most."""
    log_scores: Floats
    """Unnormalised, ``[point, class]``."""
    now: Floats | None
    """The log scores for the bars; None while the method has no answer."""
    caption: str = ""
    """A few words beside the title, such as "share of votes" or "training"."""
    ghost: "Trace | None" = None
    """An earlier run of the same method, to be drawn faintly behind this one."""

    @cached_property
    def shares(self) -> Floats | None:
        return None if self.now is None else posterior(self.now)


@dataclass
class Contest:
    """All that the bars and the curves draw."""

    names: list[str] = field(default_factory=list)
    colours: list[int] = field(default_factory=list)
    last_is_open: bool = False
    """The last class is "none of these". It always has a row, and some methods have no score for it."""
    numbered: bool = False
    """Whether the first nine rows show their numbers, which are the keys that name them."""
    ghost_caption: str = ""
    traces: Sequence[Trace] = ()
    focus: int | None = None
    """The trace whose curves fill the width; None puts each method's curves under its bars."""
    cursor: int = 0
    span: int = 0
    glide: float = 1.0
    """How far the lengths have moved from the last point but one to the last. The numbers do not glide."""
    standing: Floats = field(default_factory=lambda: np.zeros(0))
    """Each ordinary class's best share under any method."""
    leaders: list[int] = field(default_factory=list)
    """The ordinary classes that have curves."""

    @property
    def closed_count(self) -> int:
        return len(self.names) - self.last_is_open


def log_odds(log_scores: Floats, classes: Sequence[int]) -> Floats:
    """Natural log of p / (1 - p) for some classes, ``[point, class]``, exact even where p rounds to 1."""
    odds = np.zeros((len(log_scores), len(classes)))
    with np.errstate(invalid="ignore"):
        for place, index in enumerate(classes):
            others = np.delete(log_scores, index, axis=1)
            odds[:, place] = log_scores[:, index] - np.logaddexp.reduce(others, axis=1, initial=-np.inf)
    return np.nan_to_num(odds, nan=0.0, posinf=np.inf, neginf=-np.inf)


def choose_rows(shown: Sequence[int], standing: Floats, room: int) -> list[int]:
    """The classes to show. A riser replaces the weakest class in its row; the others keep theirs."""
    if room >= len(standing):
        return list(range(len(standing)))
    rows = [index for index in shown if index < len(standing)]
    while len(rows) > room:
        rows.remove(min(reversed(rows), key=lambda index: standing[index]))
    for index in np.argsort(-standing, kind="stable")[:room].tolist():
        if index in rows:
            continue
        if len(rows) < room:
            rows.append(index)
            continue
        weakest = min(reversed(range(room)), key=lambda place: standing[rows[place]])
        if standing[index] > standing[rows[weakest]] + _TAKEOVER_MARGIN:
            rows[weakest] = index
    return rows


def traces_sheet(traces: Sequence[Trace], names: Sequence[str], x_label: str) -> Sheet:
    """Each class's probability at each step, and then its log-odds against the rest."""
    rows: list[list[Cell]] = []
    for trace in traces:
        scored = range(trace.log_scores.shape[1])
        unscored = [None] * (len(names) - len(scored))
        shares = posterior(trace.log_scores).tolist()
        odds = log_odds(trace.log_scores, scored).tolist()
        for place, step in enumerate(trace.steps.tolist()):
            finite_odds = [each if math.isfinite(each) else None for each in odds[place]]
            rows.append([trace.title, step, *shares[place], *unscored, *finite_odds, *unscored])
    return Sheet("Evidence", ["Method", x_label, *names, *(f"{name}: log-odds" for name in names)], rows)
