"""Small problems that each show one thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from hnbapp.coupling.checks import letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.logits import logit, mirrored
from hnbapp.coupling.problem import Problem

_TREES = ("Ash", "Birch", "Cedar", "Elm")


@dataclass(frozen=True)
class Example:
    title: str
    notice: str
    """What to look for; ``{0}`` stands for the first class's name."""
    names: Sequence[str] = ()
    upper: Sequence[float] = ()
    """The upper triangle of ``r``, row by row; empty for a random matrix."""
    priors: Sequence[float] | None = None
    wins: Sequence[Sequence[int]] = ()
    """Counts of games won, in place of ``upper``."""

    def problem(self, *, seed: int = 0, classes: int = 3) -> Problem:
        """``seed`` and ``classes`` matter only to the random example."""
        if self.wins:
            return Problem.of(
                self.names, WinCounts.of(np.array(self.wins, dtype=float), self.names), self.priors
            )
        if self.upper:
            return _from_upper(self.names, self.upper, self.priors)
        random = np.random.default_rng(seed)
        upper = random.integers(5, 96, classes * (classes - 1) // 2) / 100
        return _from_upper(letters(classes), upper.tolist(), random.integers(1, 11, classes).tolist())


def _from_upper(names: Sequence[str], upper: Sequence[float], priors: Sequence[float] | None) -> Problem:
    logits = np.zeros((len(names), len(names)))
    logits[np.triu_indices(len(names), 1)] = logit(np.array(upper))
    return Problem.of(names, mirrored(logits), priors)


OPENING = "winner_flips"
EXAMPLES = {
    "consistent": Example(
        "Pairs that agree",
        "These pairs all come from one posterior, so both orders give the same answer for any priors.",
        _TREES[:3],
        (0.6, 0.75, 2 / 3),
        (0.1, 0.2, 0.7),
    ),
    "rock_paper_scissors": Example(
        "Rock-paper-scissors",
        "The pairs favour no class, so the answer should equal the priors. "
        "Bradley-Terry misses them when the priors come before.",
        ("Rock", "Paper", "Scissors"),
        (0.1, 0.9, 0.1),
        (0.6, 0.3, 0.1),
    ),
    "winner_flips": Example(
        "The winner flips",
        "Drag a prior: Bradley-Terry's two answers move apart. The covariant method's stay equal.",
        _TREES[:3],
        (0.4, 0.2, 0.9),
        (0.1, 0.2, 0.7),
    ),
    "undefeated_loses": Example(
        "The undefeated class loses",
        "{0} narrowly wins every pair, but both methods prefer {1}, which has one very large win.",
        _TREES,
        (0.56, 0.51, 0.6, 0.96, 0.44, 0.59),
    ),
    "overconfident_bystander": Example(
        "One overconfident pair",
        "{0} clearly wins both its pairs, but the 0.999 of {1} against {2} misleads the covariant method.",
        _TREES[:3],
        (0.8, 0.8, 0.999),
    ),
    "season": Example(
        "Counts of wins",
        "Each cell counts games won. Bradley-Terry gives more weight to the pairs that played more games.",
        _TREES,
        wins=((0, 7, 3, 0), (5, 0, 9, 2), (8, 2, 0, 3), (0, 4, 0, 0)),
        priors=(0.1, 0.2, 0.3, 0.4),
    ),
    "random": Example(
        "Random",
        "Random pairs contradict each other, but the covariant gap stays 0. Choose this again for new ones.",
    ),
}


@cache
def sample_season() -> str:
    """A made-up league as a list of games, in which each team is at home to each other twice."""
    teams = ["Ash", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Oak", "Willow"]
    random = np.random.default_rng(1)
    attack = dict(zip(teams, np.exp(random.normal(0.25, 0.45, len(teams))), strict=True))
    lines = ["Match,Home,Away,Score"]
    for number, (home, away) in enumerate(random.permutation(2 * list(permutations(teams, 2))), start=1):
        lines.append(f"{number},{home},{away},{random.poisson(attack[home])}-{random.poisson(attack[away])}")
    return "\n".join(lines)
