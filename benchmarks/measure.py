"""Timing beside a peer, and one line of output for each target."""

import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def best_seconds(work: Callable[[], object], *, repeats: int = 5) -> float:
    """The least processor time of several runs on one thread, which other load disturbs least."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def show(
    name: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    verdict = ""
    if least is not None:
        verdict = f"{'meets' if value >= least else 'MISSES'} ≥ {least:g}"
    if most is not None:
        verdict = f"{'meets' if value <= most else 'MISSES'} ≤ {most:g}"
    print(f"{name:<72}{value:>9.4g} {unit:<7}{verdict}".rstrip(), flush=True)
