"""Step 3: the fixed discount, one feature alone, and the watch."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from scipy import stats

import hnbapp
from hnbapp.bayes.model import posterior
from hnbapp.errors import InputError
from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import NOBODY, VERDICTS, Objection
from hnbapp.speech.evidence.watch import Objector
from hnbapp.speech.models.presets import DISCOUNTED
from hnbapp.speech.models.trained import Models
from tests.sound_files import clip, enrolled_voice, speech, write

PITCH = DISCOUNTED.features.names.index("pitch")


@pytest.fixture(scope="module")
def models():
    return Models.complete([enrolled_voice(key, DISCOUNTED.features) for key in ENROLLED], DISCOUNTED)


def beliefs(run, method="hnb"):
    return posterior(run.scores(method, np.arange(run.count + 1)))


def test_pitch_alone_is_bayes_rule_on_counted_histograms(models):
    prior, k = [0.1, 0.4, 0.2, 0.2, 0.1], 7
    run = Run.of(clip("amy", 2), models, EvidenceOptions(priors=tuple(prior), discount=k, feature="pitch"))
    enrolled = [voice.rows[:, PITCH] for voice in models.voices]
    edges = np.histogram_bin_edges(np.concatenate(enrolled), 10)
    counts = [np.histogram(own, edges)[0] for own in enrolled]
    belief, density = prior, np.log(prior)
    for frame, value in enumerate(run.features.kept()[:, PITCH], 1):
        place = np.searchsorted(edges[1:-1], value, side="right")
        likelihoods = [(own[place] + 1) / (own.sum() + 10) for own in counts]
        products = [p * likelihood ** (1 / k) for p, likelihood in zip(belief, likelihoods, strict=True)]
        belief = [product / sum(products) for product in products]
        assert posterior(run.scores("hnb", np.array([frame])))[0] == pytest.approx(belief)
        for speaker, each in enumerate(models.trained["gmm"].mixtures):
            heights = stats.norm.pdf(value, each.means[:, PITCH], np.sqrt(each.variances[:, PITCH]))
            density[speaker] += math.log(each.weights @ heights) / k
    assert beliefs(run, "gmm")[-1] == pytest.approx(posterior(density), abs=1e-4)


@pytest.mark.parametrize("options", [{}, {"follow": True}, {"feature": "pitch", "rival": "local_max"}])
@pytest.mark.parametrize("priors", [None, (1e-3, 1, 5, 1, 1)])
def test_reweighing_equals_weighing_afresh_and_goes_on_listening(models, options, priors):
    first = EvidenceOptions(**options)
    second = replace(first, priors=priors, discount=12)
    samples = clip("cleo", 4)
    earlier = Run.of(samples[:40_000], models, first)
    before = beliefs(earlier)
    assert earlier.can_reweigh(second) and not earlier.can_reweigh(replace(second, watch=False))
    run = earlier.reweighed(second)
    run.feed(samples[40_000:])
    fresh = Run.of(samples, models, second)
    for method in run.methods:
        assert beliefs(run, method) == pytest.approx(beliefs(fresh, method), abs=1e-4)
    for field in ("leader", "sure_at", "objection", "hedged"):
        assert np.array_equal(run.verdicts.kept()[field], fresh.verdicts.kept()[field])
    assert np.array_equal(beliefs(earlier), before)


def test_evidence_overcomes_a_tiny_prior_and_the_log_odds_keep_growing(models):
    run = Run.of(clip("bob", 12), models, EvidenceOptions(priors=(1, 1e-9, 1, 1, 1)))
    scores = run.scores("hnb", np.array([100, 300, 600]))
    lead = scores[:, 1] - np.delete(scores, 1, axis=1).max(axis=1)
    assert lead[0] < 0 < lead[2] and np.diff(lead).min() > 5
    assert (run.verdict(600).speaker, run.verdict(600).sure) == (1, True)


@pytest.mark.parametrize("voice", ENROLLED)
def test_the_watch_lets_every_sample_voice_be_named(models, voice):
    run = Run.of(clip(voice, 6), models, EvidenceOptions())
    assert (run.verdict(run.count).speaker, run.verdict(run.count).sure) == (
        list(ENROLLED).index(voice),
        True,
    )
    assert not run.verdicts.between(100, run.count)["objection"].any()


@pytest.mark.parametrize("voice", ["stranger", "june", "carlo", "john"])
def test_the_watch_withholds_the_name_that_bayes_rule_gives_a_stranger(models, voice):
    watched = Run.of(clip(voice, 6), models, EvidenceOptions())
    verdict = watched.verdict(watched.count)
    assert (verdict.speaker, verdict.objection) == (NOBODY, Objection.NEW_VOICE)
    assert not watched.verdicts.between(100, watched.count)["sure_at"].any()
    unwatched = Run.of(clip(voice, 6), models, EvidenceOptions(watch=False))
    assert unwatched.verdict(watched.count).speaker == verdict.leader
    assert np.array_equal(beliefs(unwatched), beliefs(watched))


@pytest.mark.parametrize(
    ("support", "is_withheld", "is_hedged"), [(0.3, True, True), (0.8, False, True), (0.97, False, False)]
)
def test_a_name_is_withheld_probable_or_sure_by_the_watchs_support(support, is_withheld, is_hedged):
    opinions = np.zeros(1, [("speakers", "f4", (5,)), ("someone_new", "f4")])
    opinions["speakers"][0, 0] = support
    opinions["someone_new"] = 1 - support
    verdicts = np.zeros(1, VERDICTS)
    verdicts["frames"] = 300
    verdicts["confidence"] = 0.999
    (reviewed,) = Objector(one_feature=False).review(verdicts, opinions)
    assert bool(reviewed["objection"]) == is_withheld
    assert reviewed["hedged"] == is_hedged


def test_no_name_is_sure_before_the_watch_is_trained(models):
    run = Run.of(clip("bob", 4), Models.quick(models.voices, DISCOUNTED), EvidenceOptions())
    assert run.verdict(run.count).objection == Objection.UNCONFIRMED
    assert not run.verdicts.kept()["sure_at"].any()


def test_the_first_sample_changes_leader_as_its_credits_say(models):
    leaders = Run.of(clip("amy", 3), models, EvidenceOptions()).verdicts.kept()["leader"]
    assert [list(ENROLLED)[leader] for leader, _ in groupby(leaders)] == ["eve", "amy", "cleo", "amy"]


def test_the_command_and_python_take_a_discount(cli, tmp_path):
    speakers = hnbapp.Speakers(tmp_path / "class.hnb")
    for name in ("amy", "cleo"):
        speakers.enroll(name, speech(name, 12), 16_000)
    who = write(tmp_path / "who.flac", clip("amy", 0.6))
    raw, discounted = (speakers.identify(who, discount=k).methods["hnb"] for k in (500, 1000))
    odds = [math.log(each["amy"] / each["cleo"]) for each in (raw, discounted)]
    assert odds[0] == pytest.approx(2 * odds[1])
    (record,) = cli("identify", tmp_path / "class.hnb", who, "--discount", 1000, "--json").records
    assert record["methods"]["hnb"] == pytest.approx(discounted, abs=1e-5)
    assert list(record["methods"]) == ["hnb", "voting", "gmm"]
    stranger = write(tmp_path / "stranger.flac", clip("carlo", 4))
    assert "no name" in cli("identify", tmp_path / "class.hnb", stranger, "--preset", "discounted").out
    for wrong in ({"discount": 0}, {"discount": math.nan}, {"discount": 5, "preset": "paper"}):
        with pytest.raises(InputError, match="iscount"):
            speakers.identify(who, **wrong)
