"""The window on real sounddevice. Each test runs again by itself, inside a private sound server."""

import os
import shutil
import signal
import subprocess
import sys
from functools import wraps
from pathlib import Path

import pytest

from tests.sound_files import clip_path, enrolment_path

INSIDE = "VIRTUAL_MIC" in os.environ
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("pulseaudio") or os.environ.get("CI")),
    reason="the virtual microphone needs Linux and pulseaudio",
)


def in_virtual_mic(test):
    @wraps(test)
    def outside(**_):
        script = Path(__file__).parents[2] / "virtual-mic"
        command = ["bash", script, sys.executable, "-m", "pytest", "-q", f"{__file__}::{test.__name__}"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=180)
        assert "1 passed" in done.stdout and done.returncode == 0, done.stdout + done.stderr

    return test if INSIDE else outside


def speak_until(app, path, condition):
    with subprocess.Popen(["paplay", "-d", os.environ["VIRTUAL_MIC"], path]) as voice:
        try:
            app.until(condition)
        finally:
            voice.kill()


def record(app, name, key, seconds):
    app.press("E")
    app.page.enrol_view.name.setText(name)
    app.click("Record")
    speak_until(app, enrolment_path(key), lambda: app.state.take.seconds > seconds)


@in_virtual_mic
def test_enrolling_and_identifying_by_microphone(start_app):
    app = start_app()
    record(app, "Ada", "allison", 6)
    app.click("Stop")
    app.click("Done")
    app.state.files.import_files("Ben", [enrolment_path("carlo")])
    app.settle()
    for name, key in (("Ada", "allison"), ("Ben", "carlo")):
        app.click("Listen")
        speak_until(app, clip_path(key), lambda: app.state.session.run.count > 250)
        assert app.headline == name
        assert app.state.session.feed.source.overflows == 0
        app.click("Stop")


@in_virtual_mic
def test_unplugging_in_mid_enrolment_keeps_the_recording(start_app):
    app = start_app()
    record(app, "Ada", "allison", 2)
    os.kill(int(os.environ["VIRTUAL_MIC_PID"]), signal.SIGKILL)
    app.until(lambda: "What was heard is kept" in app.notice)
    app.settle()
    assert app.listed == ["Ada"]
    app.click("Done")
    app.click("Play a sample")
    app.until(lambda: app.state.session.run.count > 20)
