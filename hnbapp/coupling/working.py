"""The numbers on the way to an answer: the square, the proof of Theorem 1, and Bradley-Terry's iteration."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.covariant import covariant
from hnbapp.coupling.logits import differences, normalised, probabilities, reweighted, total_variation
from hnbapp.coupling.methods import Coupled
from hnbapp.coupling.problem import Problem

CYCLE = ((0, 1, 2), (1, 2, 0))
"""The rows and the columns of the pairs 12, 23 and 31."""
MOST_ROUNDS = 200
SETTLED = 0.0005
"""How near the answer a round must come, in total variation, to look the same at three decimals."""


@dataclass(frozen=True)
class Square:
    """The two routes from a matrix to a posterior under new priors."""

    matrix: Floats
    """``r_ij``, ``[class, class]``; NaN where the method has no pair to use."""
    q: Floats
    """New prior / trained prior, ``[class]``."""
    reweighted: Floats
    """``q_i r_ij / (q_i r_ij + q_j r_ji)``: equation 6."""
    answer: Coupled


def square(problem: Problem, method: str) -> Square:
    logits, games = problem.given_to(method)
    unused = np.eye(len(problem), dtype=bool) if games is None else games == 0
    return Square(
        matrix=np.where(unused, np.nan, probabilities(logits)),
        q=np.exp(problem.log_q),
        reweighted=np.where(unused, np.nan, probabilities(reweighted(logits, problem.log_q))),
        answer=problem.compare(method),
    )


@dataclass(frozen=True)
class Proof:
    """Theorem 1 on one matrix of three classes. Odds are those of the ``CYCLE``, kept as logs, ``[3]``."""

    log_odds: Floats
    log_odds_under_priors: Floats
    """After the problem's own priors. They sum to the same as ``log_odds``, as those of any priors do."""
    log_q: Floats
    """The weights that make the three odds equal: ``-s``, where ``s`` holds the rows' mean logits."""
    symmetric_log_odds: Floats
    uniform: Floats
    """The only answer that treats the three classes alike."""
    posterior: Floats
    """``uniform / q``, normalised: the answer for the matrix itself."""


def cycle_order(logits: Floats) -> list[int]:
    """Three classes in the order in which the odds of each against the next multiply to 1 or more."""
    return [0, 1, 2] if logits[CYCLE].sum() > -1e-9 else [0, 2, 1]


def proof(problem: Problem) -> Proof:
    logits = problem.logits
    uniform = np.full(3, 1 / 3)
    log_q = -covariant(logits)
    return Proof(
        log_odds=logits[CYCLE],
        log_odds_under_priors=reweighted(logits, problem.log_q)[CYCLE],
        log_q=log_q,
        symmetric_log_odds=reweighted(logits, log_q)[CYCLE],
        uniform=uniform,
        posterior=normalised(np.log(uniform) - log_q),
    )


@dataclass(frozen=True)
class Round:
    """A round of Hastie and Tibshirani's iteration: ``p_i ← p_i Σ n_ij r_ij / Σ n_ij p_i / (p_i + p_j)``."""

    guess: Floats
    """``p``, ``[class]``."""
    predicted: Floats
    """``p_i / (p_i + p_j)``, ``[class, class]``; NaN where there is no pair."""
    expected: Floats
    """The wins that the guess predicts for each class."""
    observed: Floats
    """The wins in the matrix."""
    improved: Floats
    """``guess * observed / expected``, normalised."""
    distance: float
    """The total variation between ``improved`` and the answer that the rounds approach."""

    @property
    def has_settled(self) -> bool:
        return self.distance < SETTLED


def bradley_terry_rounds(problem: Problem) -> list[Round]:
    """From equal strengths until they settle, on the matrix with the new priors applied.

    This classic iteration is easy to follow, but slow near 0 and 1. ``classical.bradley_terry`` reaches the
    same answer by Newton's method.
    """
    logits, games = problem.given_to("bradley_terry")
    games = 1 - np.eye(len(problem)) if games is None else games
    observed = (games * probabilities(reweighted(logits, problem.log_q))).sum(axis=1)
    answer = problem.compare("bradley_terry").before
    guess = np.full(len(problem), 1 / len(problem))
    rounds: list[Round] = []
    for _ in range(MOST_ROUNDS):
        predicted = probabilities(differences(np.log(guess)))
        expected = (games * predicted).sum(axis=1)
        improved = np.maximum(guess * observed / expected, 1e-300)
        improved /= improved.sum()
        distance = float(total_variation(improved, answer))
        rounds.append(
            Round(guess, np.where(games > 0, predicted, np.nan), expected, observed, improved, distance)
        )
        if rounds[-1].has_settled:
            break
        guess = improved
    return rounds
