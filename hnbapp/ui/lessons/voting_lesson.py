"""The lesson on the Datasets tab: first the exact argument, then the same on real vowels."""

import numpy as np

from hnbapp.bayes import two_classes
from hnbapp.errors import InputError
from hnbapp.ui.lessons.lesson import Lesson, Step, nearest
from hnbapp.ui.lessons.stage import Stage

_DISTANCE = 1.0
_ONE_ROW = 100 * two_classes.one_row(_DISTANCE)
_TWO_VOTES, _PAIR = (
    100 * float(way(_DISTANCE, np.array([2]))[0]) for way in (two_classes.voting, two_classes.hnb)
)


def _show_theory(stage: Stage, ways: int) -> None:
    state = stage.datasets()
    state.theory.distance, state.theory.size = _DISTANCE, 2
    state.show("theory")
    state.theory.uncover(ways)


def _run_vowels(stage: Stage) -> None:
    state = stage.datasets()
    state.accuracy.kept, state.accuracy.picture, state.accuracy.all_rules = None, "curves", False
    state.accuracy.rule, state.accuracy.other = "hnb", "voting"
    state.run_sample("vowels")
    stage.when_settled(lambda: state.accuracy.select(5, "hnb"))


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
            lambda stage: _show_theory(stage, 1),
            lambda _: (
                f"Two classes overlap, so one row is classified correctly {_ONE_ROW:.0f} % of the time.\n\n"
                "Take two rows that share a class. Each votes, and a coin settles a tie. How often is the "
                "vote right?"
            ),
            ("As often as one row", "5 points more often", "15 points more often"),
        ),
        Step(
            lambda stage: _show_theory(stage, 2),
            lambda _: (
                f"Still {_TWO_VOTES:.0f} %. A second vote spoils as many right answers as it mends wrong "
                "ones, because a vote forgets how sure its row was.\n\nHNB multiplies the two rows' "
                "likelihoods instead. How often is it right?"
            ),
            ("As often as one row", "About 7 points more often", "About 20 points more often"),
            lambda _: nearest(_TWO_VOTES - _ONE_ROW, 0, 5, 15),
        ),
        Step(
            lambda stage: _show_theory(stage, 3),
            lambda _: (
                f"HNB reaches {_PAIR:.0f} %, and gains from every row. Voting gains only from every second "
                "row.\n\nNext come real recordings of ten vowels. How many votes will it take to match HNB "
                "on five rows?"
            ),
            ("Seven or fewer", "More than seven"),
            lambda _: nearest(_PAIR - _ONE_ROW, 0, 7, 20),
        ),
        Step(
            _run_vowels,
            lambda stage: (
                f"On five rows HNB gets {_right(stage, 'hnb', 5):.1f} % right. Seven votes get "
                f"{_right(stage, 'voting', 7):.1f} %, and ten get {_right(stage, 'voting', 10):.1f} %. "
                "Voting improves too, but it needs many more rows.\n\nPress D to draw a set and watch both "
                "rules, row by row."
            ),
            answer=lambda stage: int(_right(stage, "voting", 7) < _right(stage, "hnb", 5)),
        ),
    ),
)
