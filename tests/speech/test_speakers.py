"""``hnbapp.Speakers``, as docs/python.md describes it."""

import subprocess
import sys

import numpy as np
import pytest
import soxr

import hnbapp
from hnbapp.audio import RATE
from hnbapp.speech.classes.class_file import ClassFile, encode
from tests.sound_files import clip, speech, write


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "pair.hnb"
    speakers = hnbapp.Speakers(path)
    speakers.enroll("Zoë", speech("carlo", 8), rate=RATE)
    speakers.enroll("Ada", write(path.with_name("ada.flac"), speech("allison", 8)))
    return speakers, path


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_the_result_is_that_of_the_command(pair, cli, tmp_path, preset):
    speakers, path = pair
    who = write(tmp_path / "who.flac", clip("carlo", 5))
    result = speakers.identify(who, preset=preset)
    (record,) = cli("identify", path, who, "--preset", preset, "--json").records
    assert (result.speaker, result.sure, result.frames) == ("Zoë", record["sure"], record["frames"])
    assert result.someone_new == pytest.approx(record["someone_new"])
    assert record["someone_new"] is None if preset == "paper" else 0 <= record["someone_new"] < 0.5
    for method, shares in record["methods"].items():
        assert result.methods[method] == pytest.approx(shares)
        assert result.curves[method].shape == (result.frames, 2)
        assert result.curves[method][-1] == pytest.approx([shares[name] for name in speakers.names])


@pytest.mark.parametrize("offset", [0.03, 0.1])
def test_a_file_with_a_constant_offset_gives_the_same_answer(pair, tmp_path, offset):
    who = 0.5 * clip("carlo", 5)
    plain, shifted = (pair[0].identify(write(tmp_path / f"{dc}.wav", who + dc)) for dc in (0, offset))
    assert (shifted.speaker, shifted.sure) == ("Zoë", plain.sure)
    assert shifted.someone_new == pytest.approx(plain.someone_new, abs=0.02)


@pytest.mark.parametrize(
    "layout",
    [
        lambda x: x.astype(float),
        lambda x: x.tolist(),
        lambda x: x * 32768,
        lambda x: (x * 32767).astype(np.int16),
        lambda x: (np.c_[x, x] * 2**30).astype(np.int32),
        lambda x: np.array([0 * x, x]),
    ],
)
def test_any_layout_of_samples_gives_the_same_answer(pair, layout):
    samples = soxr.resample(clip("carlo", 2), RATE, 44_100)
    plain, result = (pair[0].identify(each, rate=44_100) for each in (samples, layout(samples)))
    assert (result.speaker, result.frames) == ("Zoë", pytest.approx(plain.frames, rel=0.05))


@pytest.mark.parametrize(
    ("audio", "options", "words"),
    [
        (np.ones(RATE), {}, "rate=44100"),
        (np.ones(RATE), {"rate": 44.1}, "rate=44100"),
        ([], {"rate": RATE}, "no samples"),
        (np.full(RATE, np.nan), {"rate": RATE}, "NaN"),
        (np.ones((500, 40)), {"rate": RATE}, "40 channels, too many for audio"),
        (None, {}, "array of samples"),
        ("lost.wav", {}, "lost.wav"),
        (np.zeros(RATE), {"rate": RATE}, "No speech"),
        ("a.wav", {"preset": "best"}, "tuned"),
        ("a.wav", {"sensitivity": 2}, "0 to 1"),
    ],
)
def test_a_mistake_is_named(pair, audio, options, words):
    with pytest.raises(ValueError, match=words) as raised:
        pair[0].identify(audio, **options)
    assert isinstance(raised.value, hnbapp.HnbError)


def test_a_class_in_memory_follows_its_changes_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speakers, named = hnbapp.Speakers(), []
    for voice in ("june", "carlo"):
        speakers.enroll(voice, speech(voice, 4), RATE)
        named.append(speakers.identify(clip("carlo", 2), RATE, preset="paper").speaker)
    speakers.remove("JUNE")
    assert (named, speakers.names, list(tmp_path.iterdir())) == (["june", "carlo"], ["carlo"], [])


def test_a_click_in_silence_is_refused_and_one_stored_earlier_blocks_nobody(tmp_path):
    click = speech("june", 4) * 1e-5
    click[RATE] = 1
    speakers = hnbapp.Speakers(tmp_path / "class.hnb")
    with pytest.raises(hnbapp.HnbError, match="no speech"):
        speakers.enroll("Click", click, RATE)
    ClassFile.open(tmp_path / "class.hnb").add("Click", "click", encode(click))
    speakers.enroll("Carlo", speech("carlo", 4), RATE)
    assert speakers.identify(clip("carlo", 2), RATE).methods["hnb"] == {"Click": 0, "Carlo": 1}


def test_it_needs_neither_qt_nor_scikit_learn():
    script = "import sys, hnbapp; hnbapp.Speakers(); print({'PySide6', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
