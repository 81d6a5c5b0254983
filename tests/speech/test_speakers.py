"""``hnbapp.Speakers``, as docs/python.md describes it."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soxr
from scipy.special import softmax

import hnbapp
from hnbapp.audio import RATE
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.models.trained import Models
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
    result = speakers.identify(clip("carlo", 2), RATE)
    assert result.methods["hnb"] == {"Click": 0, "Carlo": 1}
    assert np.isneginf(result.log_scores["hnb"][-1]).tolist() == [True, False]
    assert "Click has too little speech" in repr(result)


def test_it_needs_neither_qt_nor_scikit_learn():
    script = "import sys, hnbapp; hnbapp.Speakers(); print({'PySide6', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_importing_the_package_loads_none_of_it():
    script = "import sys, hnbapp; print([m for m in sys.modules if m.startswith(('hnbapp.', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_each_run_has_its_times_and_is_the_commands(pair, cli, tmp_path):
    speakers, path = pair
    who = write(
        tmp_path / "turns.flac", np.r_[np.zeros(RATE, np.float32), clip("carlo", 3), clip("allison", 3)]
    )
    runs = speakers.identify_each(who, frames=70, preset="raw")
    times = hnbapp.features(who).times
    assert [run.start for run in runs] == times[: len(times) // 70 * 70 : 70].tolist()
    assert [run.end for run in runs] == pytest.approx(times[69::70] + 0.01)
    assert runs[0].start > 0.95 and runs[-1].end < 7
    assert {run.speaker for run in runs if run.end < 4} == {"Zoë"}
    assert {run.speaker for run in runs if run.start > 4} == {"Ada"}
    assert {run.curves["hnb"].shape for run in runs} == {(70, 2)}

    words = ("identify", path, who, "--preset", "raw", "--frames", 70)
    keys = ["start", "end", "frames", "speaker", "sure", "methods"]
    assert pd.DataFrame(cli(*words, "--json").records)[keys].equals(pd.DataFrame(runs)[keys])
    assert f"turns.flac, {runs[1].start:.2f} to {runs[1].end:.2f} s: " in cli(*words).out
    assert speakers.identify_each(who, frames=10_000, preset="raw") == []


@pytest.mark.parametrize("frames", [0, 1.5, None, "100"])
def test_a_run_needs_a_whole_number_of_frames(pair, frames):
    with pytest.raises(hnbapp.HnbError, match="whole number"):
        pair[0].identify_each("sample:amy", frames=frames)


def test_log_scores_are_the_raw_sums_whatever_the_discount(pair):
    raw = pair[0].identify(clip("carlo", 2), RATE, preset="raw")
    discounted = pair[0].identify(clip("carlo", 2), RATE, discount=30)
    assert discounted.log_scores["hnb"] == pytest.approx(raw.log_scores["hnb"])
    assert raw.curves["hnb"] == pytest.approx(softmax(raw.log_scores["hnb"], axis=1))
    assert discounted.curves["hnb"] == pytest.approx(softmax(raw.log_scores["hnb"] / 30, axis=1))


def test_a_pickled_class_keeps_its_training(pair, monkeypatch):
    speakers, who = pair[0], clip("carlo", 2)
    speakers.identify(who, RATE, preset=hnbapp.make_preset("Mine", features=lambda samples: samples[:, :2]))
    before = speakers.identify(who, RATE)
    copy = pickle.loads(pickle.dumps(speakers))
    monkeypatch.delattr(Models, "complete")
    assert copy.identify(who, RATE) == before


def test_the_sample_voices_have_names_and_can_be_joined(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speakers = hnbapp.Speakers("sample:voices")
    result = speakers.identify("sample:bob", preset="paper")
    (record,) = cli("identify", "sample:voices", "sample:bob", "--preset", "paper", "--json").records
    assert (result.speaker, result.methods) == ("Bob", record["methods"])
    assert f"{result.frames} frames: Bob (sure). hnb: Bob 1.000, voting: " in repr(result)

    speakers.remove("Eve")
    copy = pickle.loads(pickle.dumps(speakers))
    copy.enroll("Evelyn", "sample:eve-enrol")
    assert copy.names == ["Amy", "Bob", "Cleo", "Dan", "Evelyn"]
    assert hnbapp.Speakers("sample:voices").names[-1] == "Eve"
    with pytest.raises(hnbapp.HnbError, match="is called sample:voices"):
        hnbapp.Speakers("sample:class")
    with pytest.raises(hnbapp.HnbError, match="recordings are sample:amy, "):
        hnbapp.features("sample:ada")
    assert list(tmp_path.iterdir()) == []
