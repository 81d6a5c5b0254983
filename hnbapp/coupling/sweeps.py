"""A problem's answers over a whole range of priors."""

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.classical import bradley_terry, row_average
from hnbapp.coupling.logits import normalised, reweighted
from hnbapp.coupling.methods import Coupled, winner_differs
from hnbapp.coupling.problem import Problem, with_share

# Closer together at the ends, where the curves bend most. A prior of exactly 0 or 1 is not feasible.
SWEEP_SHARES: Floats = np.clip((1 - np.cos(np.linspace(0, np.pi, 41))) / 2, 1e-6, 1 - 1e-6)


def sweep(problem: Problem, method: str, index: int) -> Coupled:
    """The answers ``[share, class]`` as one class's prior goes through ``SWEEP_SHARES``."""
    return problem.compare(method, with_share(problem.priors, index, SWEEP_SHARES))


def bradley_terry_flips(problem: Problem, priors: Floats) -> Bools:
    """For each of ``priors [..., class]``, whether the order changes Bradley-Terry's winner."""
    if problem.counts:
        answer = problem.compare("bradley_terry", priors)
        return winner_differs(answer.before, answer.after)
    # With the priors innermost in memory, sums over a few classes are long vector operations.
    log_q = np.asfortranarray(np.log(priors / problem.trained))
    # With pairs of equal weight, Bradley-Terry ranks classes as their row sums do, so no fit is needed.
    before = normalised(row_average(reweighted(problem.logits, log_q)))
    return winner_differs(before, normalised(bradley_terry(problem.logits) + log_q))
