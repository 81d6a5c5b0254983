import json
from pathlib import Path

import choix
import numpy as np
import pytest

from hnbapp import HnbError, couple
from hnbapp.coupling.covariant import inconsistency, residuals
from hnbapp.coupling.logits import differences, mirrored, normalised, probabilities, reweighted
from hnbapp.coupling.methods import METHODS, compare

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())["cases"]
POSTERIOR_METHODS = [key for key, method in METHODS.items() if method.gives_posterior]


def random_logits(seed, classes, scale, count=40):
    return mirrored(np.random.default_rng(seed).normal(size=(count, classes, classes)) * scale)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("upper_alone", [False, True])
def test_reference_cases(case, upper_alone):
    matrix = np.array(case["matrix"])
    if upper_alone:
        matrix[np.tril_indices(len(matrix))] = np.nan
    for method, expected in case["expected"].items():
        for key, value in couple(matrix, method=method, priors=case["q"])._asdict().items():
            np.testing.assert_allclose(value, expected[key], rtol=0, atol=1e-9, err_msg=f"{method} {key}")


@pytest.mark.parametrize("classes", [2, 3, 7, 30])
def test_bradley_terry_matches_choix(classes):
    logits = random_logits(1, classes, 2, count=5)
    wins = probabilities(logits) * (1 - np.eye(classes))
    theirs = normalised(np.array([choix.ilsr_pairwise_dense(w, tol=1e-13, max_iter=5000) for w in wins]))
    np.testing.assert_allclose(couple(logits, method="bradley_terry", logits=True).plain, theirs, atol=1e-11)


# scikit-learn is retiring SVC's probabilities; while they last, they are libsvm's own.
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_wu_lin_weng_2_matches_libsvm():
    from sklearn.datasets import make_blobs
    from sklearn.svm import SVC

    rows, labels = make_blobs(250, centers=5, cluster_std=4, random_state=0)
    svc = SVC(probability=True, decision_function_shape="ovo", random_state=0).fit(rows, labels)
    logits = np.zeros((len(rows), 5, 5))
    logits[:, *np.triu_indices(5, 1)] = -(svc.decision_function(rows) * svc.probA_ + svc.probB_)
    ours = couple(mirrored(logits), method="wu_lin_weng_2", logits=True, clip=1e-7).plain
    assert np.abs(ours - svc.predict_proba(rows)).max() < 2e-3


@pytest.mark.parametrize("method", ["covariant", "covariant_robust"])
@pytest.mark.parametrize("classes", [2, 3, 4, 5, 10, 30])
def test_covariant_methods_have_no_gap(method, classes):
    random = np.random.default_rng(classes)
    for scale in (0.1, 3, 30, 300):
        logits = random_logits(2, classes, scale)
        for matrices in (logits, scale * np.sign(logits)):
            assert compare(method, matrices, random.normal(size=(40, classes)) * 5).gap.max() < 1e-9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("t", [1e-9, 0.1, 0.5, 0.9])
def test_three_symmetry(method, t):
    matrix = [[0, t, 1 - t], [1 - t, 0, t], [t, 1 - t, 0]]
    np.testing.assert_allclose(couple(matrix, method=method).plain, 1 / 3, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_reordering_classes_reorders_the_answer(method):
    random = np.random.default_rng(3)
    logits, log_q, order = random_logits(3, 7, 4), random.normal(size=7), random.permutation(7)
    straight, shuffled = (
        compare(method, logits, log_q),
        compare(method, logits[:, order][:, :, order], log_q[order]),
    )
    for ours, theirs in zip(straight[:3], shuffled[:3], strict=True):
        np.testing.assert_allclose(ours[:, order], theirs, atol=1e-9)


@pytest.mark.parametrize("method", POSTERIOR_METHODS)
@pytest.mark.parametrize("scale", [1, 10, 200])
def test_consistent_input_is_recovered(method, scale):
    scores, log_q = np.random.default_rng(4).normal(size=(2, 50, 8))
    answer = compare(method, differences(scale * scores), log_q)
    np.testing.assert_allclose(answer.plain, normalised(scale * scores), atol=1e-11)
    assert answer.gap.max() < 1e-9


@pytest.mark.parametrize("classes", [3, 6, 30])
@pytest.mark.parametrize("scale", [10, 100, 5000])
def test_saturated_matrices_are_solved(classes, scale):
    noise = random_logits(5, classes, scale, count=20)
    ranked = noise + differences(np.random.default_rng(5).normal(size=(20, classes)) * 3 * scale)
    logits = np.concatenate([noise, ranked, mirrored(np.abs(noise))])
    for method in METHODS.values():
        np.testing.assert_allclose(normalised(method.scores(logits)).sum(axis=-1), 1)
    fitted = probabilities(differences(METHODS["bradley_terry"].scores(logits)))
    np.testing.assert_allclose(fitted.sum(axis=-1), probabilities(logits).sum(axis=-1), atol=1e-9)


def test_robust_method_overrules_one_wild_pair():
    truth = np.log([0.4, 0.25, 0.15, 0.1, 0.06, 0.04])
    logits = differences(truth)
    logits[4, 5], logits[5, 4] = 16, -16
    assert couple(logits, logits=True).plain.argmax() == 4
    robust = couple(logits, logits=True, method="covariant_robust").plain
    np.testing.assert_allclose(robust, np.exp(truth), atol=0.002)
    assert np.abs(residuals(logits)).argmax() == 4 * 6 + 5


def test_residuals_of_three_classes_are_a_third_of_the_cycle_whatever_the_priors():
    logits = random_logits(6, 3, 2)
    cycle = logits[:, 0, 1] + logits[:, 1, 2] + logits[:, 2, 0]
    shifted = reweighted(logits, np.log([0.1, 0.2, 0.7]))
    np.testing.assert_allclose(residuals(shifted)[:, [0, 1, 2], [1, 2, 0]].T, [cycle / 3] * 3)
    np.testing.assert_allclose(inconsistency(shifted), np.abs(cycle) / 3)


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_equals_its_matrices_one_by_one(method):
    batch = probabilities(random_logits(7, 4, 2, count=6)).reshape(2, 3, 4, 4)
    priors = np.random.default_rng(7).random((2, 3, 4))
    together = couple(batch, method=method, priors=priors)
    alone = couple(batch[1, 2], method=method, priors=priors[1, 2])
    assert isinstance(alone.gap, float)
    for whole, part in zip(together, alone, strict=True):
        np.testing.assert_allclose(whole[1, 2], part, atol=1e-12)
    assert couple(batch[:0], method=method).before.shape == (0, 3, 4)


def test_trained_priors_are_divided_out():
    answer = couple([[0.5, 0.8], [0.2, 0.5]], priors=[1, 1], trained_priors=[8, 2])
    np.testing.assert_allclose([answer.before, answer.after], 0.5)


def test_clipping_comes_before_the_priors():
    answer = couple([[0, 1, 1], [0, 0, 0.3], [0, 0.7, 0]], priors=[1, 500, 20], clip=0.01)
    same = couple([[0, 0.99, 0.99], [0.01, 0, 0.3], [0.01, 0.7, 0]], priors=[1, 500, 20])
    np.testing.assert_allclose(answer.before, same.after)


FAIR = [[0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[0, 1], [0, 0]], {}, r"Row 1, column 2 \(A against B\) is 1, .* clip"),
        ([FAIR, [[0, 0.7], [0.7, 0]]], {}, r"of matrix \[1\] is 0.7 .* sum to 1.4"),
        ([[0, np.inf], [0, 0]], {"logits": True}, "Give a logit within"),
        ([[0, 2], [2, 0]], {"logits": True}, "must sum to 0"),
        ([[0, 0.5, 0.5], [0.5, 0, 0.5]], {}, "not square"),
        ([[0, "x"], [0.5, 0]], {}, "must be numbers"),
        ([[0.5]], {}, "at least two"),
        (np.full((31, 31), 0.5), {}, "at most 30"),
        (FAIR, {"method": "best"}, "Choose from covariant"),
        (FAIR, {"priors": [1, 0]}, "prior of B is 0"),
        (FAIR, {"priors": [1, 1e-200]}, "prior of B is under"),
        (FAIR, {"trained_priors": [-1, 1]}, "trained prior of A is -1"),
        (FAIR, {"priors": [1, 1, 1]}, "one for each"),
        ([FAIR] * 3, {"priors": FAIR}, "do not match the batch"),
        (FAIR, {"clip": 0.5}, "Cannot clip"),
    ],
)
def test_bad_input_is_explained(matrix, options, message):
    with pytest.raises(HnbError, match=message):
        couple(matrix, **options)
