"""What the manual of release 1.2.0 promised in its prose and tables. That release passes these tests too."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import hnbapp
from tests.sound_files import clip, speech

MATRIX = np.array([[0.5, 0.4, 0.2], [0.6, 0.5, 0.9], [0.8, 0.1, 0.5]])
X, Y = load_iris(return_X_y=True)


def test_the_public_names():
    names = {"Speakers", "HomologousNB", "couple", "PairwiseClassifier", "HnbError", "__version__"}
    assert names <= set(hnbapp.__all__)
    with pytest.raises(hnbapp.HnbError) as refusal:
        hnbapp.couple([[0.5, 1], [0, 0.5]])
    assert isinstance(refusal.value, ValueError)


def test_the_methods_of_speakers_and_the_fields_of_a_result(examples):
    speakers = hnbapp.Speakers()
    assert "s of speech" in speakers.enroll(name="June", audio=["june.flac"])[0]
    speakers.enroll("Carlo", "voices/Carlo")
    speakers.enroll("Cori", (speech("cori", 3) * 30000).astype(np.int16), rate=16000)
    speakers.remove(name="Cori")
    assert speakers.names == ["June", "Carlo"]

    result = speakers.identify(audio="who.flac", rate=None, preset="tuned", raw=False, sensitivity=0.5)
    assert (result.speaker, result.likeliest, result.sure) == ("Carlo", "Carlo", True)
    assert 0 <= result.someone_new < 0.5
    assert set(result.methods) == set(result.curves) == {"hnb", "voting", "gmm", "hnb_plus"}
    assert result.curves["hnb"].shape == (result.frames, 2)
    assert result.curves["hnb"][-1, 1] == result.methods["hnb"]["Carlo"]
    stereo = np.column_stack([clip("carlo", 2)] * 2)
    for preset in ("paper", "mfcc"):
        result = speakers.identify(stereo, 16000, preset=preset)
        assert (result.speaker, result.someone_new) == ("Carlo", None)


def test_the_parameters_and_attributes_of_homologous_nb():
    frame = pd.DataFrame({"code": [1, 1, 20, 20], "length": [9.0, np.nan, 6.0, 7.5]})
    labels = ["oak", "oak", "elm", "elm"]
    model = hnbapp.HomologousNB(
        model="aode",
        binning="frequency",
        bins=2,
        smoothing=0.5,
        discrete=["code"],
        rule="voting",
        priors=pd.Series({"oak": 0.6, "elm": 0.4}),
    ).fit(X=frame, y=labels, sample_weight=[2, 1, 1, 1])
    assert (model.classes_.tolist(), model.class_count_.tolist()) == (["elm", "oak"], [2, 3])
    assert model.class_prior_ == pytest.approx([0.4, 0.6])
    assert model.score(frame, labels, groups=[1, 1, 2, None]) == 1

    stream = hnbapp.HomologousNB(binning="gaussian", discrete=[0], priors=[0.2, 0.3, 0.5])
    stream.partial_fit(X[::2], Y[::2], [0, 1, 2], np.ones(75))
    stream.partial_fit(X=X[1::2], y=Y[1::2], classes=None, sample_weight=None)
    logs = stream.predict_log_proba(X[:2], groups=[1, 1])
    assert np.exp(logs) == pytest.approx(stream.predict_proba(X[:2], groups=[1, 1]))
    assert logs[0] == pytest.approx(logs[1])


def test_the_parameters_and_attributes_of_pairwise_classifier():
    priors = [0.1, 0.1, 0.8]
    model = hnbapp.PairwiseClassifier(
        LogisticRegression(), "covariant", clip=None, trained_priors=[1, 1, 2], n_jobs=1
    ).fit(X, Y)
    assert (model.classes_.tolist(), len(model.estimators_)) == ([0, 1, 2], 3)
    assert model.class_prior_ == pytest.approx([0.25, 0.25, 0.5])
    expected = model.predict_proba(X, priors, order="after")
    for given in (dict(enumerate(priors)), pd.Series(priors), np.tile(priors, (len(X), 1))):
        assert model.predict_proba(X, priors=given, order="before") == pytest.approx(expected)
    assert (model.predict(X, priors, order="after") == expected.argmax(axis=1)).all()

    balanced = hnbapp.PairwiseClassifier(estimator=LogisticRegression(class_weight="balanced"))
    assert balanced.fit(X[30:], Y[30:]).class_prior_ == pytest.approx([1 / 3] * 3)


def test_the_arguments_and_the_result_of_couple():
    names, half_blank = ["a", "b", "c"], np.where(np.tri(3), np.nan, MATRIX)
    plain, before, after, gap = hnbapp.couple(
        matrix=pd.DataFrame(half_blank, names, names),
        method="price",
        priors={"c": 7, "a": 1, "b": 2},
        trained_priors=pd.Series({"b": 1, "a": 2, "c": 1}),
        logits=False,
        clip=0.01,
    )
    batch = hnbapp.couple([MATRIX] * 2, method="price", priors=[[1, 2, 7]] * 2, trained_priors=[2, 1, 1])
    assert np.array([batch.plain[1], batch.before[1], batch.after[1]]) == pytest.approx(
        np.array([plain, before, after])
    )
    assert batch.gap[1] == pytest.approx(gap)


def test_patterns_bad_files_and_exit_statuses(examples, cli):
    assert cli("enroll", "class.hnb", "June", "j*.flac").status == 0
    assert cli("enroll", "class.hnb", "Carlo", "voices/Carlo").status == 0
    assert cli("enroll", "class.hnb", "JUNE", "june.flac").status == 0
    assert hnbapp.Speakers("class.hnb").names == ["June", "Carlo"]
    done = cli("identify", "class.hnb", "matrix.csv", "who.flac", "--preset", "paper", "--json")
    assert (done.status, [record["source"] for record in done.records]) == (2, ["who.flac"])
    done = cli("identify", "class.hnb", "--mic", "--seconds", "1", "--preset", "paper", "--json")
    assert done.records[0]["source"] == "microphone"
    for protected in ("leaves.csv", "class.hnb", "who.flac"):
        assert cli("classify", "leaves.csv", "leaves_query.csv", "--output", protected).status == 2


def test_a_named_sheet_and_the_written_result(examples, cli):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Autumn")
    for row in csv.reader(Path("leaves.csv").read_text("utf-8").splitlines()):
        sheet.append(row)
    workbook.save("leaves.xlsx")
    flags = ["--sheet", "Autumn", "--group", "tree", "--output", "trees.csv"]
    assert cli("classify", "leaves.xlsx", "leaves_query.csv", *flags).status == 0
    written = pd.read_csv("trees.csv")
    assert written.iloc[:, 2].tolist() == ["oak", "beech", "elm"]
    assert written.iloc[:, -3:].sum(axis=1).tolist() == pytest.approx([1, 1, 1], abs=1e-3)
