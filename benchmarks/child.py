"""Running the command line in a process of its own, to measure it or to cap its memory. Linux only."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HNBAPP = [sys.executable, "-m", "hnbapp"]
GIGABYTE = 1_000_000_000


@dataclass(frozen=True)
class Outcome:
    message: str
    seconds: float
    """Processor time, summed over the cores."""
    waited: float
    """Seconds on the clock."""
    megabytes: float


def run_hnbapp(
    *words: str | Path, cap: int = resource.RLIM_INFINITY, checkout: Path | None = None, status: int = 0
) -> Outcome:
    """A run that does not end with ``status`` is an error, so that a crash is never timed as work."""
    start = time.perf_counter()
    # A forked child starts with its parent's peak memory, so measure from a parent that holds little.
    with subprocess.Popen(
        [*HNBAPP, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        cwd=checkout,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    ) as child:
        assert child.stderr is not None
        message = child.stderr.read().strip()
        _, ending, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, message
    return Outcome(
        message, usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1000
    )
