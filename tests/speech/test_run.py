import numpy as np
import pytest

from hnbapp import limits
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES
from hnbapp.speech.evidence import run as run_module
from hnbapp.speech.evidence.explain import explain_step
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from tests.speech.judging import identify


def raw_hnb(run, cursor):
    return run.scores("hnb", np.array([cursor]), raw=True)[0]


def everything(run):
    return np.array([run.scores(method, np.arange(run.count + 1)) for method in run.methods])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("follow", [False, True])
def test_the_result_does_not_depend_on_how_samples_are_cut(tuned, clips, seed, follow):
    samples, options = clips["cori"][:60_000], EvidenceOptions(follow=follow)
    whole, pieces = Run.of(samples, tuned, options), Run(tuned, options)
    cuts = np.sort(np.random.default_rng(seed).integers(0, len(samples), 60))
    for block in np.split(samples, [1, 1, 2, *cuts]):
        pieces.feed(block)
    assert np.array_equal(pieces.positions.kept(), whole.positions.kept())
    assert posterior(everything(pieces)) == pytest.approx(posterior(everything(whole)), abs=1e-4)
    assert np.array_equal(pieces.verdicts.kept()["sure_at"], whole.verdicts.kept()["sure_at"])


def test_the_command_line_and_the_window_take_one_path(tuned, clips):
    run = Run.of(clips["june"], tuned, EvidenceOptions())
    (beliefs,) = identify([clips["june"]], tuned, EvidenceOptions(), None)
    assert beliefs.verdict().sure_at == run.verdict(run.count).sure_at
    for method, shares in beliefs.shares().items():
        assert posterior(run.scores(method, np.array([run.count])))[0] == pytest.approx(shares, abs=1e-5)


@pytest.mark.parametrize("rival", [key for key in RULES if key != "hnb"])
def test_the_paper_preset_is_the_published_rules_and_nothing_more(paper, clips, rival):
    priors = (3, 1, 1, 1, 1, 2)
    run = Run.of(clips["john"][:30_000], paper, EvidenceOptions(rival=rival, priors=priors))
    rows, log_prior = run.features.kept(), np.log(np.array(priors) / 9)
    answers = Answers(paper.naive.log_likelihood(rows), paper.naive.feature_log_likelihood(rows))
    expected = {
        "hnb": log_prior + paper.naive.set_log_likelihood(rows),
        rival: RULES[rival].score(answers, log_prior),
        "gmm": log_prior + paper.trained["gmm"].log_likelihood(rows).sum(axis=0),
    }
    assert run.methods == list(expected)
    for method, scores in expected.items():
        assert run.scores(method, np.array([run.count]))[0] == pytest.approx(scores - scores.max(), abs=1e-2)


def test_silence_moves_nothing(tuned, clips):
    run = Run.of(clips["carlo"], tuned, EvidenceOptions())
    run.feed(np.zeros(8000, np.float32))
    before = everything(run)
    run.feed(np.zeros(48_000, np.float32))
    assert np.array_equal(everything(run), before)


def test_shuffling_changes_the_way_but_not_the_end(paper, clips):
    plain, shuffled = (
        Run.of(clips["june"], paper, EvidenceOptions(), shuffle=each) for each in (False, True)
    )
    assert sorted(shuffled.positions.kept()) == list(plain.positions.kept())
    assert raw_hnb(shuffled, plain.count) == pytest.approx(raw_hnb(plain, plain.count), abs=1e-2)
    assert raw_hnb(shuffled, 50) != pytest.approx(raw_hnb(plain, 50), abs=1)


@pytest.mark.parametrize("cursor", [1, 2, 77])
def test_the_features_add_up_to_the_frames_step(tuned, clips, cursor):
    run = Run.of(clips["allison"][:40_000], tuned, EvidenceOptions(priors=(1, 2, 3, 4, 5, 6)))
    step = explain_step(run, cursor)
    before, after = (
        raw_hnb(run, n)[step.leader] - raw_hnb(run, n)[step.runner_up] for n in (cursor - 1, cursor)
    )
    assert step.contributions.sum() == pytest.approx(after - before, abs=1e-3)
    assert step.after == pytest.approx(after)


def test_old_history_goes_but_its_evidence_stays(paper, clips, monkeypatch):
    whole = Run.of(clips["john"], paper, EvidenceOptions())
    monkeypatch.setattr(limits, "HISTORY_SECONDS", 3)
    monkeypatch.setattr(run_module, "_KEPT_FRAMES", 300)
    short = Run.of(clips["john"], paper, EvidenceOptions())
    assert len(short.samples.kept()) == 48_000
    assert whole.count - 300 < short.first < short.count == whole.count
    for cursor in (short.first, short.count):
        assert np.array_equal(raw_hnb(short, cursor), raw_hnb(whole, cursor))
        assert np.array_equal(short.window(short.position(cursor)), whole.window(whole.position(cursor)))


def test_a_long_silence_leaves_the_last_verdict_readable(paper, clips, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_SECONDS", 1)
    run = Run.of(np.r_[clips["john"], np.zeros(64_000)], paper, EvidenceOptions())
    assert run.first == run.count
    assert run.verdict(run.count).leader == 4
    assert not run.window(run.position(run.count)).any()


def test_history_is_the_tail_of_the_stream():
    history, rng, total = StreamBuffer(500), np.random.default_rng(0), 0
    for size in rng.integers(0, 900, 100):
        history.add(np.arange(total, total + size))
        total += size
        assert np.array_equal(history.kept(), np.arange(max(0, total - 500), total))
