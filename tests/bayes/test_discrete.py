import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB

from hnbapp.bayes.bins import EqualWidthBins
from hnbapp.bayes.discrete import Counts, DiscreteNaiveBayes

rng = np.random.default_rng(0)
LABELS = rng.integers(3, size=200)
ROWS = rng.normal(size=(200, 5)) + LABELS[:, None]
BINS = EqualWidthBins.spanning(ROWS)


def trained(smoothing=1.0):
    counts = Counts(BINS, 3)
    for label in range(3):
        counts.add(ROWS[label == LABELS], label)
    return DiscreteNaiveBayes(counts, smoothing=smoothing)


@pytest.mark.parametrize("smoothing", [1.0, 0.2])
def test_equals_categorical_nb(smoothing):
    theirs = CategoricalNB(alpha=smoothing, fit_prior=False).fit(BINS.encode(ROWS), LABELS)
    expected = theirs.predict_joint_log_proba(BINS.encode(ROWS)) + np.log(3)
    np.testing.assert_allclose(trained(smoothing).log_likelihood(ROWS), expected)


@pytest.mark.parametrize("smoothing", [1.0, 0.0])
def test_rows_features_and_the_histogram_give_one_answer(smoothing):
    rows, model = ROWS[LABELS == 1][:20].copy(), trained(smoothing)
    rows[::3, 2] = np.nan
    by_row = model.log_likelihood(rows)
    np.testing.assert_allclose(np.nansum(model.feature_log_likelihood(rows), axis=1), by_row)
    np.testing.assert_allclose(model.set_log_likelihood(rows), by_row.sum(axis=0))
