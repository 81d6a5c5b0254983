"""Capture. The callback only copies; whoever calls ``read`` does the rest, and none of it blocks."""

import math
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE, portaudio
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.devices import Device, input_devices
from hnbapp.audio.level import PERMISSION, Level
from hnbapp.errors import MachineError

OVERFLOW = "The computer fell behind, and some sound was lost. Close other programs if this goes on."
_UNPLUGGED = "The microphone was unplugged, or the sound system stopped. Plug it in and press Rescan."
_FROZEN = "The microphone has stopped sending sound. Unplug it, plug it in again and press Rescan."
_NEVER_STARTED = f"The microphone did not start. Please {PERMISSION}, then try again."
# macOS holds the microphone back while it asks the user for permission.
_OPENING_SECONDS = 30.0 if sys.platform == "darwin" else 8.0
_WATCHDOG_SECONDS = 2.0
_LATENCY_SECONDS = 0.02
# Each block wakes Python. Left to itself, a sound server sends 200 a second.
_BLOCK_SECONDS = 0.015
# A sound server's default device claims 32 or more channels, and mixes down to whatever is asked for.
_MOST_REAL_CHANNELS = 18
_LEAST_LOSS_SECONDS = 0.05


class Microphone:
    """Starts to open at once, in the background."""

    finished = False

    def __init__(self, device_name: str = "") -> None:
        self.level = Level()
        self.overflows = 0
        self.name = ""
        """The device in use. It is known by the time that the first samples arrive."""
        self.fallback = ""
        """Set if the named device could not be had and the default took its place."""
        self._blocks: deque[Floats] = deque()
        self._stream = portaudio.Stream(self._receive)
        self._clock: LossClock | None = None
        self._rate: float = RATE
        self._converter: ToMono16k | None = None
        self._deadline = time.monotonic() + _OPENING_SECONDS
        self._opening = portaudio.submit(lambda sounddevice: self._open(sounddevice, device_name))

    def read(self) -> Floats:
        """The 16 kHz samples that have arrived. Raises ``MachineError`` once there will be no more."""
        if blocks := [self._blocks.popleft() for _ in range(len(self._blocks))]:
            self._deadline = time.monotonic() + _WATCHDOG_SECONDS
            self._converter = self._converter or ToMono16k(self._rate)
            block = np.concatenate(blocks)
            self.level.add(block, self._rate)
            return self._converter.convert(block)
        if self._opening.done() and not self._opening.cancelled():
            self._opening.result()
        if self._stream.ended.is_set() and not self._blocks:
            raise MachineError(_UNPLUGGED)
        if time.monotonic() > self._deadline:
            raise MachineError(_FROZEN if self._converter else _NEVER_STARTED)
        return np.zeros(0, np.float32)

    def blocks(self, seconds: float) -> Iterator[Floats]:
        """Listen for so long, then close."""
        left = round(seconds * RATE)
        try:
            while left:
                time.sleep(_LATENCY_SECONDS)
                block = self.read()[:left]
                left -= len(block)
                yield block
        finally:
            self.close()
            portaudio.settle()

    def close(self) -> None:
        self._opening.cancel()
        self._stream.close()
        # soxr complains at exit of any resampler that is still held.
        self._converter = None

    def _open(self, sounddevice: Any, name: str) -> None:
        portaudio.refresh_if_idle(sounddevice)
        devices = input_devices(sounddevice)
        if not devices:
            raise MachineError(portaudio.NO_MICROPHONE)
        failure = None
        for device in [*(device for device in devices if device.name == name), devices[0]]:
            self.name = device.name
            for route, channels, host_settings in _ways_to_open(sounddevice, device):
                try:
                    self._start(sounddevice, route, channels, host_settings)
                except sounddevice.PortAudioError as error:
                    failure = error
                    continue
                if name and device.name != name:
                    self.fallback = f"{name} could not be opened, so hnbapp is listening to {device.name}."
                return
        raise MachineError(
            f"{name or devices[0].name} could not be opened. It may be unplugged, or another program may be "
            f"using it. Choose another microphone, or {PERMISSION}."
        ) from failure

    def _start(self, sounddevice: Any, device: Device, channels: int, host_settings: Any) -> None:
        # The device's own rate is always accepted, and a sound server's resampler dulls the top of the band.
        self._rate = device.rate
        self._clock = LossClock() if device.is_wasapi else None
        self._stream.start(
            sounddevice,
            sounddevice.InputStream,
            device=device.index,
            samplerate=device.rate,
            channels=channels,
            blocksize=round(_BLOCK_SECONDS * device.rate),
            latency=_LATENCY_SECONDS,
            extra_settings=host_settings,
        )

    def _receive(self, block: Floats, status: Any) -> bool:
        lost = self._clock and self._clock.lost(len(block) / self._rate, time.monotonic())
        self.overflows += bool(lost or status.input_overflow)
        self._blocks.append(block.copy())
        return True


class LossClock:
    """Notices lost sound on a device that never reports it: less has arrived than time has passed.

    A block that is only late is followed by a burst that catches up. So each second's smallest lag is
    compared with that of the second before, which also ignores the slow drift between the two clocks.
    """

    def __init__(self) -> None:
        self._heard = 0.0
        self._second_began = -math.inf
        self._least_lag = self._earlier_lag = math.inf

    def lost(self, seconds: float, now: float) -> bool:
        """Call this for each block of so many ``seconds``, with the time of its arrival."""
        self._heard += seconds
        self._least_lag = min(self._least_lag, now - self._heard)
        if self._heard - self._second_began < 1:
            return False
        grown = self._least_lag - self._earlier_lag
        self._second_began, self._earlier_lag, self._least_lag = self._heard, self._least_lag, math.inf
        return grown > _LEAST_LOSS_SECONDS


def raw_capture(sounddevice: Any) -> Any:
    """Settings that ask WASAPI to leave out the laptop maker's noise suppression and automatic gain.

    PortAudio only logs a refusal, so the app cannot tell whether the request was granted.
    """
    settings = sounddevice.WasapiSettings()
    # sounddevice keeps this field private. Should it move, the microphone must still open.
    with suppress(AttributeError):
        settings._streaminfo.streamOption = sounddevice._lib.eStreamOptionRaw
    return settings


def _ways_to_open(sounddevice: Any, device: Device) -> Iterator[tuple[Device, int, Any]]:
    """The best first: a route, a number of channels, and the settings for that route's sound interface."""
    routes = [(device, None)]
    if device.is_wasapi:
        routes.insert(0, (device, raw_capture(sounddevice)))
    if device.spare:
        routes.append((device.spare, None))
    for route, host_settings in routes:
        # An interface may carry the microphone on any one of its channels.
        wanted = route.channels if route.channels <= _MOST_REAL_CHANNELS else 2
        for channels in dict.fromkeys((wanted, 1)):
            yield route, channels, host_settings
