"""Real classifiers' matrices for rows that they never trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hnbapp.arrays import Floats, Ints

PLANE_AXES = ("Discriminant 1 (standard deviations)", "Discriminant 2 (standard deviations)")


@dataclass(frozen=True, eq=False)
class HeldOut:
    names: tuple[str, ...]
    logits: Floats
    """``[row, class, class]``."""
    truth: Ints
    """Each row's class, or -1 where nobody knows it."""
    places: Floats
    """``[row, 2]``: where to draw it."""
    axes: tuple[str, str]
    captions: Sequence[str]
    protocol: str
    """A sentence on what the rows are and how they were held out."""
    trained: Floats
    """The priors that ``logits`` assume, ``[class]``."""
    groups: Ints | None = None
    """Rows of one group, such as one speaker's, are not independent of each other."""
    reversed_axes: bool = False
    notes: Sequence[str] = ()
    """What the user should know about the data."""
    repeats: Sequence[Floats] = ()
    """The same rows' ``logits`` from each further cross-validation, with other folds."""

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.truth[self.truth >= 0], minlength=len(self.names))

    def weights(self, priors: Floats) -> Floats:
        """Each row's share of a test set that is resampled to ``priors``: its class's prior over its size.

        This is the mean of all possible resamples, so it adds no noise of its own.
        """
        weights = np.where(self.truth >= 0, (priors / np.maximum(self.class_sizes, 1))[self.truth], 0)
        return np.asarray(weights / weights.sum())

    def resample(self, priors: Floats) -> Ints:
        """The largest set of distinct rows whose classes follow ``priors``, for drawing.

        Every class keeps at least one row, and a class whose prior rises keeps the rows that it had.
        """
        weights = self.weights(priors)
        return np.flatnonzero((self._random_ranks < weights / weights.max() - 1e-9) | (self.truth < 0))

    @cached_property
    def _random_ranks(self) -> Floats:
        """Each row's place, from 0 to 1, in a fixed random order of its class."""
        ranks = np.zeros(len(self.truth))
        random = np.random.default_rng(0)
        for label, size in enumerate(self.class_sizes.tolist()):
            ranks[self.truth == label] = random.permutation(size) / max(size, 1) - 2e-9
        return ranks
