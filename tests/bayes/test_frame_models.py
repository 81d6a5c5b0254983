import numpy as np
import pytest
from scipy import special, stats
from sklearn.mixture import GaussianMixture

from benchmarks.measure import calibration_error
from hnbapp.bayes import mixture
from hnbapp.bayes.calibration import temper
from hnbapp.bayes.correlated import CellMoments, Cells, StudentMixture
from hnbapp.bayes.mixture import Mixture, MixtureBank, fit_mixture
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES
from hnbapp.bayes.sliding_window import SlidingWindow


@pytest.mark.parametrize("spread", [1, 40])
def test_the_mixture_bank_agrees_with_scikit_learn_near_and_far(spread):
    rng = np.random.default_rng(0)
    peers = [
        GaussianMixture(count, covariance_type="diag", random_state=0).fit(rng.normal(count, 1, (400, 5)))
        for count in (1, 4, 7)
    ]
    bank = MixtureBank([Mixture(peer.weights_, peer.means_, peer.covariances_) for peer in peers])
    rows = rng.normal(4, spread, (3000, 5))
    expected = np.column_stack([peer.score_samples(rows) for peer in peers])
    assert bank.log_likelihood(rows) == pytest.approx(expected, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize(("rows", "components"), [(30, 3), (1000, 32)])
def test_a_mixture_has_32_components_if_the_rows_allow(rows, components):
    assert fit_mixture(np.random.default_rng(0).normal(size=(rows, 4))).means.shape == (components, 4)


def test_em_climbs_to_the_mixture_that_scikit_learn_finds(monkeypatch):
    monkeypatch.setattr(mixture, "_LEAST_GAIN", 1e-12)
    rng = np.random.default_rng(0)
    rows = np.concatenate([rng.normal(3 * k, 1 + k / 2, (200 * (k + 1), 3)) for k in range(3)])
    ours = mixture.expectation_maximisation(rows, np.eye(3)[np.arange(len(rows)) * 3 // len(rows)])
    peer = GaussianMixture(3, covariance_type="diag", reg_covar=1e-4, tol=1e-12, max_iter=999, random_state=0)
    order = peer.fit(rows).means_[:, 0].argsort()
    assert ours.weights == pytest.approx(peer.weights_[order], abs=1e-3)
    assert ours.means == pytest.approx(peer.means_[order], abs=1e-3)
    assert ours.variances == pytest.approx(peer.covariances_[order], abs=1e-3)


def test_a_mixture_of_identical_rows_is_finite():
    bank = MixtureBank([fit_mixture(np.ones((50, 3)))])
    assert np.isfinite(bank.log_likelihood(np.array([[1.0, 1, 1], [9, 0, 0]]))).all()


def test_the_student_mixture_agrees_with_scipy():
    rng = np.random.default_rng(1)
    data = [[rng.normal(k, 1, (n, 4)) @ rng.normal(size=(4, 4)) for n in (50, 150)] for k in range(3)]
    cells = Cells.estimated([CellMoments.of(own) for own in data], np.eye(4)[None], borrowed_rows=0, ridge=0)
    rows = rng.normal(size=(20, 4))
    expected = [
        special.logsumexp(
            [
                np.log(len(cell) / 200)
                + stats.multivariate_t(
                    cell.mean(0), np.cov(cell.T, bias=True) + 1e-6 * np.eye(4), df=7
                ).logpdf(rows)
                for cell in own
            ],
            axis=0,
        )
        for own in data
    ]
    assert StudentMixture(cells, nu=7).log_likelihood(rows) == pytest.approx(np.transpose(expected), rel=1e-3)


def test_an_empty_cell_takes_no_part():
    rows = np.random.default_rng(3).normal(size=(60, 3))
    models = [
        StudentMixture(
            Cells.estimated([CellMoments.of(cells)], np.eye(3)[None], borrowed_rows=5, ridge=0), nu=9
        )
        for cells in ([rows], [rows, rows[:0]])
    ]
    assert models[1].log_likelihood(rows) == pytest.approx(models[0].log_likelihood(rows), rel=1e-5)


@pytest.mark.parametrize("key", RULES)
def test_a_forgetful_rule_equals_the_rule_on_the_last_rows(key):
    rng, rule, fold = np.random.default_rng(4), RULES[key].score, SlidingWindow(3)
    terms, prior = rng.normal(size=(40, 3, 4)), np.log([0.1, 0.2, 0.3, 0.4])
    running = np.concatenate([rule(Answers(t.sum(1), t), prior, fold) for t in np.split(terms, [1, 4, 25])])
    for end in range(1, 41):
        last = terms[max(0, end - 8) : end]
        assert running[end - 1] == pytest.approx(rule(Answers(last.sum(1), last), prior))


def test_tempering_keeps_the_order_and_lowers_the_confidence():
    sums = np.random.default_rng(5).normal(0, 30, (200, 6))
    scores = temper(sums, np.full(200, 4.0))
    assert np.array_equal(scores.argsort(axis=1), sums.argsort(axis=1))
    assert (posterior(scores).max(axis=1) <= posterior(sums).max(axis=1)).all()


def test_calibration_error_by_hand():
    confidence, right = np.array([0.95, 0.95, 0.65, 0.65]), np.array([True, False, True, True])
    assert calibration_error(confidence, right) == pytest.approx((0.45 + 0.35) / 2)
