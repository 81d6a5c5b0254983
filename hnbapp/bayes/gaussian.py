"""Naive Bayes with a normal density for each feature. It is made from sums, so rows can be added."""

import numpy as np

from hnbapp.arrays import Floats

# No class is narrower than a hundredth of the whole spread; otherwise one whose values happen to be
# equal would overrule every other feature.
_LEAST_VARIANCE_SHARE = 1e-4
_FARTHEST_DEVIATIONS = 1e6


class Moments:
    """The count, mean and summed squared deviation of each ``[feature, class]``, skipping NaN."""

    def __init__(self, feature_count: int, class_count: int) -> None:
        self.count: Floats = np.zeros((feature_count, class_count))
        self.mean: Floats = np.zeros_like(self.count)
        self.squares: Floats = np.zeros_like(self.count)
        self.lightest = 1.0
        """The least that one row can have added to a count."""

    def add(self, rows: Floats, class_index: int, weights: Floats | None = None) -> None:
        """Add rows of one class, by Chan, Golub and LeVeque's update, which keeps rounding errors small."""
        weight = 1.0 if weights is None else weights[:, None]
        self.lightest = min(self.lightest, float(np.min(weight)))
        count = (weight * ~np.isnan(rows)).sum(axis=0)
        mean = np.nansum(weight * rows, axis=0) / _or_one(count)
        before = self.count[:, class_index]
        share = count / _or_one(before + count)
        shift = mean - self.mean[:, class_index]
        self.squares[:, class_index] += (
            np.nansum(weight * (rows - mean) ** 2, axis=0) + shift**2 * before * share
        )
        self.mean[:, class_index] += shift * share
        self.count[:, class_index] += count


class GaussianNaiveBayes:
    """p(value | c) is normal. A missing value, or a feature that never varies, is skipped."""

    def __init__(self, moments: Moments) -> None:
        count = moments.count
        mean = moments.mean
        total = _or_one(count.sum(axis=1, keepdims=True))
        centre = (count * mean).sum(axis=1, keepdims=True) / total
        spread = (moments.squares + count * (mean - centre) ** 2).sum(axis=1, keepdims=True) / total
        # Rounding alone leaves a constant feature a spread of about 1e-16 of its value.
        varies = spread > np.maximum((1e-13 * centre) ** 2, 1e-300)
        # A class with too few values to show its own mean or variance borrows those of all the rows.
        variance = np.where(count > moments.lightest, moments.squares / _or_one(count), spread)
        self.mean: Floats = np.where(count > 0, mean, centre)
        self.deviation: Floats = np.sqrt(
            np.where(varies, np.maximum(variance, _LEAST_VARIANCE_SHARE * spread), np.nan)
        )
        """``[feature, class]``, NaN for a feature that is skipped."""
        reach = _FARTHEST_DEVIATIONS * np.sqrt(spread[:, 0])
        self._range = centre[:, 0] - reach, centre[:, 0] + reach

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(row | class), ``[row, class]``."""
        total: Floats = np.nansum(self.feature_log_likelihood(rows), axis=1)
        return total

    def feature_log_likelihood(self, rows: Floats) -> Floats:
        """log p(value | class), ``[row, feature, class]``, NaN where the value is skipped."""
        return _log_normal(np.clip(rows, *self._range)[:, :, None], self.mean, self.deviation)

    def density(self, feature: int, values: Floats) -> Floats:
        """p(value | class) for one feature, ``[value, class]``; 0 if the feature is skipped."""
        return np.nan_to_num(
            np.exp(_log_normal(values[:, None], self.mean[feature], self.deviation[feature]))
        )


def _or_one(counts: Floats) -> Floats:
    """1 in place of 0, so that it is safe to divide by the counts."""
    return np.where(counts > 0, counts, 1.0)


def _log_normal(x: Floats, mean: Floats, deviation: Floats) -> Floats:
    terms: Floats = -0.5 * ((x - mean) / deviation) ** 2 - np.log(deviation * np.sqrt(2 * np.pi))
    return terms
