"""The lesson on the Datasets tab."""

from hnbapp.errors import InputError
from hnbapp.ui.lessons.lesson import Lesson, Step, nearest
from hnbapp.ui.lessons.stage import Stage


def _run(stage: Stage, size: int, sizes: tuple[int, ...], *, fresh: bool = False) -> None:
    state = stage.datasets()
    if fresh:
        state.open("sample:vowels")
    state.source.set_options(sizes=sizes)
    state.accuracy.show_all_rules(False)
    state.run()
    stage.when_settled(lambda: state.accuracy.select(size, "hnb"))


def _right(stage: Stage, rule: str, size: int) -> float:
    result = stage.datasets().accuracy.result
    if result is None or size not in result.sizes:
        raise InputError("The Datasets tab has no result for this step. Start the lesson again.")
    return 100 * result.score(size, rule).accuracy


VOTING = Lesson(
    "Why voting wastes evidence",
    "Are two votes better than one?",
    (
        Step(
            lambda stage: _run(stage, 1, (1,), fresh=True),
            lambda stage: (
                f"Each row here is one spoken vowel, and naive Bayes gets {_right(stage, 'hnb', 1):.0f} % of "
                "them right.\n\nTake two rows known to be the same vowel. Classify each, let them vote, and "
                "toss a coin on a tie. How often is the vote right?"
            ),
            ("As often as one row", "About 10 points more often", "About 20 points more often"),
        ),
        Step(
            lambda stage: _run(stage, 2, (1, 2)),
            lambda stage: (
                f"The vote of two gets {_right(stage, 'voting', 2):.0f} %, against "
                f"{_right(stage, 'hnb', 1):.0f} % for one row. If one row is right with chance σ, the vote "
                "is right with σ² + ½ · 2σ(1 − σ) = σ. A vote forgets how sure each row was.\n\nHNB "
                f"multiplies the likelihoods instead, and gets {_right(stage, 'hnb', 2):.0f} %. How many "
                "votes does it take to match HNB on five rows?"
            ),
            ("Five or fewer", "More than five"),
            lambda stage: nearest(_right(stage, "voting", 2) - _right(stage, "hnb", 1), 0, 10, 20),
        ),
        Step(
            lambda stage: _run(stage, 5, (1, 2, 3, 5, 7, 10, 15)),
            lambda stage: (
                f"On five rows HNB gets {_right(stage, 'hnb', 5):.1f} % and voting "
                f"{_right(stage, 'voting', 5):.1f} %; ten votes get {_right(stage, 'voting', 10):.1f} %. "
                "Voting improves too, but pays for it in rows.\n\nPress D to draw a set and watch both, row "
                "by row."
            ),
            answer=lambda stage: int(_right(stage, "voting", 5) < _right(stage, "hnb", 5)),
        ),
    ),
)
