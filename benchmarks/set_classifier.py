"""What SetClassifier adds to its classifier's own time, on 100,000 rows in groups of ten.

python -m benchmarks.set_classifier [TURNS]
"""

import sys
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from benchmarks.measure import best_seconds, show
from hnbapp import SetClassifier
from hnbapp.arrays import Floats, Ints

_ROWS = 100_000
_GROUP_SIZE = 10
_CLASSES = 5


def compare(inner: Any, rows: Floats, labels: Ints, groups: Ints, turns: int) -> None:
    """The two take turns, so that a spell of other load cannot fall on one alone."""
    alone = clone(inner)
    wrapped = SetClassifier(inner)
    jobs = (
        lambda: alone.fit(rows, labels),
        lambda: wrapped.fit(rows, labels),
        lambda: alone.predict_proba(rows),
        lambda: wrapped.predict_proba(rows, groups),
    )
    times = [[best_seconds(job, repeats=1) for job in jobs] for _ in range(turns)]
    their_fit, our_fit, their_answer, our_answer = np.min(times, axis=0)
    name = type(inner).__name__
    show(f"{name}: fits in", 1000 * their_fit, "ms")
    show(f"{name}: gives probabilities in", 1000 * their_answer, "ms")
    show(f"{name}: our time to give probabilities, against it", our_answer / their_answer, "times")
    both = (our_fit + our_answer) / (their_fit + their_answer)
    show(f"{name}: our time for both, against it", both, "times", most=1.1)


def main(turns: int) -> None:
    rows, labels = make_blobs(_ROWS, 20, centers=_CLASSES, cluster_std=20, shuffle=False, random_state=0)
    # A group's rows do not stand together, which is the harder case.
    order = np.random.default_rng(0).permutation(_ROWS)
    forest = RandomForestClassifier(20, min_samples_leaf=3, max_samples=0.05, random_state=0)
    for inner in (GaussianNB(), LogisticRegression(), forest):
        compare(inner, rows[order], labels[order], order // _GROUP_SIZE, turns)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
