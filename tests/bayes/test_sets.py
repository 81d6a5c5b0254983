import numpy as np
import pytest

from hnbapp.bayes import learner, sets
from hnbapp.bayes.learner import Learner
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES, whole_set


@pytest.mark.parametrize("recipe", [Recipe(), Recipe(smoothing=0), Recipe(binning="gaussian")], ids=str)
@pytest.mark.parametrize("small_pieces", [False, True])
def test_many_sets_at_once_score_as_each_does_alone(recipe, small_pieces, monkeypatch):
    if small_pieces:
        monkeypatch.setattr(learner, "_ANSWER_VALUES", 100)
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=200)
    rows = rng.normal(size=(200, 4)) + labels[:, None]
    rows[rng.random(rows.shape) < 0.3] = np.nan
    model = Learner(recipe, np.zeros(4, dtype=bool), 3).add(rows, labels)
    rows[50] = 1e4
    sizes = rng.choice([1, 2, 3, 7, 90], size=60)
    starts = rng.integers(200 - sizes)
    checked = 0
    for which, rule, scores in sets.score_runs(model, rows, starts, sizes, list(RULES)):
        for index, found in zip(which, scores, strict=True):
            answers = model.answers(rows[starts[index] :][: sizes[index]], by_feature=True)
            np.testing.assert_allclose(
                found, RULES[rule].score(answers, model.log_prior, whole_set), atol=1e-9
            )
            checked += 1
    assert checked == 60 * 6


@pytest.mark.parametrize("features", [3, 400])
def test_sets_that_lie_end_to_end_score_as_each_does_alone(features):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(230, features))
    rows[rng.random(rows.shape) < 0.2] = np.nan
    model = Learner(Recipe(), np.zeros(features, dtype=bool), 3).add(rows, rng.integers(3, size=230))
    tiles = [(start, size) for size in (1, 2, 3, 4, 6, 12, 25, 50) for start in range(7, 231 - size, size)]
    starts, sizes = np.array(tiles).T
    for which, rule, scores in sets.score_runs(model, rows, starts, sizes, ["local_avg", "local_max", "max"]):
        for start, size, found in list(zip(starts[which], sizes[which], scores, strict=True))[::3]:
            answers = model.answers(rows[start : start + size], by_feature=True)
            np.testing.assert_allclose(
                found, RULES[rule].score(answers, model.log_prior, whole_set), atol=1e-9
            )


def test_ties_are_broken_evenly_and_only_among_the_tied():
    tie_breakers = np.arange(300) / 300
    assert np.bincount(
        sets.winners(np.tile([-1.0, -2.0, -1.0 + 1e-12], (300, 1)), tie_breakers)
    ).tolist() == [
        150,
        0,
        150,
    ]
    assert np.bincount(sets.winners(np.full((300, 3), -np.inf), tie_breakers)).tolist() == [100, 100, 100]
