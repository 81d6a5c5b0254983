"""How PortAudio, Qt and SQLite behave on Windows and macOS, tried on stand-ins that behave alike."""

import os
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
import soxr

from hnbapp import system_libraries
from hnbapp.audio import RATE, microphone, portaudio
from hnbapp.audio.microphone import LossClock, Microphone
from hnbapp.audio.playback import Loudspeaker
from hnbapp.errors import MachineError
from hnbapp.resources import user_folder
from hnbapp.speech.classes.class_store import sqlite_address
from tests.fake_sound import FakeSound, Input, without_portaudio

TONE = (0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)).astype(np.float32)
LONG_NAME = "Microphone Array (Realtek(R) High Definition Audio)"


def windows(monkeypatch, **wasapi):
    inputs = Input("Webcam"), Input(LONG_NAME[:31], rate=44_100), Input(LONG_NAME, api=1, **wasapi)
    sound = FakeSound(monkeypatch, *inputs)
    sound.apis = ["MME", "Windows WASAPI"]
    return sound


def test_one_thread_makes_every_call_and_streams_end_before_a_rescan(monkeypatch):
    sound = windows(monkeypatch)
    scanner = threading.Thread(target=portaudio.scan)
    scanner.start()
    scanner.join()
    first, loudspeaker = Microphone(), Loudspeaker(TONE)
    sound.speak(TONE)
    first.close()
    never_closed = Microphone()
    portaudio.scan()
    for late in (first, loudspeaker, never_closed):
        late.close()
    portaudio.settle()
    assert [stream.closed for stream in sound.streams + sound.outputs] == [True] * 3
    assert sound.breaches == []


def test_a_closed_loudspeaker_holds_no_resampler_for_soxr_to_complain_of_at_exit(monkeypatch):
    resamplers, make = weakref.WeakSet(), soxr.ResampleStream

    def make_and_watch(*arguments, **options):
        resamplers.add(resampler := make(*arguments, **options))
        return resampler

    monkeypatch.setattr(soxr, "ResampleStream", make_and_watch)
    sound, loudspeaker = windows(monkeypatch), Loudspeaker(TONE)
    portaudio.settle()
    sound.outputs[0].exchange(np.zeros((480, 1), np.float32))
    assert len(resamplers) == 1
    loudspeaker.close()
    portaudio.settle()
    assert len(resamplers) == 0


def test_a_microphone_that_wasapi_refuses_is_opened_through_mme(monkeypatch):
    sound, source = windows(monkeypatch, busy=True), Microphone(LONG_NAME)
    sound.speak(TONE)
    assert (sound.stream.device.name, source.fallback) == (LONG_NAME[:31], "")
    assert source.read()[500:12_000] == pytest.approx(TONE[500:12_000], abs=1e-3)


@pytest.mark.parametrize(
    ("fault", "api", "raw"), [({}, 1, True), ({"refuses_raw": True}, 1, False), ({"busy": True}, 0, False)]
)
def test_windows_is_asked_for_raw_sound_first(monkeypatch, fault, api, raw):
    sound, source = windows(monkeypatch, **fault), Microphone()
    assert (sound.stream.device.api, sound.stream.raw) == (api, raw)
    assert (source.name, sound.breaches) == (LONG_NAME, [])


def test_the_real_sounddevice_still_has_the_private_field_for_raw_sound():
    try:
        settings = portaudio.wait(portaudio.submit(microphone.raw_capture))
    except MachineError:
        pytest.skip("PortAudio is not installed")
    assert settings._streaminfo.streamOption == 1  # eStreamOptionRaw, in pa_win_wasapi.h


def test_the_microphone_opens_even_if_that_field_is_gone(monkeypatch):
    sound = windows(monkeypatch)
    monkeypatch.delattr(FakeSound, "_lib")
    Microphone()
    assert (sound.stream.device.api, sound.stream.raw) == (1, False)


def test_a_microphone_that_was_plugged_in_later_is_used_and_named(monkeypatch, cli, tmp_path):
    monkeypatch.setattr(portaudio, "_FRESH_SECONDS", -1)
    sound = FakeSound(monkeypatch)
    sound.plug_in(Input("USB"))
    sound.on_start = lambda: sound.speak(TONE)
    done = cli("enroll", tmp_path / "class.hnb", "Ada", "--mic", "--seconds", "0.5")
    assert "Listening for 0.5 s to USB" in done.err
    assert ([stream.device.name for stream in sound.streams], sound.breaches) == (["USB"], [])


def test_doctor_shows_where_a_redirected_user_folder_really_is(monkeypatch, cli):
    without_portaudio(monkeypatch)
    redirected = {user_folder(): r"C:\Packages\Python\LocalCache\Local\hnbapp"}
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: redirected.get(path, os.fspath(path)))
    assert redirected[user_folder()] in cli("doctor").out


def test_sound_follows_a_projector_that_was_plugged_in_later(monkeypatch):
    monkeypatch.setattr(portaudio, "_FRESH_SECONDS", -1)
    sound = FakeSound(monkeypatch)
    Loudspeaker(TONE)
    portaudio.settle()
    played = np.ones((60_000, 1), np.float32)
    sound.outputs[0].exchange(played)
    assert np.flatnonzero(played)[-1] == pytest.approx(48_000, abs=2)
    sound.default_output = "Projector"
    Loudspeaker(TONE)
    portaudio.settle()
    assert ([stream.device for stream in sound.outputs], sound.breaches) == (["Laptop", "Projector"], [])


def test_playing_does_not_stop_the_microphone(monkeypatch):
    monkeypatch.setattr(portaudio, "_FRESH_SECONDS", -1)
    sound, _, _ = FakeSound(monkeypatch), Microphone(), Loudspeaker(TONE)
    portaudio.settle()
    assert sound.stream.running and sound.outputs[0].running


@pytest.mark.parametrize(("lost", "drift", "noticed"), [(0, 1, 0), (0, 1.002, 0), (0.1, 1, 1), (3, 1, 1)])
def test_the_clock_tells_lost_sound_from_late_sound(lost, drift, noticed):
    due = 0.01 * drift * np.arange(6000) + lost * (np.arange(6000) >= 3050)
    stalls = 0.4 * (np.random.default_rng(0).random(6000) < 0.002)
    clock = LossClock()
    assert sum(clock.lost(0.01, now) for now in np.maximum.accumulate(due + stalls)) == noticed


def test_sound_that_wasapi_drops_in_silence_is_counted(monkeypatch):
    sound, source, now = windows(monkeypatch, rate=RATE), Microphone(), 0.0
    stream = sound.stream
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: now)
        for tenth in range(60):
            now += 0.1
            if tenth != 30:
                stream.exchange(np.zeros((RATE // 10, 1), np.float32))
    assert source.overflows == 1


def test_a_slow_start_is_waited_for_and_then_the_permission_is_named(monkeypatch):
    monkeypatch.setattr(microphone, "_WATCHDOG_SECONDS", 0)
    sound = FakeSound(monkeypatch)
    sound.freeze()
    patient = Microphone()
    monkeypatch.setattr(microphone, "_OPENING_SECONDS", -1)
    impatient = Microphone()
    with pytest.raises(MachineError, match=r"did not start.*settings|Settings"):
        impatient.read()
    impatient.close()
    assert not len(patient.read())
    sound.thaw()
    sound.speak(TONE)
    assert len(patient.read()) and len(sound.streams) == 1


def test_a_device_that_hangs_for_ever_does_not_keep_the_program_from_ending():
    script = """
import threading, pytest
from hnbapp.audio import portaudio
from hnbapp.audio.microphone import Microphone
from tests.fake_sound import FakeSound
sound = FakeSound(pytest.MonkeyPatch())
source = Microphone()
sound.stream.close = threading.Event().wait
source.close()
Microphone().close()
portaudio.settle()
"""
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], timeout=60).returncode
        == 0
    )


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"\\server\share\My class.hnb", "file:////server/share/My%20class.hnb"),
        (r"C:\Users\Zoë\a#1.hnb", "file:///C:/Users/Zo%C3%AB/a%231.hnb"),
    ],
)
def test_sqlite_is_given_windows_paths_in_the_form_that_it_takes(path, address):
    assert sqlite_address(PureWindowsPath(path)) == address


def test_windows_own_icu_is_loaded_before_qt_and_a_clash_is_explained(monkeypatch, cli):
    import hnbapp.ui

    loaded = []
    monkeypatch.setattr(system_libraries, "_loads", loaded.append)
    monkeypatch.delattr(hnbapp.ui, "app", raising=False)
    monkeypatch.setitem(sys.modules, "hnbapp.ui.app", None)
    monkeypatch.setenv("SYSTEMROOT", "Windows")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        done = cli()
    assert [Path(path).parts for path in loaded] == [("Windows", "System32", "icuuc.dll")]
    assert done.status == 1 and "Anaconda" in done.err
