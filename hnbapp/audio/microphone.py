"""Capture. The callback only copies; whoever calls ``read`` does the rest, and none of it blocks."""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE, portaudio
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.level import Level
from hnbapp.errors import MachineError

OVERFLOW = "The computer fell behind and some sound was lost. Close other programs if this goes on."
_UNPLUGGED = "The microphone was unplugged or its sound server stopped. Plug it in and rescan."
_FROZEN = "The microphone has stopped sending sound. Unplug it and plug it in, then rescan."
_WATCHDOG_SECONDS = 2.0
_LATENCY_SECONDS = 0.02
# A sound server's default device claims 32 or more channels, and mixes down to whatever is asked for.
_MOST_REAL_CHANNELS = 18


class Microphone:
    """Starts to open at once, in the background."""

    finished = False

    def __init__(self, device_name: str = "") -> None:
        self.level = Level()
        self.overflows = 0
        self.fallback = ""
        """Set if the named device could not be had and the default took its place."""
        self._blocks: deque[Floats] = deque()
        self._ended = self._closed = False
        self._rate: float = RATE
        self._converter: ToMono16k | None = None
        self._deadline = time.monotonic() + portaudio.PATIENCE_SECONDS
        self._opening = portaudio.submit(lambda sounddevice: self._open(sounddevice, device_name))

    def read(self) -> Floats:
        """The 16 kHz samples that have arrived. Raises ``MachineError`` once there will be no more."""
        if blocks := [self._blocks.popleft() for _ in range(len(self._blocks))]:
            self._deadline = time.monotonic() + _WATCHDOG_SECONDS
            self._converter = self._converter or ToMono16k(self._rate)
            block = np.concatenate(blocks)
            self.level.add(block, self._rate)
            return self._converter.convert(block)
        if self._opening.done():
            self._opening.result()
        if self._ended:
            raise MachineError(_UNPLUGGED)
        if time.monotonic() > self._deadline:
            raise MachineError(_FROZEN)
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
        if not self._closed:
            self._closed = True
            portaudio.close_stream(self._opening)

    def _open(self, sounddevice: Any, name: str) -> Any:
        devices = portaudio.input_devices(sounddevice)
        if not devices:
            raise MachineError(portaudio.NO_MICROPHONE)
        failure = None
        for device in [*(device for device in devices if device.name == name), devices[0]]:
            # An interface may carry the microphone on any one of its channels.
            wanted = device.channels if device.channels <= _MOST_REAL_CHANNELS else 2
            for channels in dict.fromkeys((wanted, 1)):
                try:
                    stream = self._start(sounddevice, device, channels)
                except sounddevice.PortAudioError as error:
                    failure = error
                    continue
                if name and device.name != name:
                    self.fallback = f"{name} could not be opened, so hnbapp is listening to {device.name}."
                return stream
        raise MachineError(
            f"{name or devices[0].name} could not be opened. It may be unplugged or in use; "
            "rescan, or choose another microphone."
        ) from failure

    def _start(self, sounddevice: Any, device: portaudio.Device, channels: int) -> Any:
        # The device's own rate is always accepted, and a sound server's resampler dulls the top of the band.
        self._rate, self._ended = device.rate, False
        stream = sounddevice.InputStream(
            device=device.index,
            samplerate=device.rate,
            channels=channels,
            dtype="float32",
            latency=_LATENCY_SECONDS,
            callback=self._receive,
            finished_callback=self._finish,
        )
        try:
            stream.start()
        except sounddevice.PortAudioError:
            stream.close()
            raise
        return stream

    def _receive(self, block: Floats, frames: int, timing: Any, status: Any) -> None:
        if not self._closed:
            self.overflows += bool(status.input_overflow)
            self._blocks.append(block.copy())

    def _finish(self) -> None:
        self._ended = True
