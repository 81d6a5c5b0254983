"""What the combining results mean, in plain sentences."""

from collections.abc import Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.covariant import inconsistency, residuals
from hnbapp.coupling.methods import METHODS, Coupled, leaders, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.simulation import Estimate, Outcome

NO_GAP = 1e-9
"""A gap below this is rounding error."""

# In log-odds: less than rounding the cells to three places would cause.
_CONSISTENT = 0.003
_MOST_MARKED_PAIRS = 3
_LONGEST_NAME = 24


def short(name: str) -> str:
    """A name cut to fit inside a sentence."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def gap_text(gap: float) -> str:
    return "0" if gap < NO_GAP else f"{gap:.3f}" if gap >= 0.0005 else f"{gap:.0e}"


def winner(p: Floats, names: Sequence[str]) -> str:
    """The winner's name, or those of the classes that tie."""
    leading = [short(names[index]) for index in np.flatnonzero(leaders(p)).tolist()]
    if len(leading) > 2:
        return f"a tie of {len(leading)}"
    return " and ".join(leading) + (" (tied)" if len(leading) > 1 else "")


def verdict(method: str, answer: Coupled, names: Sequence[str]) -> str:
    title = "The covariant method" if method == "covariant" else METHODS[method].title
    before, after = winner(answer.before, names), winner(answer.after, names)
    if winner_differs(answer.before, answer.after):
        return f"{title}'s winner flips: {before} with priors before, {after} with priors after."
    if answer.gap < NO_GAP and np.array_equal(answer.plain, answer.after):
        return f"{title} picks {before}." + " The priors change nothing yet." * (method != "covariant")
    if answer.gap < NO_GAP:
        return f"{title} gives one answer in either order: {before}."
    return f"{title} picks {before} in either order, but with a gap of {gap_text(float(answer.gap))}."


def contradicting_pairs(problem: Problem) -> list[tuple[int, int]]:
    """The cells that say more than the rest of the matrix bears out: the cycle, or else the worst pairs."""
    left_over = residuals(problem.logits)
    worst = np.argsort(-left_over, axis=None, kind="stable")[:_MOST_MARKED_PAIRS]
    least = max(_CONSISTENT, 0.6 * left_over.max())
    return [divmod(int(cell), len(problem)) for cell in worst if left_over.flat[cell] > least]


def contradiction(problem: Problem) -> str:
    pairs, names = contradicting_pairs(problem), [short(name) for name in problem.names]
    if not pairs:
        return "Consistent: one posterior explains every pair."
    size = float(inconsistency(problem.logits))
    if len(problem) == 3:
        cycle = " → ".join(names[index] for index in ((0, 1, 2, 0) if (0, 1) in pairs else (0, 2, 1, 0)))
        odds = _odds_text(3 * size)
        return f"Inconsistency {size:.2f}. Round the cycle {cycle} the odds multiply to {odds}, not 1."
    listed = ", ".join(f"{names[i]} over {names[j]}" for i, j in pairs)
    return f"Inconsistency {size:.2f}. Most at odds with the rest: {listed}."


def _odds_text(log_odds: float) -> str:
    if log_odds > np.log(1e6):
        return "over a million"
    return format(np.exp(log_odds), ".3g" if log_odds < np.log(100) else ",.0f")


def simulation_verdict(outcome: Outcome) -> str:
    """Where the covariant method's interval lies clear of Bradley-Terry's, on either side."""
    ours, theirs = outcome.accuracy["covariant"], outcome.accuracy["bradley_terry"]

    def widest_lead(ahead: Estimate, behind: Estimate, verb: str) -> list[str]:
        clear = ahead.low > behind.high
        at = int(np.argmax(np.where(clear, ahead.mean - behind.mean, -1)))
        figures = f"{ours.mean[at]:.0%} against {theirs.mean[at]:.0%}".replace("%", " %")
        where = f"at noise {outcome.levels[at]:g}"
        sentence = f"The covariant method {verb} Bradley-Terry: {figures} {where}."
        return [sentence] if clear.any() else []

    found = widest_lead(theirs, ours, "loses to") + widest_lead(ours, theirs, "beats")
    return (
        " ".join(found) or "The covariant method and Bradley-Terry find the winner about equally often here."
    )


def simulation_reason(outcome: Outcome) -> str:
    if outcome.experiment.noise == "r":
        reason = "Noise on r can push a pair to the clip, and one huge log-odds sways the covariant mean."
    else:
        reason = "Even noise on the log-odds is what the covariant method's least squares assumes."
    gap = outcome.gap["bradley_terry"].mean.max()
    return f"{reason} Its gap is zero throughout, while Bradley-Terry's reaches {gap_text(gap)}."
