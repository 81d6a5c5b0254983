import json
import os
import shutil
import sys
import threading
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")
if sys.platform == "win32":
    # Offscreen, Qt has no fonts on Windows. matplotlib brings DejaVu, which the layout tests meet on Linux.
    os.environ.setdefault("QT_QPA_FONTDIR", str(files("matplotlib") / "mpl-data" / "fonts" / "ttf"))

import pytest

from hnbapp.audio import portaudio
from hnbapp.cli import main
from hnbapp.system_libraries import load_windows_icu
from tests.fake_sound import FakeSound
from tests.sound_files import clip, speech, write

load_windows_icu()


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HNBAPP_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    portaudio.settle()
    started = {thread for thread in threading.enumerate() if thread.name != portaudio.THREAD_NAME} - before
    for thread in started:
        thread.join(3)
    assert not [thread.name for thread in started if thread.is_alive()]


@pytest.fixture(scope="session")
def corpora():
    """The folder that holds speech/ and tables/, which are too large to ship."""
    folder = Path(os.environ.get("HNBAPP_CORPORA", "no corpora"))
    if not (folder / "tables").is_dir():
        pytest.skip("set HNBAPP_CORPORA to the folder of benchmark corpora")
    return folder


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """A working folder with the files that the manual's examples name, and someone at the microphone."""
    shutil.copytree(Path(__file__).parents[1] / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name in ("Allison", "Carlo"):
        write(tmp_path / "voices" / name / "a.flac", speech(name.lower(), 8))
    write(tmp_path / "june.flac", speech("june", 8))
    write(tmp_path / "who.flac", clip("carlo", 3))
    sound = FakeSound(monkeypatch)
    sound.on_start = lambda: sound.speak(speech("cori", 26))


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: ``cli("couple", path, "--json").records``."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in words else []
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run
