"""What the combining results mean, in plain sentences."""

from collections.abc import Sequence

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.covariant import inconsistency, residuals
from hnbapp.coupling.methods import METHODS, Coupled, leaders, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.simulation import Estimate, Outcome
from hnbapp.coupling.working import cycle_order
from hnbapp.plurals import counted
from hnbapp.report import palette
from hnbapp.report.names import short

NO_GAP = 1e-9
"""A gap below this is rounding error."""
"""Marks a contradiction, and the priors at which the order changes the winner."""

# In log-odds: less than rounding the cells to three places would cause.
_CONSISTENT = 0.003
_MOST_MARKED_PAIRS = 3
_LARGEST_LOG = 700
_IN_SENTENCES = {
    "covariant": "the covariant method",
    "covariant_robust": "the robust covariant method",
    "price": "the method of Price et al.",
    "row_average": "the row average",
    "voting": "voting",
}


def gap_text(gap: float) -> str:
    return "0" if gap < NO_GAP else f"{gap:.3f}" if gap >= 0.0005 else "under 0.001"


def figure(value: float) -> str:
    """Three significant digits, or every digit before the point."""
    return format(value, ",.0f" if 100 <= value < 1e6 else ".3g")


def odds_text(log_odds: float) -> str:
    """As ``figure``, for a number that may be too large or too small to hold."""
    if abs(log_odds) < _LARGEST_LOG:
        return figure(np.exp(log_odds))
    power, rest = divmod(log_odds / np.log(10), 1)
    return f"{10**rest:.3g}e{power:+.0f}"


def method_name(method: str) -> str:
    """As it reads inside a sentence."""
    return _IN_SENTENCES.get(method, METHODS[method].title)


def method_colour(method: str) -> int:
    return palette.method(list(METHODS).index(method))


def share_text(share: float) -> str:
    return "none" if not share else "under 1 %" if share < 0.01 else f"{100 * share:.0f} %"


def winner(p: Floats, names: Sequence[str]) -> str:
    """The winner's name, or those of the classes that tie."""
    leading = [short(names[index]) for index in np.flatnonzero(leaders(p)).tolist()]
    if len(leading) > 2:
        return f"a tie of {len(leading)} classes"
    return " and ".join(leading) + (" (tied)" if len(leading) > 1 else "")


def verdict(method: str, answer: Coupled, names: Sequence[str]) -> str:
    title = method_name(method)[0].upper() + method_name(method)[1:]
    before, after = winner(answer.before, names), winner(answer.after, names)
    if winner_differs(answer.before, answer.after):
        return f"{title}'s winner flips: {before} with priors before, {after} with priors after."
    if answer.gap < NO_GAP and np.array_equal(answer.plain, answer.after):
        return f"{title} picks {before}."
    if answer.gap < NO_GAP:
        return f"{title} gives the same answer in either order, and picks {before}."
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
        return "The pairs agree with each other: one posterior explains them all."
    size = float(inconsistency(problem.logits))
    start = f"The pairs contradict each other (inconsistency {size:.2f})."
    if len(problem) == 3:
        order = cycle_order(problem.logits)
        cycle = " → ".join(names[index] for index in (*order, order[0]))
        return f"{start} Around the cycle {cycle} the odds multiply to {odds_text(3 * size)}, not 1."
    listed = ", ".join(f"{names[i]} against {names[j]}" for i, j in pairs)
    return f"{start} These fit the rest least: {listed}."


def counts_notes(problem: Problem) -> list[str]:
    """What each method does about clean sweeps and about pairs that never met."""
    if (counts := problem.counts) is None:
        return []

    def first_of(cells: Bools, form: str) -> str:
        (i, j), more = np.argwhere(cells)[0].tolist(), int(cells.sum()) - 1
        others = f" (and {counted(more, 'more such pair')})" if more else ""
        return form.format(short(problem.names[i]), short(problem.names[j])) + others

    notes = []
    if counts.clean_sweeps.any():
        remedy = (
            "The covariant method needs finite odds, so it adds half a win to each side. "
            "Bradley-Terry uses the games as they are."
            if counts.has_maximum
            else "Some competitors never lost, or never won, against the rest. So that their strengths stay "
            "finite, half a win is added to each side of every such pair."
        )
        notes.append(f"{first_of(counts.clean_sweeps, '{} won every game against {}')}. {remedy}")
    if counts.never_met.any():
        notes.append(
            f"{first_of(np.triu(counts.never_met), '{} and {} never met')}. Bradley-Terry leaves such a pair "
            "out. The covariant method assumes the odds that the other pairs imply."
        )
    return notes


def simulation_verdict(outcome: Outcome) -> str:
    """Where the covariant method's interval lies clear of Bradley-Terry's, on either side."""
    ours, theirs = outcome.accuracy["covariant"], outcome.accuracy["bradley_terry"]

    def widest_lead(ahead: Estimate, behind: Estimate, verb: str) -> list[str]:
        clear = ahead.low > behind.high
        at = int(np.argmax(np.where(clear, ahead.mean - behind.mean, -1)))
        figures = f"{100 * ours.mean[at]:.0f} % of trials, against {100 * theirs.mean[at]:.0f} %"
        where = f"At noise {outcome.levels[at]:g} it finds the winner in {figures}"
        sentence = f"The covariant method {verb} Bradley-Terry. {where}."
        return [sentence] if clear.any() else []

    found = widest_lead(theirs, ours, "loses to") + widest_lead(ours, theirs, "beats")
    return (
        " ".join(found) or "The covariant method and Bradley-Terry find the winner about equally often here."
    )


def simulation_reason(outcome: Outcome) -> str:
    if outcome.experiment.noise == "r":
        reason = (
            "This noise can push a pair close to 0 or 1. Its huge log-odds then mislead the covariant method."
        )
    else:
        reason = (
            "The covariant method averages log-odds, so noise of one size on all the log-odds suits it best."
        )
    gap = outcome.gap["bradley_terry"].mean.max()
    return f"{reason} Its gap is always 0, while Bradley-Terry's reaches {gap_text(gap)}."
