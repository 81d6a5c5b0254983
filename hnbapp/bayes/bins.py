"""Turning measurements into bin numbers, and the paper's equal-width bins."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from hnbapp.arrays import Floats, Ints

MISSING = -1


class Bins(Protocol):
    @property
    def sizes(self) -> Ints:
        """The number of bins of each feature."""
        ...

    def encode(self, rows: Floats) -> Ints:
        """The bin of each value of ``[row, feature]``; ``MISSING`` where it gives no evidence."""
        ...


@dataclass(frozen=True)
class EqualWidthBins:
    """Bins over the training range, closed on the left, the outer two open-ended."""

    low: Floats
    high: Floats
    count: int

    @classmethod
    def spanning(cls, rows: Floats, *, count: int = 10) -> Self:
        by_feature = np.ascontiguousarray(rows.T)
        return cls(np.fmin.reduce(by_feature, axis=1), np.fmax.reduce(by_feature, axis=1), count)

    @property
    def sizes(self) -> Ints:
        return np.full(len(self.low), self.count)

    @property
    def edges(self) -> Floats:
        """``[feature, count + 1]``."""
        return np.linspace(self.low, self.high, self.count + 1, axis=1)

    @cached_property
    def _spans(self) -> Floats:
        # A constant feature has no width, so all its values count as missing.
        return np.where(self.high > self.low, self.high - self.low, np.nan)[:, None]

    def encode(self, rows: Floats) -> Ints:
        # numpy is quick along long rows, so each feature's values are laid side by side.
        position = rows.T.astype(np.result_type(rows, self._spans), order="C")
        position -= self.low[:, None]
        # Multiplying first keeps a whole number that lies on an edge in the bin to its right.
        position *= self.count
        position /= self._spans
        position.clip(0, self.count - 1, out=position)
        # A sum of squares is the quickest way to learn that there is no NaN to replace.
        if math.isnan(np.vdot(position, position)):
            position[np.isnan(position)] = MISSING
        codes: Ints = position.astype(np.int16).T
        return codes
