import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.datasets import load_iris

from hnbapp.bayes.cuts import entropy_cuts, equal_frequency_cuts


def test_equal_frequency_bins_hold_as_many_each():
    values = np.random.default_rng(0).exponential(size=1000)
    cuts = equal_frequency_cuts(np.append(values, np.nan), 8)
    assert np.bincount(cuts.searchsorted(values, "right")).tolist() == [125] * 8


def test_a_rare_value_keeps_a_bin_beside_a_common_one():
    assert equal_frequency_cuts(np.array([0.0] * 99 + [1.0]), 5).tolist() == [0.5]
    assert equal_frequency_cuts(np.array([0.0] * 90 + list(range(1, 11))), 5).tolist() == [0.5]


@pytest.mark.parametrize("values", [[], [np.nan, np.nan], [4.0, 4.0]])
def test_nothing_to_cut(values):
    values = np.array(values)
    assert len(equal_frequency_cuts(values, 5)) == len(entropy_cuts(values, np.arange(len(values)))) == 0


def test_entropy_cuts_of_iris_are_the_well_known_ones():
    rows, labels = load_iris(return_X_y=True)
    cuts = [entropy_cuts(values, labels) for values in rows.T]
    np.testing.assert_allclose(cuts, [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]])


def plain_mdl(values, labels):
    def bits(part):
        return entropy(np.bincount(part), base=2)

    def cost(cut):
        return sum(len(side) * bits(side) for side in (labels[values < cut], labels[values >= cut])) / len(
            labels
        )

    distinct = np.unique(values)
    if len(distinct) < 2:
        return []
    cut = min((distinct[1:] + distinct[:-1]) / 2, key=cost)
    sides = values < cut, values >= cut
    k = len(set(labels))
    delta = np.log2(3**k - 2) - k * bits(labels) + sum(len(set(labels[s])) * bits(labels[s]) for s in sides)
    if bits(labels) - cost(cut) <= (np.log2(len(labels) - 1) + delta) / len(labels):
        return []
    return sorted([cut, *(found for side in sides for found in plain_mdl(values[side], labels[side]))])


@pytest.mark.parametrize("seed", range(5))
def test_entropy_cuts_equal_the_definition(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(4, size=150)
    values = (rng.normal(size=150) + seed * labels / 2).round(1)
    np.testing.assert_allclose(entropy_cuts(values, labels), plain_mdl(values, labels))
