"""The lesson on the Pairwise tab: the two routes, the proof of Theorem 1, and what covariance costs."""

from functools import partial

import numpy as np

from hnbapp.coupling.methods import Coupled, winner_differs
from hnbapp.coupling.working import Proof, proof
from hnbapp.report.coupling_words import NO_GAP, gap_text, odds_text, winner
from hnbapp.ui.lessons.lesson import Lesson, Step
from hnbapp.ui.lessons.stage import Stage

_COMMON = 2
"""The class whose prior is raised."""


def _show_working(part: str, step: int, stage: Stage, *, equal_priors: bool = False) -> None:
    state = stage.pairwise()
    state.show("working")
    state.matrix.load_example("winner_flips")
    if equal_priors:
        state.matrix.set_priors(None)
    state.working.show(part, step)


def _show_price(stage: Stage) -> None:
    state = stage.pairwise()
    state.show("working")
    state.matrix.load_example("overconfident_bystander")
    state.working.show("square", 1)


def _names(stage: Stage) -> tuple[str, ...]:
    return stage.pairwise().matrix.problem.names


def _answer(stage: Stage, method: str) -> Coupled:
    return stage.pairwise().matrix.comparison(method)


def _proof(stage: Stage) -> Proof:
    return proof(stage.pairwise().matrix.problem)


def _question(stage: Stage) -> str:
    return (
        "Each cell is the answer of one two-class classifier. Bradley-Terry combines the cells into one "
        f"posterior.\n\nNow we learn that {_names(stage)[_COMMON]} is common. We can reweight the pairs and "
        "then combine, or combine and then reweight. Can the order change the winner?"
    )


def _routes_miss(stage: Stage) -> str:
    names, answer = _names(stage), _answer(stage, "bradley_terry")
    prior = stage.pairwise().matrix.problem.priors[_COMMON]
    return (
        f"With {names[_COMMON]}'s prior at {100 * prior:.0f} %, Bradley-Terry picks "
        f"{winner(answer.before, names)} by one route and {winner(answer.after, names)} by the "
        "other. The gap "
        f"is {gap_text(float(answer.gap))}.\n\nThe covariant method averages each class's log-odds instead. "
        "Will its two routes meet?"
    )


def _routes_meet(stage: Stage) -> str:
    names, answer = _names(stage), _answer(stage, "covariant")
    return (
        f"The gap is {gap_text(float(answer.gap))}, and it stays so for any priors. Try some.\n\nTo see why, "
        f"multiply three odds: {names[0]} against {names[1]}, {names[1]} against {names[2]}, and {names[2]} "
        f"against {names[0]}. Will new priors change that product?"
    )


def _product(stage: Stage) -> str:
    found = _proof(stage)
    return (
        f"The product is {odds_text(found.log_odds.sum())} for the matrix, and "
        f"{odds_text(found.log_odds_under_priors.sum())} with the new priors. "
        "Reweighting only moves the odds "
        "from one pair to another.\n\nSo we can choose weights that make all three odds equal."
    )


def _symmetry(stage: Stage) -> str:
    return (
        "With the weights shown, all three odds are "
        f"{odds_text(_proof(stage).symmetric_log_odds[0])}. Nothing "
        "now tells the classes apart, so any fair method must give each of them one third."
    )


def _way_back(stage: Stage) -> str:
    names, posterior = _names(stage), _proof(stage).posterior
    return (
        f"Dividing by the weights gives {winner(posterior, names)} {100 * posterior.max():.0f} %. Every fair "
        "method with no gap must agree, so there is only one: "
        "this is Theorem 1.\n\nNow let one class clearly "
        "win both its pairs. Must this method pick it?"
    )


def _price(stage: Stage) -> str:
    names = _names(stage)
    ours, extreme = (
        winner(_answer(stage, "covariant").plain, names),
        stage.pairwise().matrix.probability(1, 2),
    )
    return (
        f"Here {names[0]} wins both its pairs, but the covariant method picks {ours}. The {extreme:.3f} of "
        f"{names[1]} against {names[2]} has such large log-odds that it outweighs the rest. "
        "That is the price "
        "of having no gap.\n\nReal classifiers shows what it costs on your own data."
    )


PRIORS = Lesson(
    "Priors before or after",
    "Does it matter when we apply the priors?",
    (
        Step(partial(_show_working, "square", 0, equal_priors=True), _question, ("No", "Yes")),
        Step(
            partial(_show_working, "square", 0),
            _routes_miss,
            ("Yes, exactly", "Only roughly"),
            lambda stage: int(winner_differs(*_answer(stage, "bradley_terry")[1:3])),
        ),
        Step(
            partial(_show_working, "square", 1),
            _routes_meet,
            ("Yes", "No"),
            lambda stage: int(_answer(stage, "covariant").gap >= NO_GAP),
        ),
        Step(
            partial(_show_working, "proof", 0),
            _product,
            answer=lambda stage: int(
                np.isclose(_proof(stage).log_odds.sum(), _proof(stage).log_odds_under_priors.sum())
            ),
        ),
        Step(partial(_show_working, "proof", 2), _symmetry),
        Step(partial(_show_working, "proof", 3), _way_back, ("Yes", "No")),
        Step(_show_price, _price, answer=lambda stage: int(_answer(stage, "covariant").plain.argmax() != 0)),
    ),
    needs_jobs=False,
)
