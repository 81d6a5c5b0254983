from itertools import product

import numpy as np
import pytest

from hnbapp.bayes.learner import Learner
from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError


def train(rows, labels, *, discrete, **recipe):
    return Learner(Recipe.of("aode", **recipe), np.full(rows.shape[1], discrete), 2).add(rows, labels)


def test_equals_the_definition_with_missing_values():
    rng = np.random.default_rng(0)
    rows, labels = rng.integers(3, size=(120, 4)).astype(float), rng.integers(2, size=120)
    rows[rng.random(rows.shape) < 0.15] = np.nan

    def share(column, value):
        return ((column == value).sum() + 0.5) / ((~np.isnan(column)).sum() + 3 * 0.5)

    def likelihood(x, own):
        known = np.flatnonzero(~np.isnan(x))
        return np.mean(
            [
                share(own[:, i], x[i])
                * np.prod([share(own[own[:, i] == x[i], j], x[j]) for j in known if j != i])
                for i in known
            ]
        )

    expected = [[likelihood(x, rows[labels == c]) for c in range(2)] for x in rows[:30]]
    found = train(rows, labels, discrete=True, smoothing=0.5).log_likelihood(rows[:30])
    np.testing.assert_allclose(np.exp(found), expected)


@pytest.mark.parametrize("smoothing", [0, 0.3])
def test_it_is_a_distribution_over_rows(smoothing):
    rng = np.random.default_rng(1)
    rows, labels = rng.integers(4, size=(40, 3)).astype(float), rng.integers(2, size=40)
    every_row = np.array(list(product(range(4), repeat=3)), dtype=float)
    model = train(rows, labels, discrete=False, smoothing=smoothing)
    np.testing.assert_allclose(np.exp(model.log_likelihood(every_row)).sum(axis=0), 1)


def test_it_learns_exclusive_or_which_naive_bayes_cannot():
    rows = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, dtype=float)
    labels = np.array([0, 1, 1, 0] * 5)
    model = train(rows, labels, discrete=True)
    assert (model.log_likelihood(rows).argmax(axis=1) == labels).all()
    assert np.ptp(model.naive.log_likelihood(rows)) == 0


def test_too_many_pairs_are_refused_before_any_is_counted():
    with pytest.raises(InputError, match="fewer bins"):
        train(np.random.default_rng(0).random((20, 900)), np.arange(20) % 2, discrete=False)
