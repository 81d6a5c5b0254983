import numpy as np
from sklearn.preprocessing import KBinsDiscretizer

from hnbapp.bayes.bins import MISSING, EqualWidthBins
from hnbapp.bayes.table_bins import CategoryBins, CutBins


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_equal_width_bins_are_scikit_learns():
    train, query = np.random.default_rng(0).normal(size=(2, 300, 4))
    theirs = KBinsDiscretizer(10, encode="ordinal", strategy="uniform").fit(train)
    np.testing.assert_array_equal(
        EqualWidthBins.spanning(train).encode(2 * query), theirs.transform(2 * query)
    )


def test_bins_are_closed_on_the_left_and_open_at_the_ends():
    bins = EqualWidthBins.spanning(column(0, 15))
    assert bins.encode(column(-99, 2.9, 3, 15, 99, np.nan)).ravel().tolist() == [0, 1, 2, 9, 9, MISSING]
    cut = CutBins([np.array([3.0, 5.0])])
    assert cut.encode(column(-99, 3, 99, np.nan)).ravel().tolist() == [0, 1, 2, MISSING]


def test_new_categories_leave_the_old_ones_in_their_bins():
    bins = CategoryBins([np.empty(0)]).including(column(7, 3, np.nan))
    assert bins.encode(column(3, 7, 5, 9, np.nan)).ravel().tolist() == [0, 1, MISSING, MISSING, MISSING]
    assert bins.including(column(5, 3)).encode(column(3, 7, 5)).ravel().tolist() == [0, 1, 2]
