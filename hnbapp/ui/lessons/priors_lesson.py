"""The lesson on the Pairwise tab."""

from hnbapp.ui.lessons.lesson import Lesson, Step
from hnbapp.ui.lessons.stage import Stage


def _show(stage: Stage, preset: str, *, equal_priors: bool = False) -> None:
    state = stage.pairwise()
    state.set_sweeping(False)
    state.show("compare")
    state.matrix.load_example(preset)
    if equal_priors:
        state.matrix.set_priors(None)


def _name(stage: Stage, index: int) -> str:
    return stage.pairwise().matrix.problem.names[index]


def _winners(stage: Stage, method: str) -> tuple[int, int]:
    """With the priors applied before combining, and after."""
    comparison = stage.pairwise().matrix.comparison(method)
    return int(comparison.before.argmax()), int(comparison.after.argmax())


def _gap(stage: Stage, method: str) -> float:
    return float(stage.pairwise().matrix.comparison(method).gap)


def _flip(stage: Stage) -> str:
    before, after = (_name(stage, index) for index in _winners(stage, "bradley_terry"))
    return (
        f"Bradley-Terry picks {before} with the priors before, and {after} with them after. Its answers are "
        f"{_gap(stage, 'bradley_terry'):.3f} apart; the covariant method's, {_gap(stage, 'covariant'):.3f}. "
        "Drag a prior to see."
    )


PRIORS = Lesson(
    "Priors before or after",
    "Does the order of Bayes' rule matter?",
    (
        Step(
            lambda stage: _show(stage, "winner_flips", equal_priors=True),
            lambda stage: (
                "Each cell of the matrix is one two-class classifier's answer. Bradley-Terry combines them "
                f"into a posterior.\n\nSuppose we learn that {_name(stage, 2)} is common. We can correct "
                "every pair and then combine, or combine and then correct. Can the order change the winner?"
            ),
            ("No: Bayes' rule is Bayes' rule", "Yes"),
        ),
        Step(
            lambda stage: _show(stage, "winner_flips"),
            lambda stage: (
                f"{_flip(stage)}\n\nThe covariant method never has a gap. Now let one class win both its "
                "pairs clearly, while the other two classes' classifier is extremely sure. Will the "
                "covariant method pick the undefeated class?"
            ),
            ("Yes", "No"),
            lambda stage: int(len(set(_winners(stage, "bradley_terry"))) == 2),
        ),
        Step(
            lambda stage: _show(stage, "overconfident_bystander"),
            lambda stage: (
                f"{_name(stage, 0)} wins both its pairs. Bradley-Terry picks "
                f"{_name(stage, _winners(stage, 'bradley_terry')[0])}; the covariant method picks "
                f"{_name(stage, _winners(stage, 'covariant')[0])}. It averages log-odds, so one extreme cell "
                "can outweigh the rest. That is the price of having no gap.\n\nMonte Carlo shows when it is "
                "worth paying."
            ),
            answer=lambda stage: int(_winners(stage, "covariant")[0] != 0),
        ),
    ),
)
