import numpy as np
import pytest
from scipy import special, stats

from hnbapp.bayes.correlated import Cells
from hnbapp.bayes.shared_offset import OffsetMixture

AXIS = np.array([2.0, 1.0, 0.0])
MEANS = np.array([[0.0, 0, 0], [0, 0, 1.5]])


def mixture(freedom, weight):
    cells = Cells(np.ones((2, 1)), MEANS[:, None], np.tile(np.eye(3), (2, 1, 1, 1)))
    return OffsetMixture(cells, np.tile(AXIS[:, None], (2, 1, 1, 1)), nu=freedom, weight=weight)


def integrated(model, rows, rounds=30):
    """The scores and the likeliest offsets, once the bound has been moved to its best place."""
    extended, distances, offsets = (
        model.extended(rows)[None],
        model.distances(rows)[:, None],
        model.empty_sums().b,
    )
    for _ in range(rounds):
        sums = model.quadratic(model.score_rows(extended, distances, model.shift(offsets)))
        offsets = model.likeliest(sums)
    return model.score(sums, offsets)[:, 0], offsets[:, 0, 0]


def on_a_grid(rows, freedom, weight):
    grid, step = np.linspace(-6, 6, 2001, retstep=True)
    moved = rows[None] - grid[:, None, None] * AXIS
    sums = np.array([stats.multivariate_t(mean, df=freedom).logpdf(moved).sum(axis=1) for mean in MEANS])
    return (special.logsumexp(weight * sums + stats.norm.logpdf(grid), axis=1) + np.log(step)) / weight


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("freedom", "weight", "slack"), [(2000, 1, 0.05), (2000, 0.1, 0.05), (12, 0.5, 0.4)])
def test_the_integral_lies_just_under_a_numerical_one(seed, freedom, weight, slack):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(40, 3)) + rng.normal() * AXIS
    gap = on_a_grid(rows, freedom, weight) - integrated(mixture(freedom, weight), rows)[0]
    assert np.all((gap > -0.02) & (gap < slack))


def test_a_shared_offset_is_found_and_is_paid_for_only_once():
    model, rows = mixture(12, 1), np.random.default_rng(0).normal(size=(400, 3))
    (plain, _), (moved, offsets) = integrated(model, rows), integrated(model, rows + 1.5 * AXIS)
    assert offsets[0] == pytest.approx(1.5, abs=0.08)
    assert plain[0] - moved[0] == pytest.approx(1.5**2 / 2, abs=0.15)
