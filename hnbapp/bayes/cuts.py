"""Where to cut one measured feature into bins. A cut is the least value of the bin to its right."""

import numpy as np

from hnbapp.arrays import Floats, Ints


def equal_frequency_cuts(values: Floats, count: int) -> Floats:
    """Cuts that give each bin about as many values. Equal values stay together, so bins may be fewer."""
    distinct, repeats = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) <= count:
        return _between(distinct, np.arange(len(distinct) - 1))
    below = np.cumsum(repeats)[:-1]
    targets = np.arange(1, count) * repeats.sum() / count
    nearest = np.searchsorted((below[1:] + below[:-1]) / 2, targets)
    return _between(distinct, np.unique(nearest))


def entropy_cuts(values: Floats, labels: Ints) -> Floats:
    """Fayyad and Irani's recursive splits, each kept only if it shortens the description of the labels."""
    present = ~np.isnan(values)
    distinct, rank = np.unique(values[present], return_inverse=True)
    if len(distinct) < 2:
        return np.empty(0)
    order = np.argsort(rank, kind="stable")
    rank, labels = rank[order], labels[present][order]
    found, pending = [], [(0, len(rank))]
    while pending:
        start, end = pending.pop()
        if split := _best_split(rank[start:end], labels[start:end]):
            found.append(rank[start + split - 1])
            pending += [(start, start + split), (start + split, end)]
    return _between(distinct, np.sort(np.array(found, dtype=np.intp)))


def _between(distinct: Floats, before: Ints) -> Floats:
    low, high = distinct[before], distinct[before + 1]
    return np.maximum(low / 2 + high / 2, np.nextafter(low, np.inf))


def _best_split(rank: Ints, labels: Ints) -> int:
    """How many of the sorted rows go to the left, or 0 if no split pays for itself."""
    rows = len(rank)
    splits = np.flatnonzero(np.diff(rank)) + 1
    if not len(splits):
        return 0
    left, right = _running_bits(labels), _running_bits(labels[::-1])[::-1]
    split = int(splits[np.argmin(left[splits - 1] + right[splits])])
    entropies = np.array([left[-1] / rows, left[split - 1] / split, right[split] / (rows - split)])
    classes = [len(np.unique(side)) for side in (labels, labels[:split], labels[split:])]
    gain = left[-1] - left[split - 1] - right[split]
    cost = np.log2(rows - 1) + np.log2(3.0 ** classes[0] - 2) - np.dot(entropies * classes, [1, -1, -1])
    return split if gain > cost else 0


def _running_bits(labels: Ints) -> Floats:
    """n times the entropy of the first n labels, for each n, with no table of rows by classes."""
    n = np.arange(len(labels) + 1)
    n_log_n: Floats = np.log2(np.maximum(n, 1.0)) * n
    order = np.argsort(labels, kind="stable")
    counts = np.bincount(labels)
    earlier = np.empty(len(labels), dtype=np.intp)
    earlier[order] = n[:-1] - np.repeat(np.cumsum(counts) - counts, counts)
    return n_log_n[1:] - np.cumsum(n_log_n[earlier + 1] - n_log_n[earlier])
