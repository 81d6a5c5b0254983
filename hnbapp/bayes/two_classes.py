"""The exact accuracy of three ways to classify a set (Huang and Hsu, equations 3 to 14).

There are two equally likely classes and one feature. In each class the feature is normal with standard
deviation 1, and the two means are ``distance`` apart. ``sizes`` holds numbers of rows, ``[size]``.
"""

import numpy as np
from scipy.special import bdtrc, ndtr

from hnbapp.arrays import Floats, Ints


def one_row(distance: float) -> float:
    """σ = Φ(d / 2): a row is right when it falls on its own side of the midpoint."""
    return float(ndtr(distance / 2))


def each_row_alone(distance: float, sizes: Ints) -> Floats:
    """Equations 3 to 11: of m rows that are classified one by one, the share expected to be right is σ."""
    return np.full(len(sizes), one_row(distance))


def voting(distance: float, sizes: Ints) -> Floats:
    """P(over half of m votes are right) + ½ P(exactly half are). The right votes are binomial(m, σ)."""
    # bdtrc(k, m, p) is the probability of more than k successes in m trials.
    over_half = bdtrc(sizes // 2, sizes, one_row(distance))
    half_or_more = bdtrc((sizes - 1) // 2, sizes, one_row(distance))
    accuracy: Floats = (over_half + half_or_more) / 2
    return accuracy


def hnb(distance: float, sizes: Ints) -> Floats:
    """Φ(√m d / 2): the likelihoods' ratio depends only on the rows' mean, whose deviation is 1 / √m."""
    accuracy: Floats = ndtr(np.sqrt(sizes) * distance / 2)
    return accuracy
