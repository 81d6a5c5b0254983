"""What a caption can quote of the Pairwise tab."""

from functools import partial

from hnbapp.coupling.methods import winner_differs
from hnbapp.coupling.working import proof
from hnbapp.report.coupling_words import NO_GAP, gap_text, odds_text, winner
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


def _cycle(with_priors: bool, state: PairwiseState) -> str | None:
    problem = state.shown_matrix.problem
    if len(problem) < 3:
        return None
    found = proof(problem)
    return odds_text((found.log_odds_under_priors if with_priors else found.log_odds).sum())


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
    }


MEASURES: dict[str, Measure[PairwiseState]] = {
    **{f"class_{place + 1}": Measure("The name of that class", partial(_class, place)) for place in range(4)},
    **{name: each for key, method in _METHODS.items() for name, each in _of_method(key, method).items()},
    "cycle": Measure("The product of the three odds around the cycle", partial(_cycle, False)),
    "cycle_with_priors": Measure("The same after the new priors", partial(_cycle, True)),
}
