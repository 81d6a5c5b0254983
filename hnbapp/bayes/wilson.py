"""The confidence interval of a share."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(share: float, trials: float) -> tuple[float, float]:
    """Wilson's 95 % interval for a share of independent trials."""
    pull = Z_95**2 / trials
    centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return min(share, max(0.0, low)), max(share, min(1.0, high))
