"""Where to cut one measured feature into bins. A cut is the least value of the bin to its right."""

import numpy as np

from hnbapp.arrays import Floats, Ints


def equal_frequency_cuts(values: Floats, count: int, weights: Floats | None = None) -> Floats:
    """Cuts that give each bin about as many values. Equal values stay together, so bins may be fewer."""
    present = ~np.isnan(values)
    distinct, repeats = np.unique(values[present], return_counts=True)
    if weights is not None:
        repeats = np.bincount(distinct.searchsorted(values[present]), weights[present])
    if len(distinct) <= count:
        return _between(distinct, np.arange(len(distinct) - 1))
    below = np.cumsum(repeats)[:-1]
    targets = np.arange(1, count) * repeats.sum() / count
    nearest = np.searchsorted((below[1:] + below[:-1]) / 2, targets)
    return _between(distinct, np.unique(nearest))


def entropy_cuts(values: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """Fayyad and Irani's recursive splits, each kept only if it shortens the description of the labels."""
    present = ~np.isnan(values)
    distinct, rank = np.unique(values[present], return_inverse=True)
    if len(distinct) < 2:
        return np.empty(0)
    order = np.argsort(rank, kind="stable")
    rank = rank[order]
    labels = labels[present][order]
    weights = np.ones(len(rank)) if weights is None else weights[present][order]
    found = []
    pending = [(0, len(rank))]
    while pending:
        start, end = pending.pop()
        split = _best_split(rank[start:end], labels[start:end], weights[start:end])
        if split:
            found.append(rank[start + split - 1])
            pending += [(start, start + split), (start + split, end)]
    return _between(distinct, np.sort(np.array(found, dtype=np.intp)))


def _between(distinct: Floats, before: Ints) -> Floats:
    """The cuts midway between the values at ``before`` and the next ones."""
    low = distinct[before]
    high = distinct[before + 1]
    return np.maximum(low / 2 + high / 2, np.nextafter(low, np.inf))


def _best_split(rank: Ints, labels: Ints, weights: Floats) -> int:
    """How many of the sorted rows go to the left, or 0 if no split pays for itself."""
    rows = weights.sum()
    splits = np.flatnonzero(np.diff(rank)) + 1
    if not len(splits) or rows <= 1:
        return 0
    # The bits needed to describe the labels up to each row, and from each row on.
    left = _running_bits(labels, weights)
    right = _running_bits(labels[::-1], weights[::-1])[::-1]
    split = int(splits[np.argmin(left[splits - 1] + right[splits])])
    entropies = np.array(
        [left[-1] / rows, left[split - 1] / weights[:split].sum(), right[split] / weights[split:].sum()]
    )
    classes = [len(np.unique(side)) for side in (labels, labels[:split], labels[split:])]
    gain = left[-1] - left[split - 1] - right[split]
    # The minimum description length test, with both its sides multiplied by the number of rows.
    cost = np.log2(rows - 1) + np.log2(3.0 ** classes[0] - 2) - np.dot(entropies * classes, [1, -1, -1])
    return split if gain > cost else 0


def _running_bits(labels: Ints, weights: Floats) -> Floats:
    """n times the entropy of the first n labels, for each n, with no table of rows by classes."""
    order = np.argsort(labels, kind="stable")
    totals = np.bincount(labels, weights)
    # How much of each row's own class there has been, up to and including that row.
    so_far = np.empty(len(labels))
    so_far[order] = np.cumsum(weights[order]) - (np.cumsum(totals) - totals)[labels[order]]
    return _n_log_n(np.cumsum(weights)) - np.cumsum(_n_log_n(so_far) - _n_log_n(so_far - weights))


def _n_log_n(n: Floats) -> Floats:
    bits: Floats = n * np.log2(np.maximum(n, 1e-300))
    return bits
