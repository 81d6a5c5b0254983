"""Where a matrix comes from: the vowel plane in words, and in a report."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE, winner_differs
from hnbapp.coupling.plane import Spot, cycle_in, undefeated_in
from hnbapp.coupling.problem import Problem
from hnbapp.report.content import Report
from hnbapp.report.marks import PLOT_SIZE
from hnbapp.report.pairwise.matrix import matrix_report
from hnbapp.report.pairwise.plane_picture import (
    LINES_NOTE,
    POINT_ENTRY,
    TITLE,
    PlanePicture,
    plane_plot,
    the_point,
)
from hnbapp.report.pairwise.words import verdict


def _quoted(names: Sequence[str]) -> list[str]:
    """Words such as “had” would otherwise read as part of the sentence."""
    return [f"“{name}”" for name in names]


def origin(spot: Spot) -> str:
    return f"These are the vowel classifiers' answers at {_position(spot)}."


def results(spot: Spot, problem: Problem) -> str:
    """Who beats whom at the point. Four vowels have too many pairs, so only a cycle is then spelled out."""
    logits = problem.logits
    if cycle := cycle_in(logits):
        pairs = list(pairwise([*cycle, cycle[0]]))
    elif len(problem) == 3:
        pairs = [(i, j) if logits[i, j] > 0 else (j, i) for i, j in combinations(range(3), 2)]
    else:
        return f"The point is at {_position(spot)}."
    names = _quoted(problem.names)
    lines = [f"{names[winner]} beats {names[loser]}" for winner, loser in pairs]
    return "\n".join([f"At {_position(spot)}:", *lines])


def finding(problem: Problem, method: str | None) -> tuple[str, str]:
    """What one sees at the point: a headline, and more. ``method`` is the one whose regions are shown."""
    names = _quoted(problem.names)
    best = undefeated_in(problem.logits)
    if best is None:
        headline = "Here the pairs form a cycle, so no vowel wins all its pairs."
    elif cycle_in(problem.logits):
        headline = f"Here {names[best]} wins all its pairs, and the rest form a cycle."
    else:
        headline = f"Here {names[best]} wins {'both' if len(names) == 3 else 'all'} its pairs."
    if method is None:
        return headline, "Drag the point across a line, and that pair's cell passes 0.5."
    answer = problem.compare(method)
    usual = answer if method == HEADLINE[0] else problem.compare(HEADLINE[0])
    if winner_differs(answer.before, answer.after):
        headline = "Here the winner depends on when the priors are applied."
    elif winner_differs(usual.before, usual.after):
        headline = "Here both orders agree, though Bradley-Terry's do not."
    return headline, verdict(method, answer, names)


def plane_report(picture: PlanePicture, spot: Spot, problem: Problem, swept: int) -> Report:
    """The plane, and then all about the point's matrix."""
    rest = matrix_report(problem, swept=swept, methods=list(dict.fromkeys([*HEADLINE, picture.method])))
    words = finding(problem, picture.method if picture.regions else None)
    source = (
        "Peterson and Barney (1952) measured the vowels. Each pair's classifier was trained on its two alone."
    )
    plot = plane_plot(picture, PLOT_SIZE)
    plot = replace(plot, moving=the_point(spot.place), key=[*plot.key, POINT_ENTRY])
    return replace(
        rest,
        title=TITLE,
        parts=[f"{origin(spot)} {source}", " ".join(words), plot, LINES_NOTE, *rest.parts],
        settings={**rest.settings, "Classifier": LEARNERS[spot.learner]},
    )


def _position(spot: Spot) -> str:
    return f"F1\xa0=\xa0{spot.f1:,}\xa0Hz and F2\xa0=\xa0{spot.f2:,}\xa0Hz"
