"""Priors as a user gives them: by the class's name, for some classes or for all."""

from collections.abc import Mapping

import numpy as np

from hnbapp.errors import InputError
from hnbapp.tables.preparing.dataset import Dataset, match_names
from hnbapp.tables.reading.cells import category, listed, quoted


def complete_priors(data: Dataset, given: Mapping[str, float]) -> tuple[float, ...]:
    """A prior for each class. Those not named share what is left, in the proportions of the training rows."""
    priors = np.full(len(data.classes), np.nan)
    for (name, value), place in zip(
        given.items(), match_names(list(map(category, given)), data.classes), strict=True
    ):
        if place is None:
            raise InputError(
                f"There is no class {quoted(name)} to give a prior to. "
                f"The classes are {listed(data.classes, 12)}."
            )
        if not np.isnan(priors[place]):
            raise InputError(f"Class {quoted(name)} has two priors. Give it one.")
        if not 0 <= value < np.inf:
            raise InputError(f"The prior of {quoted(name)} must be a number of 0 or more.")
        priors[place] = value
    if (unnamed := np.isnan(priors)).any():
        if (left := 1 - np.nansum(priors)) < -1e-9:
            raise InputError(
                "These priors add up to more than 1, which leaves nothing for the other classes. "
                "Name every class, or give smaller priors."
            )
        priors[unnamed] = max(left, 0) * data.class_shares[unnamed] / data.class_shares[unnamed].sum()
    if not priors.sum():
        raise InputError("Every prior is 0. Give at least one class a larger one.")
    return tuple((priors / priors.sum()).tolist())
