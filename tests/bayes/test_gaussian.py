import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB

from hnbapp.bayes.gaussian import GaussianNaiveBayes, Moments

ROWS, LABELS = load_wine(return_X_y=True)


def trained(rows, labels, pieces=1):
    moments = Moments(rows.shape[1], 3)
    for label in range(3):
        for piece in np.array_split(rows[labels == label], pieces):
            moments.add(piece, label)
    return GaussianNaiveBayes(moments)


@pytest.mark.parametrize(("pieces", "offset"), [(1, 0), (100, 0), (7, 1e6)])
def test_equals_gaussian_nb_however_the_rows_arrive(pieces, offset):
    theirs = GaussianNB(var_smoothing=0).fit(ROWS, LABELS)
    expected = theirs.predict_joint_log_proba(ROWS) - np.log(theirs.class_prior_)
    found = trained(ROWS + offset, LABELS, pieces).log_likelihood(ROWS + offset)
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_class_of_one_row_or_of_equal_values_gives_finite_answers():
    model = trained(np.array([[1.0], [1.0], [5.0]]), np.array([0, 0, 1]))
    found = model.log_likelihood(np.array([[1.0], [5.0], [1e100]]))
    assert np.isfinite(found).all()
    assert found[:2].argmax(axis=1).tolist() == [0, 1]
