"""Baselines, recalls, intervals and paired comparisons against scikit-learn, scipy and pure noise."""

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from benchmarks.tables_honesty import Noise
from hnbapp.bayes.wilson import wilson
from hnbapp.tables.validation import intervals, measures
from hnbapp.tables.validation.intervals import Spread, unit_moments


def spread(right, groups):
    return Spread(unit_moments(right, groups, np.zeros(len(right), dtype=int), 1)[0], groups is not None)


@pytest.mark.parametrize("seed", range(5))
def test_the_measures_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(4, size=300, p=rng.dirichlet([9] * 4))
    said = np.where(rng.random(300) < 0.6, truth, rng.integers(4, size=300))
    confusion = metrics.confusion_matrix(truth, said, labels=range(5))
    assert measures.accuracy(confusion) == pytest.approx(metrics.accuracy_score(truth, said))
    assert measures.balanced_accuracy(confusion) == pytest.approx(
        metrics.balanced_accuracy_score(truth, said)
    )
    assert measures.baseline(confusion) == pytest.approx(
        DummyClassifier().fit(said, truth).score(said, truth)
    )
    np.testing.assert_allclose(
        measures.recalls(confusion), [*metrics.recall_score(truth, said, average=None), np.nan]
    )


@pytest.mark.parametrize("right", [0, 1, 37, 80])
def test_wilsons_interval_equals_scipys(right):
    assert wilson(right / 80, 80) == pytest.approx(tuple(binomtest(right, 80).proportion_ci(method="wilson")))


@pytest.mark.parametrize("group_sets", [1, 5])
def test_the_comparison_is_a_paired_t_test_on_the_units(group_sets, monkeypatch):
    monkeypatch.setattr(intervals, "SHARED_TRAINING", 1)
    right = np.random.default_rng(0).random((200, 2)) < [0.8, 0.6]
    groups = np.arange(200) // group_sets if group_sets > 1 else None
    ours = spread(right, groups).compare(0, 1)
    theirs = ttest_rel(*right.reshape(-1, group_sets, 2).mean(axis=1).T)
    assert (ours.p_value, ours.low, ours.high) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )


def test_copies_within_a_group_do_not_narrow_the_interval():
    right = np.random.default_rng(0).random((30, 1)) < 0.7
    once, tenfold = (spread(right.repeat(n, axis=0), np.arange(30).repeat(n)) for n in (1, 10))
    assert tenfold.interval(0) == pytest.approx(once.interval(0))


@pytest.mark.parametrize("kind", [Noise(150), Noise(300, group_rows=10)], ids=str)
def test_on_pure_noise_intervals_cover_the_truth_and_rules_seldom_differ(kind):
    for _, covered, differing in kind.trial(200):
        assert covered >= 0.9 and differing <= 0.08


def test_json_holds_the_new_measures(cli):
    hnb, voting = cli(
        "evaluate", "sample:breast_cancer", "--sizes=1,2", "--methods=hnb,voting", "--json"
    ).records[2:]
    assert hnb["baseline"] == pytest.approx(357 / 569, abs=0.005)
    assert hnb["balanced_accuracy"] == pytest.approx(np.mean(list(hnb["recall"].values())))
    assert (hnb["published"], hnb["versus"]) == (0.9892, None)
    assert voting["versus"]["difference"] == pytest.approx(voting["accuracy"] - hnb["accuracy"])
