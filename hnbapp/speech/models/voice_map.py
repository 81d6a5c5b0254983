"""The speakers' frames, projected onto a plane so that they can be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.bins import EqualWidthBins
from hnbapp.bayes.mixture import Mixture
from hnbapp.bayes.plane import Plane, discriminant_plane, feature_plane, separations
from hnbapp.speech.models.trained import Models

_MOST_ROWS = 15_000
_LEAST_ROWS_OF_A_VOICE = 20


def bin_edges(models: Models) -> Floats:
    """The edges of naive Bayes's bins, ``[feature, bin + 1]``."""
    bins = models.naive.counts.bins
    assert isinstance(bins, EqualWidthBins)
    return bins.edges


@dataclass(frozen=True, eq=False)
class VoiceMap:
    plane: Plane
    pair: tuple[int, int] | None
    """The two features that are its axes, or None for the discriminants."""
    clouds: list[Floats]
    """Some of each speaker's frames, ``[frame, 2]``."""
    centres: Floats
    """``[speaker, 2]``."""
    ranked_features: list[int]
    """All the features, starting with the one that separates the speakers best."""

    @classmethod
    def of(cls, voices: Sequence[Floats], pair: tuple[int, int] | None = None) -> Self:
        """Each voice is ``[frame, feature]``."""
        stride = ceil(sum(map(len, voices)) / _MOST_ROWS)
        some = [rows[:: min(stride, ceil(len(rows) / _LEAST_ROWS_OF_A_VOICE))] for rows in voices]
        plane = feature_plane(some[0].shape[1], *pair) if pair else discriminant_plane(some)
        clouds = [plane.project(rows) for rows in some]
        ranked_features = np.argsort(-separations(some), kind="stable").tolist()
        return cls(plane, pair, clouds, np.array([cloud.mean(axis=0) for cloud in clouds]), ranked_features)

    @cached_property
    def _spread(self) -> Floats:
        spread: Floats = np.mean([cloud.std(axis=0) for cloud in self.clouds], axis=0) + 1e-12
        return spread

    def nearest(self, point: Floats) -> int:
        """The speaker whose centre is nearest, each axis counted in spreads within a speaker."""
        return int((((self.centres - point) / self._spread) ** 2).sum(axis=1).argmin())

    def components(self, mixture: Mixture) -> tuple[Floats, Floats]:
        """A mixture's Gaussians on the plane: means ``[component, 2]``, covariances ``[component, 2, 2]``."""
        axes = self.plane.axes
        return self.plane.project(mixture.means), np.einsum("fi,kf,fj->kij", axes, mixture.variances, axes)
