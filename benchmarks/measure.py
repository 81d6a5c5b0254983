"""Timing beside a peer, and one line of output for each target."""

import time
import timeit
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from hnbapp.arrays import Bools, Floats
from hnbapp.progress import Progress

_TURNS = 12
_BINS = 10


def calibration_error(confidence: Floats, correct: Bools) -> float:
    """The expected gap between confidence and accuracy, over ten equal bins of confidence."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))


def best_seconds(work: Callable[[], object], *, repeats: int = 5) -> float:
    """The least processor time of several runs on one thread, which other load disturbs least."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def times_faster(ours: Callable[[], object], theirs: Callable[[], object], *, repeats: int) -> float:
    """The two take turns, so that a spell of other load cannot fall on one alone."""
    # The processor-time clock is too coarse for work of a few microseconds.
    with threadpool_limits(1):
        turns = [
            [min(timeit.repeat(work, repeat=repeats, number=1)) for work in (ours, theirs)]
            for _ in range(_TURNS)
        ]
    our_best, their_best = np.min(turns, axis=0)
    return float(their_best / our_best)


def longest_silence(work: Callable[[Progress], object]) -> float:
    """The longest time between two reports of progress, which is how long Cancel can take to act."""
    times = [time.process_time()]
    work(lambda _: times.append(time.process_time()))
    return float(np.diff([*times, time.process_time()]).max())


def show(
    name: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    verdict = ""
    if least is not None:
        verdict = f"{'meets' if value >= least else 'MISSES'} ≥ {least:g}"
    if most is not None:
        verdict = f"{'meets' if value <= most else 'MISSES'} ≤ {most:g}"
    print(f"{name:<72}{value:>9.4g} {unit:<7}{verdict}".rstrip(), flush=True)
