"""The constants of the discounted preset. ``python -m scripts.fit_discount`` writes them."""

import json
from dataclasses import dataclass
from functools import cache

from hnbapp.resources import ASSETS

FILE = ASSETS / "fitted" / "discount.json"
MOST_DISCOUNT = 1000


@dataclass(frozen=True)
class FittedDiscount:
    all_features: float
    one_feature: float
    """The default k, with all the features and with a single one."""
    least_support: float
    """The probability that the watch must give a speaker before the headline may be sure of them."""


@cache
def fitted_discount() -> FittedDiscount:
    return FittedDiscount(**json.loads(FILE.read_bytes()))
