import numpy as np
import pytest
from scipy import signal

from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.speech.evidence.identify import identify
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.tally import EvidenceOptions
from hnbapp.speech.models.speaker_model import score_sets, set_scorer
from hnbapp.speech.signal.frames import FrameStream


def coloured(samples, seed):
    """Through a microphone whose response wanders by several decibels."""
    gains = 10 ** (np.random.default_rng(seed).normal(0, 6, 9) / 20)
    return signal.lfilter(signal.firwin2(65, np.linspace(0, 1, 9) ** 1.5, gains), 1, samples)


def over_telephone(samples, _):
    return signal.sosfilt(signal.butter(6, [300, 3400], "band", fs=16_000, output="sos"), samples)


@pytest.mark.parametrize("change", [coloured, over_telephone])
def test_hnb_plus_sees_through_a_microphone_and_hnb_knows_that_it_cannot(tuned, clips, change):
    runs = [
        (beliefs, truth)
        for truth, key in enumerate(ENROLLED)
        for beliefs in identify([change(clips[key], truth)], tuned, EvidenceOptions(), 200)
    ]

    def share(condition):
        return np.mean([condition(*run) for run in runs])

    def certain_and_wrong(shares, truth):
        return shares.max() > 0.95 and shares.argmax() != truth

    assert share(lambda each, truth: each.verdict().leader == truth) > 0.9
    assert share(lambda each, truth: each.verdict().sure and each.verdict().speaker != truth) == 0
    assert share(lambda each, truth: certain_and_wrong(each.shares(raw=True)["hnb"], truth)) > 0.1
    assert share(lambda each, truth: certain_and_wrong(each.shares()["hnb"], truth)) < 0.05


def test_a_stranger_on_the_telephone_may_only_be_a_new_microphone(tuned, clips):
    (beliefs,) = identify([over_telephone(clips["stranger"], 0)], tuned, EvidenceOptions(), None)
    assert beliefs.verdict().new_microphone
    assert not beliefs.verdict().sure


@pytest.mark.parametrize("size", [7, 10, 45, 200])
def test_whole_sets_score_as_the_live_sums_do(tuned, clips, size):
    model, rows = tuned.trained["hnb_plus"], tuned.preset.features.of_samples(FrameStream(), clips["june"])
    scorer = set_scorer(model)
    live = [scorer(piece).speakers for piece in np.array_split(rows[:size], 3)][-1][-1]
    assert score_sets(model, rows, [size])[0][0] == pytest.approx(live, abs=0.05)


def test_only_a_second_speaker_counts_as_a_change(tuned, clips):
    def changed(*keys):
        run = Run.of(np.concatenate([clips[key] for key in keys]), tuned, EvidenceOptions())
        return run.verdicts.kept()["speaker_changed"].any()

    assert not any(changed(key) for key in clips)
    assert all(map(changed, ENROLLED, ENROLLED[1:]))
