import choix
import numpy as np
import pytest

from hnbapp.coupling.checks import letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.covariant import residuals
from hnbapp.coupling.logits import normalised, probabilities
from hnbapp.coupling.methods import METHODS, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.sweeps import bradley_terry_flips
from hnbapp.errors import InputError


def season(wins, priors=None):
    names = letters(len(wins))
    return Problem.of(names, WinCounts.of(np.array(wins, dtype=float), names), priors)


@pytest.mark.parametrize("classes", [2, 3, 8, 30, 61])
def test_bradley_terry_matches_choix_with_unequal_games_sweeps_and_pairs_that_never_met(classes):
    random = np.random.default_rng(classes)
    for _ in range(10 if classes <= 30 else 1):
        wins = random.integers(0, 4, (classes, classes)) * random.choice([0, 1, 50], (classes, classes))
        wins += np.roll(np.eye(classes, dtype=int), 1, axis=1)  # a cycle of wins, so that a maximum exists
        np.fill_diagonal(wins, 0)
        games = [(i, j) for (i, j), count in np.ndenumerate(wins) for _ in range(count)]
        theirs = normalised(choix.ilsr_pairwise(classes, games, tol=1e-12, max_iter=5000))
        np.testing.assert_allclose(season(wins).compare("bradley_terry").plain, theirs, atol=1e-9)


def test_a_clean_sweep_gets_half_a_win_on_each_side_where_it_must():
    beaten = season([[0, 3, 1], [0, 0, 2], [1, 1, 0]])
    assert probabilities(beaten.logits[0, 1]) == pytest.approx(3.5 / 4)
    assert probabilities(beaten.given_to("bradley_terry")[0][0, 1]) == 1
    unbeaten = season([[0, 3, 1], [0, 0, 2], [0, 1, 0]])
    theirs = choix.ilsr_pairwise_dense(np.array([[0, 3.5, 1.5], [0.5, 0, 2], [0.5, 1, 0]]), tol=1e-13)
    np.testing.assert_allclose(unbeaten.compare("bradley_terry").plain, normalised(theirs))


def test_a_pair_that_never_met_gets_what_the_others_imply():
    chain = season([[0, 2, 0], [1, 0, 3], [0, 1, 0]])
    assert np.exp(chain.logits[0, 2]) == pytest.approx(6)
    loop = season([[0, 2, 0, 5], [1, 0, 3, 1], [0, 1, 0, 4], [2, 7, 1, 0]])
    assert residuals(loop.logits)[0, 2] == pytest.approx(0)


def test_any_season_has_answers_and_the_covariant_ones_have_no_gap():
    random = np.random.default_rng(0)
    for _ in range(60):
        classes = random.integers(2, 9)
        wins = random.choice([0, 0, 0, 1, 3, 10**6], (classes, classes)) + np.eye(classes, k=1)
        problem = season(wins, random.dirichlet(np.full(classes, 0.3)) + 1e-9)
        for method in METHODS:
            answer = problem.compare(method)
            assert answer.before.sum() == pytest.approx(1)
            assert answer.gap < 1e-9 or "covariant" not in method


def test_the_flip_map_weighs_the_games():
    problem, priors = (
        season([[0, 40, 1], [60, 0, 9], [4, 1, 0]]),
        np.random.default_rng(0).dirichlet([1] * 3, 60),
    )
    flips = [winner_differs(*problem.with_priors(each).compare("bradley_terry")[1:3]) for each in priors]
    assert any(flips) and flips == bradley_terry_flips(problem, priors).tolist()


def test_edits_and_records_keep_the_counts():
    problem = season([[0, 2, 0], [1, 0, 3], [0, 1, 0]]).with_wins(2, 0, 4).with_new_class().without_class(1)
    assert Problem.from_record(problem.record()).counts.wins.tolist() == [[0, 0, 1], [4, 0, 1], [1, 1, 0]]


def test_groups_that_never_met_are_named():
    with pytest.raises(InputError, match="C, D never played any of the other"):
        season([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 2, 0]])
    with pytest.raises(InputError, match=r"\(A against B\) is -1"):
        season([[0, -1], [1, 0]])
