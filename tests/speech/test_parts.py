"""A new feature set or model is one definition and one entry, and needs no fitted constants."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import fft

from hnbapp.cli import main
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.tally import Tally
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.mfcc import log_mel_bands, mfcc_features
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.paper_models import HNB
from hnbapp.speech.models.presets import PRESETS, Preset
from hnbapp.speech.models.set_model import SetScores, SummedRows
from hnbapp.speech.models.speaker_model import SpeakerModel
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FREQUENCIES, WINDOW
from tests.sound_files import VOICES, clip_path, enrolled_voice, enrolment_path

SHIPPED = list(PRESETS.values())


class NearestMean:
    def __init__(self, voices, progress):
        self.means = np.array([voice.rows.mean(axis=0) for voice in voices])

    def log_likelihood(self, rows):
        return -10 * ((rows[:, None] - self.means) ** 2).sum(axis=2)


TOY_MODEL = SpeakerModel("mean", "Nearest mean", NearestMean)
TOY_FEATURES = FeatureSet("source", ("log pitch", "voicing"), lambda frames: frames.source)
TOY = Preset("toy", "Toy", "Pitch alone.", TOY_FEATURES, (HNB, TOY_MODEL), verdict=TOY_MODEL)


@pytest.fixture
def pair(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(PRESETS, "toy", TOY)
    for key in ("allison", "john"):
        assert main(["enroll", str(tmp_path / "pair.hnb"), key, str(enrolment_path(key))]) == 0
    capsys.readouterr()
    return str(tmp_path / "pair.hnb")


@pytest.mark.parametrize(("preset", "last"), [("toy", "mean"), ("mfcc", "gmm")])
def test_a_new_part_appears_in_identify(pair, capsys, preset, last):
    assert main(["identify", pair, str(clip_path("john")), "--preset", preset, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (list(result["methods"]), result["speaker"]) == (["hnb", "voting", last], "john")


def test_a_new_model_appears_in_the_study(pair, capsys):
    assert main(["study", pair, "--preset", "toy"]) == 0
    assert "Nearest mean" in capsys.readouterr().out


def test_a_new_model_appears_in_a_run_once_it_is_trained(clips):
    quick = Models.quick([enrolled_voice(key, TOY_FEATURES) for key in ("allison", "john")], TOY)
    assert quick.pending == [TOY_MODEL]
    assert not Run(quick, EvidenceOptions()).has("mean")
    run = Run.of(clips["john"], quick.with_next(), EvidenceOptions())
    assert [run.title(method) for method in run.methods] == ["HNB", "Voting", "Nearest mean"]
    raw, calibrated = (run.scores("mean", np.array([50]), raw=raw)[0] for raw in (True, False))
    total = run.models.trained["mean"].log_likelihood(run.features.kept()[:50]).sum(axis=0)
    assert raw == pytest.approx(total - total.max(), rel=1e-5)
    assert raw[0] < calibrated[0] < calibrated[1] == 0


def test_a_model_may_score_a_set_in_its_own_way():
    class Halved(SummedRows):
        def new_set(self, follow=False):
            summed = super().new_set(follow)
            return SimpleNamespace(add=lambda rows: SetScores(summed.add(rows).speakers / 2))

    halved = SpeakerModel("halved", "Halved", NearestMean, over_sets=Halved)
    preset = Preset("both", "Both", "", TOY_FEATURES, (HNB, TOY_MODEL, halved), verdict=halved)
    voices = [enrolled_voice(key, TOY_FEATURES) for key in list(VOICES)[:2]]
    raw = Tally(Models.complete(voices, preset), EvidenceOptions()).add(voices[0].rows[:50]).raw
    assert np.diff(raw["halved"]) == pytest.approx(np.diff(raw["mean"]) / 2)


def test_mfccs_are_the_cosine_transform_of_the_mel_bands(clips):
    frames = next(FrameStream().feed(clips["june"]))
    expected = fft.dct(log_mel_bands(frames.spectra[:, 0]), norm="ortho")[:, 1:21]
    assert mfcc_features(frames) == pytest.approx(expected, abs=1e-4)
    # 1,000 Hz is 1,000 mel, which is 14.3 of the 41 steps from 60 Hz (93 mel) to 7,000 Hz (2,702 mel).
    assert log_mel_bands((FREQUENCIES == 1000)[None] * 1.0).argmax() == 13


@pytest.mark.parametrize("preset", SHIPPED, ids=lambda preset: preset.key)
def test_every_feature_is_described_and_a_higher_order_follows_the_spectrum_better(preset, clips):
    features = preset.features
    assert set(features.descriptions) == set(features.names)
    start = int(np.abs(clips["carlo"]).argmax())
    coarse, fine = (features.spectrum(clips["carlo"][start : start + WINDOW], order) for order in (1, 64))
    assert np.std(fine.envelope - fine.power) < np.std(coarse.envelope - coarse.power)


def test_the_average_spectrum_shows_a_filter(clips):
    plain, brighter = (
        Voice.from_samples(samples, TOY_FEATURES).average_spectrum()
        for samples in (clips["june"], np.diff(clips["june"]))
    )
    change = np.interp([1000, 4000], plain[0], brighter[1] - plain[1])
    assert np.diff(change) == pytest.approx(20 * np.log10(np.sin(np.pi / 4) / np.sin(np.pi / 16)), abs=1)


@pytest.mark.parametrize("preset", SHIPPED, ids=lambda preset: preset.key)
@pytest.mark.parametrize("offset", [0.03, -0.1])
def test_a_constant_offset_changes_no_feature(preset, offset, clips):
    plain, shifted = (Voice.from_samples(clips["allison"] + dc, preset.features) for dc in (0, offset))
    np.testing.assert_allclose(shifted.rows, plain.rows, atol=0.01)
