"""PortAudio at arm's length: it may be missing, and its calls hang when the sound server freezes."""

import atexit
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from hnbapp.errors import MachineError

T = TypeVar("T")

PATIENCE_SECONDS = 4.0
NO_MICROPHONE = "No microphone was found. Plug one in and rescan, or use audio files."

# PortAudio is not thread-safe.
_lock = threading.Lock()
_THREAD_NAME = "PortAudio"
_FROZEN = "The sound system does not answer. Restart it or the app; audio files still work."
_NOT_STARTED = "The sound system did not start. Restart it, then rescan."


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    rate: float
    channels: int
    is_default: bool


def load() -> Any:
    try:
        import sounddevice
    except Exception as error:
        remedy = (
            "Install it (on Debian and Ubuntu: sudo apt install libportaudio2) and start hnbapp again"
            if sys.platform == "linux"
            else "Reinstall the sounddevice package"
        )
        raise MachineError(f"hnbapp cannot listen, as PortAudio did not load. {remedy}.") from error
    # Its exit handler would hang on a frozen server; the system frees the devices anyway.
    atexit.unregister(sounddevice._exit_handler)
    return sounddevice


def submit(work: Callable[[Any], T]) -> Future[T]:
    """Give sounddevice to ``work`` on a thread that can be abandoned."""
    future: Future[T] = Future()

    def run() -> None:
        if not _lock.acquire(timeout=PATIENCE_SECONDS):
            future.set_exception(MachineError(_FROZEN))
            return
        try:
            future.set_result(work(load()))
        except Exception as error:
            future.set_exception(error)
        finally:
            _lock.release()

    threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()
    return future


def wait(future: Future[T]) -> T:
    try:
        return future.result(PATIENCE_SECONDS)
    except TimeoutError as error:
        raise MachineError(_FROZEN) from error


def close_stream(opening: Future[Any]) -> None:
    """Close a stream in the background, once it has opened."""

    def close(opened: Future[Any]) -> None:
        if opened.exception() is None:
            submit(lambda _: opened.result().close())

    opening.add_done_callback(close)


def settle() -> None:
    """Wait briefly for streams to close, before the program ends."""
    deadline = time.monotonic() + 1
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(max(0, deadline - time.monotonic()))


def scan() -> list[Device]:
    """Look for microphones afresh. This stops any open stream."""

    def rescan(sounddevice: Any) -> list[Device]:
        try:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        except sounddevice.PortAudioError as error:
            raise MachineError(_NOT_STARTED) from error
        return input_devices(sounddevice)

    return wait(submit(rescan))


def input_devices(sounddevice: Any) -> list[Device]:
    """The default first. Windows lists each microphone once per host API, so only one API is kept."""
    try:
        inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"] > 0]
        default, apis = sounddevice.default.device[0], sounddevice.query_hostapis()
    except sounddevice.PortAudioError as error:
        raise MachineError(_NOT_STARTED) from error
    # WASAPI gives whole names, where MME cuts them short.
    for index, api in enumerate(apis):
        if "WASAPI" in api["name"] and api["default_input_device"] >= 0:
            inputs, default = [d for d in inputs if d["hostapi"] == index], api["default_input_device"]
    devices = [
        Device(d["index"], d["name"], d["default_samplerate"], d["max_input_channels"], d["index"] == default)
        for d in inputs
    ]
    return sorted(devices, key=lambda device: not device.is_default)
