"""A stand-in for the sounddevice module, with microphones that a test speaks into.

sound = FakeSound(monkeypatch, Input("USB", rate=44_100, channels=2, live_channel=1))
...start listening...
sound.speak(samples)

It is as strict as Windows and macOS are: see ``breaches``.
"""

import sys
import threading
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import soxr

from hnbapp.audio import RATE, portaudio


@dataclass
class Input:
    name: str = "Built-in microphone"
    rate: float = 48_000
    channels: int = 1
    live_channel: int | None = None
    """The only channel that carries sound; None for all of them."""
    busy: bool = False
    mono_only: bool = False
    api: int = 0
    refuses_raw: bool = False


class PortAudioError(Exception):
    pass


class CallbackStop(Exception):
    pass


class FakeStream:
    def __init__(self, sound, device, channels, callback, finished_callback):
        self.device, self.channels = device, channels
        self.callback, self.finished_callback = callback, finished_callback
        self.closed = self.running = self.raw = False
        self._sound = sound

    def exchange(self, block, overflow=False):
        """One call of the app's callback, if the stream still runs."""
        try:
            if self.running:
                self.callback(block, len(block), None, SimpleNamespace(input_overflow=overflow))
        except CallbackStop:
            self.finish()

    def finish(self):
        self.running = False
        self.finished_callback()

    @property
    def active(self):
        # A real device calls back by itself, every few milliseconds.
        self.exchange(np.zeros((0, self.channels), np.float32))
        return self.running

    def start(self):
        self._sound.enter()
        self.running = True
        self._sound.started(self)

    def close(self):
        self._sound.enter()
        if self.running:
            self._sound.breaches.append("a running stream was stopped from outside its callback")
        self.closed, self.running = True, False
        self._sound.stopped()


def without_portaudio(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)


class FakeSound:
    """The first input is the default. With none given there is one; ``inputs.clear()`` leaves none."""

    PortAudioError = PortAudioError
    CallbackStop = CallbackAbort = CallbackStop
    _lib = SimpleNamespace(eStreamOptionRaw=1)

    def __init__(self, monkeypatch, *inputs):
        self.inputs = list(inputs) or [Input()]
        self.apis = ["ALSA"]
        self.has_output = True
        self.streams, self.outputs = [], []
        self.on_start = None
        """Called when an input stream starts, for code that listens on the test's own thread."""
        self.breaches = []
        """What the app did that would fail or hang on Windows or macOS."""
        self.default_output = self._output = "Laptop"
        """The app gets a new default output only by initialising PortAudio again."""
        self._plugged_in = []
        self._thread = None
        self._initialized = 1
        self._listening, self._running = threading.Event(), threading.Event()
        self._running.set()
        monkeypatch.setitem(sys.modules, "sounddevice", self)
        monkeypatch.setattr(portaudio, "_open_streams", set())

    # What a test does.

    @property
    def stream(self):
        """The open input stream, once there is one."""
        assert self._listening.wait(3), "nothing is listening"
        return self.streams[-1]

    @property
    def listening(self):
        return self._listening.is_set()

    def speak(self, samples, *, overflow=False):
        """Deliver 16 kHz mono samples all at once, at the device's rate and on its channels."""
        stream = self.stream
        device = stream.device
        mono = samples if device.rate == RATE else soxr.resample(samples, RATE, device.rate)
        sound = np.zeros((len(mono), stream.channels), np.float32)
        live = (
            slice(None)
            if device.live_channel is None
            else slice(device.live_channel, device.live_channel + 1)
        )
        sound[:, live] = mono[:, None]
        for start in range(0, len(sound), 1000):
            block = sound[start : start + 1000]
            stream.exchange(block, overflow and not start)
            block.fill(0.5)  # PortAudio reuses its buffer.

    def overflow(self):
        self.speak(np.zeros(160, np.float32), overflow=True)

    def plug_in(self, device):
        """It becomes the default, which the app sees only by initialising PortAudio again."""
        self._plugged_in.insert(0, device)

    def unplug(self):
        stream = self.stream
        self.inputs.remove(stream.device)
        stream.finish()

    def freeze(self):
        """Opening, closing and rescanning hang until ``thaw``, which the test must call."""
        self._running.clear()

    def thaw(self):
        self._running.set()

    # What the app calls.

    @property
    def default(self):
        return SimpleNamespace(device=(0 if self.inputs else -1, len(self.inputs)))

    def query_devices(self, kind=None):
        if kind == "output":
            if not self.has_output:
                raise PortAudioError("Error querying device -1")
            return {"default_samplerate": 48_000}
        return [
            {"index": index, "name": each.name, "default_samplerate": each.rate,
             "max_input_channels": each.channels, "hostapi": each.api}
            for index, each in enumerate([*self.inputs, Input("Loudspeaker", channels=0)])
        ]  # fmt: skip

    def query_hostapis(self):
        apis = [each.api for each in self.inputs]
        return [
            {"name": name, "default_input_device": apis.index(api) if api in apis else -1}
            for api, name in enumerate(self.apis)
        ]

    def get_portaudio_version(self):
        return 0, "PortAudio (fake)"

    def WasapiSettings(self):
        return SimpleNamespace(_streaminfo=SimpleNamespace(streamOption=0))

    def InputStream(self, *, device, samplerate, channels, callback, finished_callback, extra_settings, **_):
        self.enter()
        found = self.inputs[device]
        if found.busy or samplerate != found.rate or channels > (1 if found.mono_only else found.channels):
            raise PortAudioError("Error opening InputStream")
        if extra_settings and "WASAPI" not in self.apis[found.api]:
            self.breaches.append("WASAPI's settings were given to another sound interface")
        raw = bool(extra_settings and extra_settings._streaminfo.streamOption == 1)
        if raw and found.refuses_raw:
            raise PortAudioError("Error opening InputStream")
        stream = FakeStream(self, found, channels, callback, finished_callback)
        stream.raw = raw
        return stream

    def OutputStream(self, *, callback, finished_callback, **_):
        self.enter()
        return FakeStream(self, self._output, 1, callback, finished_callback)

    def _initialize(self):
        self.enter()
        self._output = self.default_output
        self.inputs[:0] = self._plugged_in
        self._plugged_in = []

    def _terminate(self):
        self.enter()
        if not all(stream.closed for stream in self.streams + self.outputs):
            self.breaches.append("PortAudio was terminated with a stream open")

    _exit_handler = _terminate

    # What its streams call.

    def enter(self):
        self._running.wait(10)
        self._thread = self._thread or threading.current_thread()
        if threading.current_thread() is not self._thread:
            self.breaches.append("PortAudio was called from a second thread")

    def started(self, stream):
        if not isinstance(stream.device, Input):
            self.outputs.append(stream)
            return
        self.streams.append(stream)
        self._listening.set()
        if self.on_start:
            self.on_start()

    def stopped(self):
        if all(each.closed for each in self.streams):
            self._listening.clear()
