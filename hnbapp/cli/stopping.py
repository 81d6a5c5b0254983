"""Letting a command keep its work when Ctrl+C is pressed, the terminal is closed or the system shuts down."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_REQUESTS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_SIGNAL_STATUS = 128


@contextmanager
def stop_requests() -> Iterator[list[int]]:
    """Meanwhile, a request to stop only joins the list. The command stops once the block has ended."""
    received: list[int] = []
    earlier = {}
    if threading.current_thread() is threading.main_thread():
        for request in _REQUESTS:
            # Under nohup, the user has asked for the command to go on.
            if signal.getsignal(request) not in (signal.SIG_IGN, None):
                earlier[request] = signal.signal(request, lambda number, _: received.append(number))
    try:
        yield received
    finally:
        for request, handler in earlier.items():
            signal.signal(request, handler)
    if signal.SIGINT in received:
        raise KeyboardInterrupt
    if received:
        raise SystemExit(_SIGNAL_STATUS + received[0])
