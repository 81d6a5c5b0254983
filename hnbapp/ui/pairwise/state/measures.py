"""What a caption can quote of the Pairwise tab."""

from functools import partial

import numpy as np

from hnbapp.coupling.methods import leaders, winner_differs
from hnbapp.coupling.plane import undefeated_in
from hnbapp.report.pairwise.words import NO_GAP, gap_text, odds_text, winner
from hnbapp.report.pairwise.working import Cycle, proof_slides
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.state.scenes import Measure, yes_or_no

_METHODS = {"bt": "bradley_terry", "covariant": "covariant"}


def _class(place: int, state: PairwiseState) -> str | None:
    names = state.shown_matrix.problem.names
    return names[place] if place < len(names) else None


def _winner(method: str, route: str, state: PairwiseState) -> str:
    matrix = state.shown_matrix
    return winner(matrix.comparison(method)._asdict()[route], matrix.problem.names)


def _gap(method: str, state: PairwiseState) -> str:
    return gap_text(float(state.shown_matrix.comparison(method).gap))


def _has_gap(method: str, state: PairwiseState) -> str:
    return yes_or_no(state.shown_matrix.comparison(method).gap >= NO_GAP)


def _flips(method: str, state: PairwiseState) -> str:
    answer = state.shown_matrix.comparison(method)
    return yes_or_no(winner_differs(answer.before, answer.after))


def _cycle_sums(state: PairwiseState) -> list[float]:
    """The summed log-odds without and with the new priors, of the cycle that Theorem 1 draws."""
    slides = proof_slides(state.shown_matrix.problem)
    panels = slides[0].panels if slides else []
    return [float(panel.log_odds.sum()) for panel in panels if isinstance(panel, Cycle)]


def _cycle(place: int, state: PairwiseState) -> str | None:
    sums = _cycle_sums(state)
    return odds_text(sums[place]) if sums else None


def _priors_change_cycle(state: PairwiseState) -> str | None:
    sums = _cycle_sums(state)
    return yes_or_no(not np.isclose(sums[0], sums[1])) if sums else None


def _has_undefeated(state: PairwiseState) -> str:
    return yes_or_no(undefeated_in(state.shown_matrix.problem.logits) is not None)


def _picks_undefeated(method: str, state: PairwiseState) -> str | None:
    matrix = state.shown_matrix
    best = undefeated_in(matrix.problem.logits)
    return None if best is None else yes_or_no(leaders(matrix.comparison(method).plain)[best])


def _has_strip(state: PairwiseState) -> str | None:
    if state.view != "plane" or not state.plane.is_ready:
        return None
    regions = state.plane.picture.regions
    return yes_or_no(regions.strips) if regions else None


def _of_method(key: str, method: str) -> dict[str, Measure[PairwiseState]]:
    return {
        f"{key}_winner": Measure("The method's winner with no new priors", partial(_winner, method, "plain")),
        f"{key}_before": Measure(
            "Its winner with the priors before combining", partial(_winner, method, "before")
        ),
        f"{key}_after": Measure("Its winner with the priors after", partial(_winner, method, "after")),
        f"{key}_gap": Measure("The gap between those two answers", partial(_gap, method)),
        f"{key}_has_gap": Measure("Whether there is a gap", partial(_has_gap, method)),
        f"{key}_flips": Measure("Whether the order changes the winner", partial(_flips, method)),
        f"{key}_picks_undefeated": Measure(
            "Whether it picks the class that wins all its pairs", partial(_picks_undefeated, method)
        ),
    }


MEASURES: dict[str, Measure[PairwiseState]] = {
    **{f"class_{place + 1}": Measure("The name of that class", partial(_class, place)) for place in range(4)},
    **{name: each for key, method in _METHODS.items() for name, each in _of_method(key, method).items()},
    "cycle": Measure("The product of the three odds around the cycle", partial(_cycle, 0)),
    "cycle_with_priors": Measure("The same after the new priors", partial(_cycle, 1)),
    "priors_change_cycle": Measure("Whether those two products differ", _priors_change_cycle),
    "has_undefeated": Measure("Whether some class wins all its pairs", _has_undefeated),
    "has_strip": Measure("Whether the order changes the winner anywhere on the vowel plane", _has_strip),
}
