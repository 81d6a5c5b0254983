import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif

from hnbapp.bayes.plane import discriminant_plane, separations


def test_the_plane_and_the_ranking_are_scikit_learns():
    rows, labels = load_iris(return_X_y=True)
    classes = [rows[labels == each] for each in range(3)]
    ours = discriminant_plane(classes).project(rows)
    theirs = LinearDiscriminantAnalysis().fit_transform(rows, labels)
    assert [abs(np.corrcoef(ours[:, i], theirs[:, i])[0, 1]) for i in (0, 1)] == pytest.approx(
        [1, 1], abs=1e-3
    )
    assert separations(classes) * 147 / 2 == pytest.approx(f_classif(rows, labels)[0])


@pytest.mark.parametrize("count", [1, 2])
def test_too_few_classes_still_fill_a_plane_with_unit_spread(count):
    rows, labels = load_wine(return_X_y=True)
    classes = [rows[labels == each] for each in range(count)]
    plane = discriminant_plane(classes)
    within = np.mean([plane.project(each).var(axis=0) for each in classes], axis=0)
    assert within == pytest.approx([1, 1], abs=0.02)
