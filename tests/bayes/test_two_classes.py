import numpy as np
import pytest
from scipy.stats import norm

from hnbapp.bayes import rules, two_classes
from hnbapp.bayes.model import Answers
from hnbapp.bayes.sets import winners

SIZES = np.array([1, 2, 3, 4, 9, 14])
SETS = 40_000


@pytest.mark.parametrize("distance", [0, 0.5, 1, 3])
def test_the_exact_curves_agree_with_the_rules_on_simulated_sets(distance):
    rng, means = np.random.default_rng(0), np.array([-distance, distance]) / 2
    log_likelihood = norm.logpdf(rng.normal(means[0], size=(SIZES.max(), SETS, 1)), means)

    def accuracy(scores):
        return np.mean(winners(scores.reshape(-1, 2), rng.random(scores.size // 2)) == 0)

    for exact, judge in (
        (two_classes.each_row_alone, lambda answers, _: answers.by_row),
        (two_classes.voting, rules.voting),
        (two_classes.hnb, rules.hnb),
    ):
        simulated = [accuracy(judge(Answers(log_likelihood[:size]), np.zeros(2))) for size in SIZES]
        np.testing.assert_allclose(exact(distance, SIZES), simulated, atol=0.009)


def test_an_even_vote_is_worth_no_more_than_the_odd_one_before_it():
    curve = two_classes.voting(0.8, np.arange(1, 15))
    np.testing.assert_allclose(curve[0::2], curve[1::2])
