"""Two ways to do a piece of work for each of many items, with progress."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from threadpoolctl import threadpool_limits

from hnbapp.progress import Progress, silent, steps

Item = TypeVar("Item")
Result = TypeVar("Result")

# Between numpy's calls only one thread can run, so more would mostly wait.
_MOST_THREADS = 4


class ForEach(Protocol):
    def __call__(
        self, work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress
    ) -> list[Result]: ...


def in_turn(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress
) -> list[Result]:
    """One item at a time, which leaves the other cores to the window."""
    return [work(item, step) for item, step in steps(items, progress)]


def side_by_side(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress
) -> list[Result]:
    """On several cores. After an error or a cancel, only the items that have begun are finished."""
    pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
    # The threads of a matrix product would compete with these.
    with threadpool_limits(1, "blas"):
        try:
            futures = [pool.submit(work, item, silent) for item in items]
            return [future.result() for future, _ in steps(futures, progress)]
        finally:
            pool.shutdown(cancel_futures=True)
