from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import signal

from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.cells import cell_changes, cell_moments
from hnbapp.speech.signal.frames import FrameStream
from tests.sound_files import VOICES
from tests.speech.judging import identify


def coloured(samples, seed):
    """Through a microphone whose response wanders by several decibels."""
    gains = 10 ** (np.random.default_rng(seed).normal(0, 6, 9) / 20)
    return signal.lfilter(signal.firwin2(65, np.linspace(0, 1, 9) ** 1.5, gains), 1, samples)


def over_telephone(samples, _):
    return signal.sosfilt(signal.butter(6, [300, 3400], "band", fs=16_000, output="sos"), samples)


def heard_through(change, models, clips):
    return [
        (beliefs, truth)
        for truth, key in enumerate(VOICES)
        for beliefs in identify([change(clips[key], truth)], models, EvidenceOptions(), 200)
    ]


@pytest.mark.parametrize("change", [coloured, over_telephone])
def test_hnb_plus_sees_through_a_microphone(tuned, clips, change):
    verdicts = [(beliefs.verdict(), truth) for beliefs, truth in heard_through(change, tuned, clips)]
    assert np.mean([verdict.leader == truth for verdict, truth in verdicts]) > 0.9
    assert all(verdict.speaker == truth for verdict, truth in verdicts if verdict.sure)


def test_calibrated_hnb_knows_that_it_fails_on_the_telephone(tuned, clips):
    runs = heard_through(over_telephone, tuned, clips)

    def certain_and_wrong(raw):
        bars = [(beliefs.shares(raw=raw)["hnb"], truth) for beliefs, truth in runs]
        return np.mean([shares.max() > 0.95 and shares.argmax() != truth for shares, truth in bars])

    assert certain_and_wrong(raw=True) > 0.1
    assert certain_and_wrong(raw=False) < 0.05


def test_a_stranger_on_the_telephone_may_only_be_a_new_microphone(tuned, clips):
    (beliefs,) = identify([over_telephone(clips["synthetic"], 0)], tuned, EvidenceOptions(), None)
    assert beliefs.verdict().new_microphone
    assert not beliefs.verdict().sure


@pytest.mark.parametrize("size", [7, 10, 45, 200])
def test_whole_sets_score_as_the_live_sums_do(tuned, clips, size):
    model = tuned.set_models()["hnb_plus"]
    rows = tuned.preset.features.of_samples(FrameStream(), clips["june"])
    growing = model.new_set()
    live = [growing.add(piece).speakers for piece in np.array_split(rows[:size], 3)][-1][-1]
    assert model.score_sets(rows, [size])[0][0] == pytest.approx(live, abs=0.05)


def test_only_a_second_speaker_counts_as_a_change(tuned, clips):
    def changed(*keys):
        run = Run.of(np.concatenate([clips[key] for key in keys]), tuned, EvidenceOptions())
        return run.verdicts.kept()["speaker_changed"].any()

    assert not any(changed(key) for key in clips)
    assert all(changed(*pair) for pair in pairwise(VOICES))


def test_each_enrolled_frame_is_counted_in_one_cell(voices):
    voice = voices[0]
    counts, changes = cell_moments(voice).counts, cell_changes(voice)
    assert Counter(changes.tolist()) == {"": 8, "narrow": 4, "echo": 2, "noise": 8}
    assert counts[changes == ""].sum() == len(voice) and counts.min() > 0


@pytest.mark.parametrize("key", VOICES)
def test_hnb_plus_notices_what_kind_of_change_it_hears(tuned, clips, key):
    def shares(samples):
        rows = tuned.preset.features.of_samples(FrameStream(), samples)
        match = tuned.set_models()["hnb_plus"].new_set().add(rows).match
        return {
            kind: getattr(match.speakers, kind)[-1, VOICES.index(key)]
            for kind in ("noisy", "echoing", "narrow")
        }

    clip, rng = clips[key], np.random.default_rng(0)
    hall = rng.normal(size=9600) * 10 ** (-3 * np.arange(9600) / 9600)
    as_enrolled = shares(clip)
    for kind, changed in {
        "noisy": clip + rng.normal(0, clip.std() / 4, len(clip)),
        "echoing": signal.oaconvolve(clip, hall) / 30,
        "narrow": over_telephone(clip, 0),
    }.items():
        assert shares(changed)[kind] > as_enrolled[kind] + 0.15
