"""Counts of games won, and the matrices that the combining methods make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.checks import cell_name, check_clip, check_names
from hnbapp.coupling.elimination import least_squares
from hnbapp.coupling.logits import clipped, differences, mirrored
from hnbapp.errors import InputError

MOST_WINS = 1e9
# Haldane's correction: the usual way to keep the log-odds of a count of 0 finite.
_ADDED_WINS = 0.5
_MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class WinCounts:
    wins: Floats
    """``[class, class]``: the games that the row won against the column. A draw is half a win for each."""
    drawn: Floats
    """``[class, class]``: the draws among them, where the file told them apart."""
    clip: float | None = None

    @staticmethod
    def of(
        wins: Floats, names: Sequence[str], clip: float | None = None, drawn: Floats | None = None
    ) -> "WinCounts":
        """Checked counts. The diagonal is ignored, and NaN is no wins."""
        check_clip(clip)
        check_names(names, counts=True)
        wins = np.where(np.eye(len(names), dtype=bool) | np.isnan(wins), 0.0, wins)
        out_of_range = np.argwhere((wins < 0) | (wins > MOST_WINS)).tolist()
        if out_of_range:
            row, column = out_of_range[0]
            raise InputError(
                f"{cell_name(names, row, column)} is {wins[row, column]:g}. "
                f"Give a number of wins from 0 to {MOST_WINS:,.0f}."
            )
        _require_one_group(wins + wins.T, names)
        # An edit may have taken away wins that were halves of draws.
        most_drawn = 2 * np.minimum(wins, wins.T)
        return WinCounts(wins, np.minimum(0 if drawn is None else drawn, most_drawn), clip)

    @property
    def games(self) -> Floats:
        """``n_ij``: how often each pair met."""
        return self.wins + self.wins.T

    @property
    def clean_sweeps(self) -> Bools:
        """Where the row won every game against the column."""
        return np.asarray((self.wins > 0) & (self.wins.T == 0))

    @property
    def never_met(self) -> Bools:
        return np.asarray((self.games == 0) & ~np.eye(len(self.wins), dtype=bool))

    @cached_property
    def has_maximum(self) -> bool:
        """Whether Bradley-Terry's likelihood has a maximum: no group of classes is unbeaten by the rest."""
        return bool(_reachable(self.wins > 0).all())

    @cached_property
    def logits(self) -> Floats:
        """``log(w_ij / w_ji)``, finite for every pair, for the methods that need a whole matrix.

        A clean sweep gets half a win on each side. A pair that never met gets the least-squares fit to the
        pairs that did, so it has no residual and no effect on the covariant answer.
        """
        known = clipped(log_odds(self._with_added_wins), self.clip)
        met = (self.games > 0).astype(float)[..., None]
        fitted = least_squares(met.copy(), met * known[..., None])[:, 0]
        return mirrored(np.where(self.never_met, differences(fitted), known))

    @cached_property
    def for_bradley_terry(self) -> tuple[Floats, Floats]:
        """The logits and the games as they were played. Wins are added only if there is no maximum."""
        wins = self.wins if self.has_maximum else self._with_added_wins
        return clipped(log_odds(wins), self.clip), wins + wins.T

    @property
    def _with_added_wins(self) -> Floats:
        return self.wins + _ADDED_WINS * (self.clean_sweeps | self.clean_sweeps.T)


def log_odds(wins: Floats) -> Floats:
    """``log(w_ij / w_ji)``, or 0 for a pair that never met."""
    with np.errstate(divide="ignore"):
        logs = np.log(np.where(wins + wins.T > 0, wins, 1.0))
    return np.asarray(logs - logs.T)


def _require_one_group(games: Floats, names: Sequence[str]) -> None:
    """Any two competitors must be linked by a chain of games."""
    linked = _reachable(games > 0)[0]
    if linked.all():
        return
    smaller_part = np.flatnonzero(linked if 2 * linked.sum() < len(names) else ~linked).tolist()
    group = ", ".join(names[index] for index in smaller_part[:_MOST_NAMED])
    if len(smaller_part) > _MOST_NAMED:
        group += f" and {len(smaller_part) - _MOST_NAMED} more"
    raise InputError(
        f"{group} never played any of the other competitors, so the two groups cannot be compared. "
        "Add a game between them, or leave one group out."
    )


def _reachable(links: Bools) -> Bools:
    """Whether a chain of ``links`` leads from the row to the column (Warshall's algorithm)."""
    reach = links | np.eye(len(links), dtype=bool)
    for middle in range(len(links)):
        reach = reach | (reach[:, [middle]] & reach[middle])
    return reach
