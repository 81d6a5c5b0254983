import numpy as np
import pytest

from hnbapp.audio.convert import resample
from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.timeline import turns
from hnbapp.speech.evidence.verdict import NOBODY, Judge
from hnbapp.speech.models.held_out import stretch
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.models.readiness import readiness_of
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.distort import with_noise
from tests.sound_files import VOICES, clip, enrolled_voice
from tests.speech.judging import identify


def verdict(samples, models, **options):
    (beliefs,) = identify([samples], models, EvidenceOptions(**options), None)
    return beliefs.verdict()


def through_8k(samples):
    return resample(resample(samples, 16_000, 8000), 8000, 16_000)


def test_each_sample_is_named_and_the_stranger_is_not(tuned, clips):
    verdicts = [verdict(samples, tuned) for samples in clips.values()]
    assert [each.speaker for each in verdicts] == [0, 1, 2, 3, 4, 5, NOBODY]
    assert all(each.sure for each in verdicts)


def test_the_published_method_names_someone_for_any_stranger(paper, tuned, clips):
    assert not verdict(clips["synthetic"], paper).stranger
    assert not verdict(clips["synthetic"], tuned, someone_new=0).stranger


def test_a_class_of_one_knows_its_speaker_from_the_others(voices, clips):
    models = Models.quick(voices[2:3], TUNED).with_next()
    verdicts = {key: verdict(samples, models) for key, samples in clips.items()}
    assert [key for key, each in verdicts.items() if each.sure and not each.stranger] == ["june"]
    assert sum(each.stranger for each in verdicts.values()) >= 5


@pytest.mark.parametrize(
    "change",
    [lambda x: with_noise(x, 15), lambda x: with_noise(x, 15, colour="pink"), through_8k],
    ids=["white", "pink", "8 kHz"],
)
def test_hnb_plus_holds_in_a_room_that_it_was_not_enrolled_in(tuned, clips, change):
    right = [
        beliefs.verdict().leader == truth
        for truth, key in enumerate(VOICES)
        for beliefs in identify([change(clips[key])], tuned, EvidenceOptions(), 100)
    ]
    assert np.mean(right) > 0.95


@pytest.mark.parametrize("frames", [30, 500])
def test_a_short_enrolment_trains(voices, clips, frames):
    models = Models.complete([voice.only(np.arange(len(voice)) < frames) for voice in voices], TUNED)
    (beliefs,) = identify([clips["carlo"]], models, EvidenceOptions(), None)
    assert [shares.sum() for shares in beliefs.shares().values()] == pytest.approx([1] * 4)
    assert frames < 500 or beliefs.verdict().speaker == 1
    assert all(each.needs_more for each in readiness_of(models))


def test_a_short_enrolment_is_not_taken_for_a_stranger(voices, clips):
    for voice, key in zip(voices, VOICES, strict=True):
        models = Models.quick([voice.only(np.arange(len(voice)) < 1200)], TUNED).with_next()
        assert verdict(clips[key], models).speaker == 0
        assert verdict(clips["synthetic"], models).speaker == NOBODY


def test_calibrated_bars_are_honest_where_the_raw_product_is_not(tuned, clips):
    def wrong_when_certain(raw):
        shown = [
            (beliefs.shares(raw=raw)["hnb"], truth)
            for truth, key in enumerate(VOICES)
            for beliefs in identify([clips[key]], tuned, EvidenceOptions(), 20)
        ]
        return np.mean([shares.argmax() != truth for shares, truth in shown if shares.max() >= 0.99])

    assert wrong_when_certain(raw=False) < 0.02 < 0.05 < wrong_when_certain(raw=True)


def test_follow_mode_tracks_speakers_taking_turns(tuned, clips):
    order = ["june", "carlo", "synthetic", "cori"]
    run = Run.of(np.concatenate([clips[key][:80_000] for key in order]), tuned, EvidenceOptions(follow=True))
    found = turns(run, run.count)
    assert [turn.speaker for turn in found] == [2, 1, NOBODY, 5]
    assert [turn.start for turn in found] == pytest.approx([1, 6, 11, 16], abs=1.1)


@pytest.mark.parametrize("keys", [VOICES, tuple(ENROLLED)], ids=["test voices", "sample class"])
def test_a_change_of_speaker_is_not_taken_for_a_stranger(keys):
    models = Models.quick([enrolled_voice(key, TUNED.features) for key in keys], TUNED).with_next()
    run = Run.of(np.concatenate([clip(key, 5) for key in keys]), models, EvidenceOptions(follow=True))
    verdicts = run.verdicts.kept()
    assert not verdicts["sure_at"][verdicts["stranger"]].any()
    assert [turn.speaker for turn in turns(run, run.count)] == list(range(len(keys)))


@pytest.mark.parametrize(("doubtful", "becomes_sure"), [(FOLLOW_FRAMES, False), (FOLLOW_FRAMES + 1, True)])
def test_someone_new_must_outlast_the_last_speakers_frames(doubtful, becomes_sure):
    someone_new = np.concatenate([np.zeros(200), np.full(doubtful, 0.99), np.zeros(200)])
    counts = 1 + np.arange(len(someone_new))
    judge = Judge(cautious=True, patience=FOLLOW_FRAMES)
    verdicts = judge.judge(counts, np.ones((len(counts), 1)), someone_new)
    assert verdicts["sure_at"][verdicts["stranger"]].any() == becomes_sure


def test_the_check_finds_one_voice_enrolled_twice(voices):
    found = readiness_of(Models.quick([voices[0], voices[1], voices[0]], TUNED).with_next())
    assert found[1].advice(["A", "B", "C"]) == "Ready."
    assert (found[0].rival, found[2].rival) in {(2, 0), (2, None), (None, 0)}


@pytest.mark.parametrize("fold", range(3))
def test_held_out_stretches_have_a_gap_around_them(fold):
    train, held = stretch(900, fold, 3)
    assert held.sum() == 300
    assert np.abs(np.subtract.outer(np.flatnonzero(train), np.flatnonzero(held))).min() > 10
