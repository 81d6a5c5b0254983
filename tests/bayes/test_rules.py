import numpy as np
import pytest

from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES, RowByRow, whole_set
from hnbapp.errors import InputError

PRIOR = np.array([0.25, 0.75])
# p(value | class) as [row, feature, class]; the rows' likelihoods are (0.4, 0.02) and (0.06, 0.1).
TERMS = np.array([[[0.8, 0.1], [0.5, 0.2]], [[0.2, 0.25], [0.3, 0.4]]])


def answers(log_terms):
    return Answers(np.nansum(log_terms, axis=1), log_terms)


@pytest.mark.parametrize(
    ("rule", "worked_out"),
    [
        ("hnb", [0.25 * 0.4 * 0.06, 0.75 * 0.02 * 0.1]),
        ("voting", [1, 1]),
        ("avg", [0.25 * 0.46, 0.75 * 0.12]),
        ("local_avg", [0.25 * 1.0 * 0.8, 0.75 * 0.35 * 0.6]),
        ("max", [0.25 * 0.4, 0.75 * 0.1]),
        ("local_max", [0.25 * 0.8 * 0.5, 0.75 * 0.25 * 0.4]),
    ],
)
def test_a_rule_equals_its_equation(rule, worked_out):
    assert np.exp(RULES[rule].score(answers(np.log(TERMS)), np.log(PRIOR), whole_set)) == pytest.approx(
        worked_out
    )


@pytest.mark.parametrize("rule", RULES)
def test_a_growing_set_scores_as_each_of_its_beginnings(rule):
    rng = np.random.default_rng(0)
    terms = np.log(rng.random((9, 4, 3)))
    terms[rng.random((9, 4)) < 0.4] = np.nan
    prior, fold, score = np.log([0.2, 0.3, 0.5]), RowByRow(), RULES[rule].score
    grown = np.vstack([score(answers(block), prior, fold) for block in (terms[:4], terms[4:])])
    np.testing.assert_allclose(grown, [score(answers(terms[: n + 1]), prior, whole_set) for n in range(9)])


def test_local_rules_need_answers_by_feature():
    with pytest.raises(InputError, match="naive Bayes"):
        RULES["local_avg"].score(Answers(np.zeros((2, 2))), np.log(PRIOR), whole_set)


def test_posterior_survives_huge_scores_and_every_class_ruled_out():
    scores = np.array([[-1e6, -1e6 + np.log(3)], [-np.inf, -np.inf], [-np.inf, -5]])
    np.testing.assert_allclose(posterior(scores), [[0.25, 0.75], [0.5, 0.5], [0, 1]])
