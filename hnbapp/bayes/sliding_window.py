"""Letting a set rule forget: it sees only the latest rows."""

import numpy as np

from hnbapp.arrays import Floats


class SlidingWindow:
    """Like ``RowByRow``, over the last ``2 ** doublings`` rows only."""

    def __init__(self, doublings: int) -> None:
        self._doublings = doublings
        self._tails: dict[np.ufunc, Floats] = {}

    def __call__(self, operation: np.ufunc, terms: Floats) -> Floats:
        width = 2**self._doublings
        if operation not in self._tails:
            nothing = 0.0 if operation is np.add else -np.inf
            self._tails[operation] = np.full((width - 1, *terms.shape[1:]), nothing)
        totals = np.concatenate([self._tails[operation], terms])
        self._tails[operation] = totals[len(terms) :]
        # Two spans of k rows, side by side, make one of 2k.
        for span in (2**power for power in range(self._doublings)):
            totals = operation(totals[span:], totals[:-span])
        return totals
