"""Competitors in order of Bradley-Terry's strength, each with a 95 % interval."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.wilson import Z_95
from hnbapp.coupling.classical import bradley_terry
from hnbapp.coupling.counts import WinCounts, log_odds
from hnbapp.coupling.covariant import covariant
from hnbapp.coupling.logits import differences, normalised, probabilities
from hnbapp.coupling.problem import Problem

# Each competitor gets this many imaginary draws, shared among its opponents. They keep an unbeaten
# competitor's interval finite, and offset the way in which few games exaggerate the differences.
_IMAGINARY_DRAWS = 1.5
# Even a list of nothing but draws leaves some doubt.
_LEAST_DISPERSION = 0.25
_TIE = 1e-7


@dataclass(frozen=True)
class Standing:
    """One competitor's line in the ranking."""

    name: str
    rank: int
    """From 1. Equally strong competitors share a rank."""
    won: float
    drawn: float
    lost: float
    strength: float
    """The strengths add up to 1, and ``i`` beats ``j`` with probability ``p_i / (p_i + p_j)``."""
    low: float
    high: float
    covariant: float
    """The covariant method's strength."""


@dataclass(frozen=True, eq=False)
class Ranking:
    standings: list[Standing]
    """Best first."""
    level_with_leader: list[str]
    """The others whom the leader is not clearly ahead of."""

    def records(self) -> list[dict[str, Any]]:
        """Bradley-Terry's ranking as plain values."""
        rows = map(asdict, self.standings)
        return [{key: value for key, value in row.items() if key != "covariant"} for row in rows]


def rank_games(problem: Problem) -> Ranking:
    counts = problem.counts
    assert counts
    strengths = normalised(bradley_terry(*counts.for_bradley_terry))
    covariant_strengths = normalised(covariant(problem.logits))
    scores, covariance = _scores_and_covariance(counts)
    low, high = _intervals(scores, covariance)
    drawn = counts.drawn.sum(axis=1)
    ranks = 1 + (strengths > strengths[:, None] * (1 + _TIE)).sum(axis=1)
    order = np.argsort(ranks, kind="stable").tolist()
    standings = [
        Standing(
            name=problem.names[i],
            rank=int(ranks[i]),
            won=_whole_if_possible(counts.wins[i].sum() - drawn[i] / 2),
            drawn=_whole_if_possible(drawn[i]),
            lost=_whole_if_possible(counts.wins[:, i].sum() - drawn[i] / 2),
            strength=float(strengths[i]),
            low=float(min(low[i], strengths[i])),
            high=float(max(high[i], strengths[i])),
            covariant=float(covariant_strengths[i]),
        )
        for i in order
    ]
    leader = order[0]
    variances = covariance[leader, leader] + np.diag(covariance) - 2 * covariance[leader]
    is_level = scores[leader] - scores <= Z_95 * np.sqrt(np.abs(variances))
    return Ranking(standings, [problem.names[i] for i in order[1:] if is_level[i]])


def _scores_and_covariance(counts: WinCounts) -> tuple[Floats, Floats]:
    """The log strengths, and their covariance from the curvature of the likelihood (Fisher's information)."""
    shares = counts.games / counts.games.sum(axis=1)
    wins = counts.wins + _IMAGINARY_DRAWS * (shares + shares.T) / 4
    games = wins + wins.T
    scores = bradley_terry(log_odds(wins), games)
    expected = probabilities(differences(scores))
    variances = games * expected * expected.T
    information = np.diag(variances.sum(axis=1)) - variances
    # A draw lies halfway between a win and a loss, so it takes 1/4 off the variance of a game's result.
    dispersion = max(_LEAST_DISPERSION, 1 - counts.drawn.sum() / 4 / variances.sum())
    # Only differences of scores are known. Adding a constant picks the scores whose mean is fixed.
    return scores, dispersion * np.linalg.inv(information + information.trace() / information.size)


def _intervals(scores: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """Normal intervals for each competitor's log-odds against all the others together (the delta method)."""
    own = np.eye(len(scores), dtype=bool)
    others = np.where(own, -np.inf, scores)
    centres = scores - np.logaddexp.reduce(others, axis=1)
    gradients = own - normalised(others)
    margins = Z_95 * np.sqrt(np.abs((gradients @ covariance * gradients).sum(axis=1)))
    return probabilities(centres - margins), probabilities(centres + margins)


def _whole_if_possible(games: float) -> float:
    return int(games) if games == int(games) else float(games)
