import numpy as np
import pytest
from scipy import special

from hnbapp.bayes.calibration import temper
from hnbapp.speech.features.paper import PAPER_FEATURES
from hnbapp.speech.models.calibrator import Calibrator, Regression, calibrator_for
from scripts.fit_regressions import Trials, fit_someone_new, fit_temperature

TRIALS = 8000


def regression(constant, weight=(0, 0)):
    clue = {"weight": weight, "usual": [1, 1], "least": [0, 0], "most": [3, 3]}
    return Regression.of({"frames": [10, 1000], "constant": constant, "clues": {"clue": clue}})


def fitted(fit, clue, truth, sums, *arguments):
    trials = Trials(np.ones(TRIALS), {"clue": clue}, truth, {"model": sums}, np.zeros(TRIALS))
    return Regression.of(fit({10: trials, 100: trials}, *arguments))


def test_a_regression_interpolates_on_a_log_scale_and_never_extrapolates():
    line = regression([0, 4], weight=[1, 3])
    assert line({}, np.array([1, 10, 100, 1000, 9999])) == pytest.approx([0, 0, 2, 4, 4])
    assert line({"clue": np.array([-9, 2, 9])}, np.full(3, 100)) == pytest.approx([0, 4, 6])


def test_the_fit_recovers_a_known_temperature():
    rng = np.random.default_rng(0)
    sums, clue = rng.normal(0, 3, (TRIALS, 5)), rng.normal(size=TRIALS)
    truth = (temper(sums, np.exp(0.6 + 0.5 * clue)) + rng.gumbel(size=sums.shape)).argmax(axis=1)
    found = fitted(fit_temperature, clue, truth, sums, "model")
    assert found({"clue": np.array([0, 1])}, np.full(2, 10)) == pytest.approx([0.6, 1.1], abs=0.08)


def test_the_fit_recovers_a_known_likelihood_ratio():
    rng = np.random.default_rng(1)
    clue = rng.normal(size=TRIALS)
    truth = np.where(rng.random(TRIALS) < special.expit(1.5 * clue), -1, 0)
    found = fitted(fit_someone_new, clue, truth, np.zeros((TRIALS, 1)))
    assert found({"clue": np.array([-1, 0, 1])}, np.full(3, 10)) == pytest.approx([-1.5, 0, 1.5], abs=0.12)


@pytest.mark.parametrize(
    ("log_ratio", "moved", "expected"), [(9, -30, np.exp(9)), (30, 30, 18), (-9, 30, np.exp(-9))]
)
def test_doubt_about_the_microphone_limits_only_the_evidence_for_someone_new(log_ratio, moved, expected):
    calibrator = Calibrator({}, regression([log_ratio] * 2), regression([moved] * 2))
    assert calibrator.likelihood_ratio_of_someone_new({}, np.array([300])) == pytest.approx(
        expected, rel=1e-4
    )


def test_a_preset_with_no_constants_is_still_tempered():
    assert calibrator_for(PAPER_FEATURES).temperature("hnb", {}, np.array([1, 100])) == pytest.approx(
        [3, 59.86], 1e-3
    )
