import time

import numpy as np
import pytest

from hnbapp.audio import RATE, level, microphone, portaudio
from hnbapp.audio.microphone import Microphone
from hnbapp.errors import MachineError
from tests.fake_sound import FakeSound, Input, without_portaudio

TONE = (0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)).astype(np.float32)


def read_until_it_fails(source):
    for _ in range(1000):
        source.read()
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("device", "gain"),
    [
        (Input(rate=8000), 1),
        (Input(rate=44_100, channels=2), 1),
        (Input(rate=96_000, channels=4, live_channel=3), 0.25),
        (Input(channels=2, mono_only=True), 1),
        (Input(channels=32), 1),
    ],
)
def test_any_rate_and_channel_count_arrives_at_16_khz(monkeypatch, device, gain):
    sound, source = FakeSound(monkeypatch, device), Microphone()
    sound.speak(TONE)
    assert source.read()[500:12_000] == pytest.approx(gain * TONE[500:12_000], abs=1e-3)
    source.close()


@pytest.mark.parametrize("inputs", [[Input("Desk")], [Input("Desk"), Input("USB", busy=True)]])
def test_a_missing_or_busy_device_gives_way_to_the_default(monkeypatch, inputs):
    sound, source = FakeSound(monkeypatch, *inputs), Microphone("USB")
    assert sound.stream.device.name == "Desk"
    portaudio.settle()
    assert source.fallback == "USB could not be opened, so hnbapp is listening to Desk."


def test_what_arrived_before_an_unplugging_is_read_first(monkeypatch):
    sound, source = FakeSound(monkeypatch, Input(rate=RATE)), Microphone()
    sound.speak(TONE, overflow=True)
    sound.unplug()
    assert (len(source.read()), source.overflows) == (RATE, 1)
    with pytest.raises(MachineError, match="unplugged"):
        source.read()


def test_a_device_that_stops_sending_is_noticed(monkeypatch):
    monkeypatch.setattr(microphone, "_WATCHDOG_SECONDS", 0.02)
    sound, source = FakeSound(monkeypatch), Microphone()
    sound.speak(TONE)
    with pytest.raises(MachineError, match="stopped sending"):
        read_until_it_fails(source)


def test_a_frozen_sound_system_is_given_up_on(monkeypatch):
    monkeypatch.setattr(portaudio, "PATIENCE_SECONDS", 0.05)
    sound = FakeSound(monkeypatch)
    sound.freeze()
    with pytest.raises(MachineError, match="does not answer"):
        portaudio.scan()
    sound.thaw()


def test_no_device_and_no_portaudio_are_told_apart(monkeypatch):
    FakeSound(monkeypatch).inputs.clear()
    with pytest.raises(MachineError, match="No microphone was found"):
        read_until_it_fails(Microphone())
    without_portaudio(monkeypatch)
    with pytest.raises(MachineError, match="PortAudio did not load"):
        read_until_it_fails(Microphone())


def test_windows_lists_each_microphone_once(monkeypatch):
    sound = FakeSound(monkeypatch, Input("Microphone Arr"), Input("Microphone Array", api=1))
    sound.apis = ["MME", "Windows WASAPI"]
    assert [(device.name, device.is_default) for device in portaudio.scan()] == [("Microphone Array", True)]


@pytest.mark.parametrize(
    ("gain", "warning"), [(0, level.ALL_ZERO), (0.01, level.TOO_QUIET), (1, ""), (3.33, level.CLIPPING)]
)
def test_the_level_says_what_is_wrong(gain, warning):
    meter = level.Level()
    for _ in range(5):
        meter.add(gain * TONE, RATE)
    assert meter.warning == warning
