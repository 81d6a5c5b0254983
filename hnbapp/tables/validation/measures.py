"""What a confusion matrix ``[true class, predicted class]`` says. Each measure runs from 0 to 1."""

import numpy as np

from hnbapp.arrays import Floats, Ints


def accuracy(confusion: Ints) -> float:
    return int(np.trace(confusion)) / int(confusion.sum())


def baseline(confusion: Ints) -> float:
    """The accuracy of always naming the commonest class."""
    return int(confusion.sum(axis=1).max()) / int(confusion.sum())


def recalls(confusion: Ints) -> Floats:
    """The share of each class that is named correctly; NaN for a class that was never tested."""
    sizes = confusion.sum(axis=1)
    shares: Floats = np.diag(confusion) / np.where(sizes, sizes, np.nan)
    return shares


def balanced_accuracy(confusion: Ints) -> float:
    """The mean recall of the classes that were tested."""
    return float(np.nanmean(recalls(confusion)))
