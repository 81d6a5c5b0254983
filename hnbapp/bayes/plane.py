"""The plane in which some classes lie furthest apart: Fisher's two leading linear discriminants."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats

_RIDGE = 1e-3


@dataclass(frozen=True, eq=False)
class Plane:
    """A row x is drawn at (x − centre) · axes."""

    centre: Floats
    axes: Floats
    """``[feature, 2]``."""

    def project(self, rows: Floats) -> Floats:
        """From ``[row, feature]`` to ``[row, 2]``. A missing value counts as an average one."""
        points: Floats = np.nan_to_num(rows - self.centre) @ self.axes
        return points


def discriminant_plane(classes: Sequence[Floats]) -> Plane:
    """Maximise w'Bw / w'Ww, where B is the covariance between the class means and W that within a class.

    Each class is ``[row, feature]``. One unit on either axis is one standard deviation within a class. Two
    classes give only one discriminant and one class none; the directions of widest spread fill the gap.
    """
    rows = np.concatenate(classes, dtype=float)
    centre = np.nansum(rows, axis=0) / np.maximum(1, np.isfinite(rows).sum(axis=0))
    spread = np.nan_to_num(rows - centre).std(axis=0)
    spread[spread == 0] = 1
    scaled = [np.nan_to_num(each - centre) / spread for each in classes if len(each)]
    means = np.array([each.mean(axis=0) for each in scaled])
    centred = (each - mean for each, mean in zip(scaled, means, strict=True))
    within = np.mean([each.T @ each / len(each) for each in centred], axis=0)
    # Once W is whitened to the identity, the best axes are the leading eigenvectors of B.
    variances, directions = np.linalg.eigh(within + _RIDGE * np.eye(len(centre)))
    whitening = directions / np.sqrt(variances)
    apart = (means - means.mean(axis=0)) @ whitening
    _, best = np.linalg.eigh(apart.T @ apart + 1e-9 * np.diag(variances))
    axes = np.zeros((len(centre), 2))
    axes[:, : len(centre)] = (whitening @ best[:, ::-1][:, :2]) / spread[:, None]
    # An eigenvector's sign is arbitrary, and the picture should not flip as rows are added.
    axes *= np.where((means[0] * spread) @ axes > 0, -1, 1)
    return Plane(centre, axes)


def feature_plane(features: int, across: int, up: int) -> Plane:
    """The plane of two of the features themselves."""
    return Plane(np.zeros(features), np.eye(features)[:, [across, up]])


def separations(classes: Sequence[Floats]) -> Floats:
    """For each feature, the variance between the class means over the mean variance within a class."""
    between = np.var([each.mean(axis=0) for each in classes], axis=0)
    ratios: Floats = between / (np.mean([each.var(axis=0) for each in classes], axis=0) + 1e-12)
    return ratios
