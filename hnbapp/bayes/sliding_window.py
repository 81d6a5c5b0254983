"""A sliding window for the set rules, so that only the latest rows count."""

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
            neutral = 0.0 if operation is np.add else -np.inf
            self._tails[operation] = np.full((width - 1, *terms.shape[1:]), neutral)
        totals = np.concatenate([self._tails[operation], terms])
        self._tails[operation] = totals[len(terms) :]
        # Two spans of k rows, side by side, make one of 2k.
        for power in range(self._doublings):
            span = 2**power
            totals = operation(totals[span:], totals[:-span])
        return totals
