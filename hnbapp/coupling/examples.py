"""Small problems that each show one thing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.coupling.checks import letters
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

    def problem(self, *, seed: int = 0, classes: int = 3) -> Problem:
        """``seed`` and ``classes`` matter only to the random example."""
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
        "Consistent",
        "These pairs all come from one posterior, so no prior can make the two orders disagree.",
        _TREES[:3],
        (0.6, 0.75, 2 / 3),
        (0.1, 0.2, 0.7),
    ),
    "rock_paper_scissors": Example(
        "Rock-paper-scissors",
        "The pairs favour nobody, so the answer should be the prior. Bradley-Terry can miss it.",
        ("Rock", "Paper", "Scissors"),
        (0.1, 0.9, 0.1),
        (0.6, 0.3, 0.1),
    ),
    "winner_flips": Example(
        "Winner flips",
        "Drag a prior: Bradley-Terry's two answers part, while the covariant method's stay together.",
        _TREES[:3],
        (0.4, 0.2, 0.9),
        (0.1, 0.2, 0.7),
    ),
    "undefeated_loses": Example(
        "The undefeated class loses",
        "{0} wins every pair, narrowly, yet both methods prefer {1} for its one crushing win. Tick Voting.",
        _TREES,
        (0.56, 0.51, 0.6, 0.96, 0.44, 0.59),
    ),
    "overconfident_bystander": Example(
        "Overconfident bystander",
        "{0} clearly wins both its pairs, but the 0.999 of {1} against {2} misleads the covariant method.",
        _TREES[:3],
        (0.8, 0.8, 0.999),
    ),
    "random": Example(
        "Random",
        "Random pairs contradict each other, yet the covariant gap is zero. Choose again for a new draw.",
    ),
}
