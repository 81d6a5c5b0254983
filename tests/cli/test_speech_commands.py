import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from hnbapp.audio import RATE
from hnbapp.cli import enroll
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile, encode
from tests.fake_sound import FakeSound, without_portaudio
from tests.sound_files import clip, clip_path, speech, write


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    file = ClassFile.create(tmp_path_factory.mktemp("class") / "pair.hnb")
    for name, voice in (("Ada", "allison"), ("<b>Zoë</b>", "carlo")):
        file.add(name, "take", encode(speech(voice, 12)))
    return file.path


def names(path):
    return [speaker.name for speaker in ClassFile.open(path).speakers()]


def test_identify_names_each_source_as_given_and_a_stranger_as_null(cli, pair, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "phone.m4a", clip("carlo", 4), rate=44_100, channels=2)
    known, stranger = cli("identify", pair, "./phone.m4a", clip_path("synthetic"), "--json").records
    assert (known["source"], known["speaker"], known["sure"]) == ("./phone.m4a", "<b>Zoë</b>", True)
    assert list(known["methods"]) == ["hnb", "voting", "gmm", "hnb_plus"]
    assert [sum(shares.values()) for shares in known["methods"].values()] == pytest.approx([1] * 4)
    assert stranger["speaker"] is None


def test_frames_gives_one_result_for_each_whole_run(cli, pair):
    words = ("identify", pair, clip_path("allison"), "--preset", "PAPER", "--json")
    (whole,), runs = cli(*words).records, cli(*words, "--frames", 100).records
    assert [run["frames"] for run in runs] == [100] * (whole["frames"] // 100)
    assert (whole["speaker"], list(whole["methods"])) == ("Ada", ["hnb", "voting", "gmm"])


def test_a_bad_source_stops_no_other(cli, pair, tmp_path):
    hiss = write(tmp_path / "fan.wav", np.random.default_rng(0).normal(0, 0.05, 3 * RATE).astype(np.float32))
    done = cli("identify", pair, hiss, clip_path("allison"))
    assert (done.status, len(done.err.splitlines())) == (2, 1)
    assert "No speech was found" in done.err and ": Ada, after" in done.out


def test_a_folder_is_enrolled_past_its_bad_files(cli, tmp_path):
    write(tmp_path / "voices/Ada/day 1/a.MP3", speech("allison", 3))
    write(tmp_path / "voices/Ben/b.opus", speech("carlo", 3))
    for junk in ("Ben/a.wav", "Ben/._b.opus", "Ben/notes.txt"):
        (tmp_path / "voices" / junk).touch()
    done = cli("enroll", tmp_path / "new.hnb", "--folder", tmp_path / "voices")
    assert (done.status, done.out) == (2, "Added 2 recordings of 2 speakers.\n")
    warning, problem = done.err.splitlines()
    assert warning.startswith("hnbapp: Ada, Ben: Each has less than 10 s of speech")
    assert problem == "hnbapp: Ben: a.wav is empty. Record or copy it again."
    assert names(tmp_path / "new.hnb") == ["Ada", "Ben"]


@pytest.mark.parametrize(
    "words",
    [
        "enroll CLASS", "enroll CLASS Ada", "enroll CLASS Ada --mic", "enroll CLASS Ada --mic --seconds nan",
        "enroll CLASS Ada lost.wav", "enroll CLASS --folder lost", "enroll lost/a.hnb Ada CLIP",
        "enroll CLIP Ada CLIP", "identify CLASS", "identify lost.hnb CLIP", "identify CLASS CLIP --frames 0",
        "identify CLASS CLIP --preset best", "identify CLASS CLIP --sensitivity 2", "merge CLASS CLIP",
        "study", "study lost", "identfy",
    ],
)  # fmt: skip
def test_a_mistake_gives_one_line_and_status_2(cli, pair, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    files = {"CLASS": pair, "CLIP": shutil.copy(clip_path("june"), tmp_path)}
    done = cli(*(files.get(word, word) for word in words.split()))
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)


def test_patterns_that_a_windows_shell_leaves_alone_and_a_speakers_own_folder_work(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for start in (0, 3):
        write(tmp_path / f"takes [1]/{start}.flac", speech("carlo", 3, start))
    assert cli("enroll", "a.hnb", "Ada", "takes [1]/*.flac").out == "Added 2 recordings of Ada.\n"
    assert cli("enroll", "b.hnb", "Ada", "takes [1]").out == "Added 2 recordings of Ada.\n"
    assert cli("merge", "all.hnb", "*.hnb").out == "Added 2 recordings of Ada.\n"
    assert len(cli("identify", "all.hnb", "takes [1]/?.flac", "--json").records) == 2
    assert "*.mp3" in cli("identify", "all.hnb", "*.mp3").err


def test_merge_skips_its_own_target(cli, pair, tmp_path):
    assert cli("merge", tmp_path / "lab.hnb", tmp_path / "lab.hnb", pair).status == 0
    assert names(tmp_path / "lab.hnb") == names(pair)


@pytest.mark.parametrize("source", ["absent.hnb", "notes.txt", "new.hnb"])
def test_a_failed_merge_or_enrolment_leaves_no_new_class(cli, tmp_path, source):
    (tmp_path / "notes.txt").write_text("Neither a class nor a sound")
    for words in (["merge", tmp_path / "new.hnb"], ["enroll", tmp_path / "new.hnb", "Ada"]):
        done = cli(*words, tmp_path / source)
        assert done.status == 2 and source in done.err
        assert not (tmp_path / "new.hnb").exists() and not places.recorded()


def test_an_unplugged_microphone_gives_status_1_and_keeps_the_speech(cli, tmp_path, monkeypatch):
    sound = FakeSound(monkeypatch)
    sound.on_start = lambda: (sound.speak(speech("june", 4)), sound.unplug())
    done = cli("enroll", tmp_path / "new.hnb", "Ada", "--mic", "--seconds", 20)
    assert (done.status, names(tmp_path / "new.hnb")) == (1, ["Ada"])
    assert "has been kept" in done.err and "unplugged" in done.err


@pytest.mark.parametrize("request_name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_take_is_kept_when_the_command_is_told_to_stop(cli, tmp_path, monkeypatch, request_name):
    if (request := getattr(signal, request_name, None)) is None:
        pytest.skip(f"this system has no {request_name}")

    def blocks(_):
        yield speech("june", 3)
        # A closing terminal sends its signal twice.
        for _ in range(2):
            signal.raise_signal(request)
        while True:
            yield np.zeros(0)

    monkeypatch.setattr(enroll, "microphone_blocks", blocks)
    earlier = signal.signal(request, signal.SIG_DFL)
    try:
        status = cli("enroll", tmp_path / "new.hnb", "Ada", "--mic", "--seconds", 20).status
    except SystemExit as stopped:
        status = stopped.code
    finally:
        assert signal.signal(request, earlier) == signal.SIG_DFL
    assert (status, names(tmp_path / "new.hnb")) == (128 + request, ["Ada"])


def test_doctor_says_what_is_missing_and_what_it_hears(cli, monkeypatch):
    sound = FakeSound(monkeypatch)
    sound.on_start = lambda: sound.speak(np.zeros(2 * RATE, np.float32))
    report = cli("doctor").out
    assert "Built-in microphone (48000 Hz" in report and "gives only silence" in report
    without_portaudio(monkeypatch)
    assert "PortAudio did not load" in cli("doctor").out


def test_no_subcommand_imports_qt():
    script = (
        "import sys, importlib, hnbapp.cli as cli;"
        "[importlib.import_module('hnbapp.cli.' + name) for name in cli.COMMANDS];"
        "print([name for name in ('PySide6', 'pyqtgraph') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="the virtual microphone needs pulseaudio")
def test_a_speaker_enrolled_from_a_file_is_named_through_the_microphone(pair):
    script = (
        '(while paplay -d "$VIRTUAL_MIC" "$2"; do :; done) >/dev/null 2>&1 &'
        'exec "$0" -m hnbapp identify "$1" --mic --seconds 4 --json'
    )
    virtual_mic = Path(__file__).parents[1] / "virtual-mic"
    command = ["bash", virtual_mic, "bash", "-c", script, sys.executable, pair, clip_path("carlo")]
    assert json.loads(subprocess.check_output(command, timeout=120))["speaker"] == "<b>Zoë</b>"
