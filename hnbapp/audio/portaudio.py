"""The one thread that calls PortAudio.

PortAudio is not thread-safe, and on Windows it can open a stream only on the thread that initialised it.
Its calls can also hang for ever, so nobody waits for that thread without a time limit, not even at exit.
"""

import atexit
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from hnbapp.audio.devices import NOT_STARTED, Device, input_devices
from hnbapp.errors import MachineError
from hnbapp.progress import Progress, silent

T = TypeVar("T")

THREAD_NAME = "PortAudio"
PATIENCE_SECONDS = 8.0
NO_MICROPHONE = "No microphone was found. Plug one in and press Rescan, or use audio files."
_FROZEN = (
    "The computer's sound system does not answer. Restart hnbapp or the computer. Audio files still work."
)
_ENDING_SECONDS = 0.5
_FRESH_SECONDS = 3.0

# Only the thread changes these.
_open_streams: set["Stream"] = set()
_initialised_at = 0.0


class Stream:
    """An input or output stream. ``exchange(block, status)`` reads or fills a block, and is true to go on."""

    def __init__(self, exchange: Callable[[Any, Any], bool]) -> None:
        self.ended = threading.Event()
        self._exchange = exchange
        self._wanted = True
        self._stream: Any = None

    def start(self, sounddevice: Any, kind: Any, **settings: Any) -> None:
        """Call this on the thread. If it fails, it can be tried again with other settings."""

        def callback(block: Any, frames: int, timing: Any, status: Any) -> None:
            if not (self._wanted and self._exchange(block, status)):
                raise sounddevice.CallbackStop if self._wanted else sounddevice.CallbackAbort

        stream = kind(dtype="float32", callback=callback, finished_callback=self.ended.set, **settings)
        try:
            stream.start()
        except sounddevice.PortAudioError:
            stream.close()
            self.ended.clear()
            raise
        self._stream = stream
        _open_streams.add(self)

    def close(self) -> None:
        """Returns at once. The stream is closed before any later request is served."""
        self._wanted = False
        _enqueue(self._close_now)

    def _close_now(self) -> None:
        self._wanted = False
        if self in _open_streams:
            _open_streams.remove(self)
            # macOS can deadlock if a running stream is stopped from outside, so the callback ends it.
            if self._stream.active:
                self.ended.wait(_ENDING_SECONDS)
            self._stream.close()
            self.ended.set()


def submit(work: Callable[[Any], T]) -> Future[T]:
    """Give the sounddevice module to ``work`` on the thread. Requests are served in order."""
    return _enqueue(lambda: work(_load()))


def wait(future: Future[T], progress: Progress = silent) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        while not futures.wait([future], 0.05).done:
            progress(0)
            if time.monotonic() > deadline:
                raise MachineError(_FROZEN)
        return future.result()
    finally:
        # A request that was given up must not run when the sound system wakes.
        future.cancel()


def settle() -> None:
    """Wait briefly for streams to close, before the program ends."""
    futures.wait([_enqueue(lambda: None)], 1)


def scan(progress: Progress = silent) -> list[Device]:
    """Look for microphones afresh. This stops any open stream."""

    def rescan(sounddevice: Any) -> list[Device]:
        _reinitialise(sounddevice)
        return input_devices(sounddevice)

    return wait(submit(rescan), progress)


def is_streaming() -> bool:
    """Whether a microphone or a loudspeaker is running. Any thread may ask."""
    return not all(stream.ended.is_set() for stream in _open_streams.copy())


def refresh_if_idle(sounddevice: Any) -> None:
    """PortAudio lists devices when it starts, and so misses a microphone or projector plugged in later."""
    if not is_streaming() and time.monotonic() - _initialised_at > _FRESH_SECONDS:
        _reinitialise(sounddevice)


def _reinitialise(sounddevice: Any) -> None:
    global _initialised_at
    # Terminating frees every stream, and closing one after that would crash.
    for stream in list(_open_streams):
        stream._close_now()
    try:
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise MachineError(NOT_STARTED) from error
    _initialised_at = time.monotonic()


def _load() -> Any:
    try:
        import sounddevice
    except Exception as error:
        remedy = (
            "Install it (on Debian and Ubuntu: sudo apt install libportaudio2) and start hnbapp again"
            if sys.platform == "linux"
            else "Reinstall the sounddevice package"
        )
        raise MachineError(
            f"hnbapp cannot listen, because the sound library PortAudio did not load. {remedy}."
        ) from error
    # Its exit handler would run on another thread, and could hang. The system frees the devices anyway.
    atexit.unregister(sounddevice._exit_handler)
    return sounddevice


_Request = tuple[Future[Any], Callable[[], Any]]
_requests: SimpleQueue[_Request] = SimpleQueue()
_starting = threading.Lock()


def _enqueue(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    _requests.put((future, work))
    with _starting:
        _start_thread()
    return future


@cache
def _start_thread() -> None:
    # Not a ThreadPoolExecutor: Python waits for those at exit.
    threading.Thread(target=_serve, name=THREAD_NAME, daemon=True).start()


def _serve() -> None:
    while True:
        _answer(*_requests.get())


def _answer(future: Future[T], work: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
