"""A user's own function as a combining method."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from hnbapp.arrays import Floats
from hnbapp.bayes.users_code import UsersCode, name_of
from hnbapp.coupling.logits import probabilities

OwnMethod = Callable[[Floats], ArrayLike]
"""From one matrix ``r[i, j] = P(i | i or j)``, with 0.5 on its diagonal, to a weight for each class."""

_EXPECTED = (
    "A method is given one matrix of probabilities, [class, class], and must return a number of 0 or more "
    "for each class. They need not add up to 1."
)


def own_scores(method: OwnMethod, logits: Floats) -> Floats:
    """Unnormalised log scores ``[..., class]``, from one call for each matrix."""
    code = UsersCode(f"The method {name_of(method)!r}", _EXPECTED)
    classes = logits.shape[-1]
    matrices = probabilities(logits).reshape(-1, classes, classes)
    weights = np.empty((len(matrices), classes))
    for place, matrix in enumerate(matrices):
        weights[place] = code.numbers(code.call(method, matrix), (classes,))
    if (weights < 0).any():
        raise code.fault(f"returned {weights.min():g}, which is below 0")
    if not weights.any(axis=1).all():
        raise code.fault("returned 0 for every class")
    with np.errstate(divide="ignore"):
        return np.log(weights).reshape(logits.shape[:-1])
