import numpy as np
import pandas as pd
import pytest

import hnbapp
from hnbapp.errors import InputError
from hnbapp.report.files.page import html_page
from hnbapp.report.speakers.study import sheets, study_report
from hnbapp.speech.models.presets import PAPER
from hnbapp.speech.study import protocols
from hnbapp.speech.study.corpus import Corpus
from hnbapp.speech.study.experiment import run_study
from hnbapp.speech.study.interval import interval_over_speakers


@pytest.fixture(scope="module")
def voices(paper):
    return paper.voices


@pytest.fixture(scope="module")
def corpus(voices):
    corpus = Corpus()
    for index, voice in enumerate(voices):
        corpus.add(f"voice {index}", [voice])
    corpus.add("<b>Zoë</b>", [voices[0].only(np.arange(len(voices[0])) < 100)])
    return corpus


@pytest.fixture(scope="module")
def study(corpus):
    return run_study(corpus, PAPER, seed=1)


def test_the_papers_findings_hold(study):
    score = {(r.protocol, r.size, r.method): r.accuracy for r in study.accuracies if r.speakers == 6}
    assert score["random", 1, "hnb"] == pytest.approx(score["random", 1, "voting"])
    assert score["random", 2, "voting"] == pytest.approx(score["random", 1, "hnb"], abs=0.02)
    assert score["random", 20, "hnb"] > score["random", 20, "voting"] + 0.1
    assert score["random", 1, "gmm"] > score["random", 1, "hnb"]
    assert score["random", 20, "hnb"] > score["consecutive", 20, "hnb"] + 0.1


def test_the_seed_repeats_the_study(corpus, study):
    assert run_study(corpus, PAPER, seed=1).accuracies == study.accuracies


def test_the_published_figures_stand_beside_ours(study):
    tables = sheets(study)
    assert {table.title.split()[1].strip(",:") for table in tables} == {"IV", "V", "VI", "VII", "VIII"}
    assert next(row[-2:] for row in tables[0].rows if row[:2] == [5, 2]) == [70.97, 58.77]


def test_the_report_keeps_a_name_as_text(study):
    page = html_page(study_report(study, None))
    assert "&lt;b&gt;Zoë&lt;/b&gt; has under 2.5 s" in page
    assert "hnbapp study --sample --preset paper --seed 1" in page


@pytest.mark.parametrize("fold", range(5))
def test_no_frame_is_on_both_sides(voices, fold):
    recordings = protocols.as_recordings(voices[:1])
    drawn = protocols.random_frames(recordings, fold, np.random.default_rng(0))
    for split in (drawn, protocols.consecutive(recordings)):
        assert not set(map(bytes, split.enrolment.rows)) & set(map(bytes, np.concatenate(split.tests)))


def test_one_speaker_is_too_few(voices):
    with pytest.raises(InputError, match="two speakers or more"):
        run_study(Corpus({"Ada": voices[:1]}), PAPER, seed=0)


def test_python_gives_the_rows_of_the_command(cli):
    rows = hnbapp.study("sample:voices", preset="paper", sizes=[30, 3, 5000], seed=2)
    done = cli("study", "--sample", "--preset", "paper", "--sizes", "3,30,5000", "--seed", 2, "--json")
    assert [row | {"seconds": 0} for row in rows] == [row | {"seconds": 0} for row in done.records]
    assert done.err.splitlines() == [f"hnbapp: {note}" for note in rows.notes]
    accuracies = pd.DataFrame(rows).query("kind == 'accuracy'")
    assert set(accuracies["size"]) == {3, 30}
    assert accuracies.eval("0 <= low < accuracy <= high <= 1").all()
    assert "No test recording holds 5000 frames" in repr(rows)
    assert repr(rows).splitlines()[-5].split() == ["protocol", "size", "hnb", "voting", "gmm"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sizes": 10}, "a list of whole numbers"),
        ({"sizes": []}, "a list of whole numbers"),
        ({"sizes": [0.5]}, "a list of whole numbers"),
        ({"sizes": [10**9]}, "at most 10,000 frames"),
        ({"sizes": range(1, 10**9)}, "at most 200 set sizes"),
        ({"seed": -1}, "The seed"),
        ({"preset": "Mine"}, "what make_preset returns"),
    ],
)
def test_a_mistake_is_named(options, words):
    with pytest.raises(InputError, match=words):
        hnbapp.study("sample:voices", **options)


@pytest.mark.parametrize("speakers", [5, 30])
@pytest.mark.parametrize(("right", "wrong"), [(20, 20), (3, 1), (3, 0.15)])
def test_the_interval_holds_the_accuracy_of_all_such_speakers(speakers, right, wrong):
    """Each speaker's own accuracy is drawn from Beta(right, wrong), and tried on 40 sets."""
    rng = np.random.default_rng(0)
    studies = rng.binomial(40, rng.beta(right, wrong, (400, speakers))) / 40
    low, high = np.array([interval_over_speakers(each.mean(), each, 40 * speakers) for each in studies]).T
    truth = right / (right + wrong)
    assert np.mean((low <= truth) & (truth <= high)) > 0.92
    # It is no wider than two and a half times what knowing the true spread would give.
    assert np.median(high - low) < 2.5 * 2 * 1.96 * studies.mean(axis=1).std()
