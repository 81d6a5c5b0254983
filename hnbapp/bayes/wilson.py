"""The confidence interval of a share."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(share: float, trials: float) -> tuple[float, float]:
    """Wilson's 95 % interval for a share of independent trials."""
    correction = Z_95**2 / trials
    centre = share + correction / 2
    margin = sqrt(correction * share * (1 - share) + correction**2 / 4)
    low = (centre - margin) / (1 + correction)
    high = (centre + margin) / (1 + correction)
    return min(share, max(0.0, low)), max(share, min(1.0, high))
