from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler

from hnbapp.coupling.learners import train_pairs
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.methods import compare
from hnbapp.errors import InputError
from hnbapp.report.pairwise.scores import advice, scores_sheet
from hnbapp.tables import pair_classifiers
from hnbapp.tables.pair_classifiers import held_out_table
from hnbapp.tables.pair_scoring import run_trial
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.validation.intervals import SHARED_TRAINING, wilson


@pytest.fixture
def dataset(tmp_path):
    def make(columns, roles=None):
        rows = zip(*columns.values(), strict=True)
        (tmp_path / "t.csv").write_text("\n".join(",".join(map(str, row)) for row in [columns, *rows]))
        return preview(open_table(str(tmp_path / "t.csv"))[0], roles or {}).data

    return make


@pytest.fixture
def blobs(dataset):
    random, labels = np.random.default_rng(0), np.repeat([0, 1, 2], [600, 300, 100])
    x, y = (random.normal(centre[labels]) for centre in np.array([[0, 1.5, 0], [0, 0, 1.5]]))
    return dataset({"x": x, "y": y, "class": labels})


def accuracy(items):
    return run_trial(items, items.trained, items.trained, 1e-3).scores["bradley_terry"].accuracy["plain"]


def test_unshifted_accuracy_is_that_of_ordinary_cross_validation(blobs):
    theirs = cross_val_predict(LinearDiscriminantAnalysis(), blobs.values.T, blobs.labels)
    items = held_out_table(blobs, "lda")
    assert items.trained == pytest.approx([0.6, 0.3, 0.1])
    assert accuracy(items) == pytest.approx(accuracy_score(blobs.labels, theirs), abs=0.015)


def test_scores_equal_those_of_rows_that_are_really_resampled(blobs):
    items, priors = held_out_table(blobs, "logistic", repeats=1), np.array([0.1, 0.2, 0.7])
    rows = np.repeat(np.arange(1000), np.array([1, 4, 42])[items.truth])
    assert np.bincount(items.truth[rows]) / len(rows) == pytest.approx(priors)
    trial = run_trial(items, priors, items.trained, 1e-3)
    answer = compare("bradley_terry", clipped(items.logits[rows], 1e-3), np.log(priors / items.trained))
    ours = trial.scores["bradley_terry"]
    for order in ("plain", "before", "after"):
        p = getattr(answer, order)
        assert ours.accuracy[order] == pytest.approx(accuracy_score(items.truth[rows], p.argmax(axis=1)))
        assert ours.log_loss[order] == pytest.approx(log_loss(items.truth[rows], p))
    assert ours.accuracy["before"] > ours.accuracy["plain"] + 0.2
    assert all(order != "plain" for _, order in trial.best)
    assert "Always naming “2” gives 70.0 %" in advice(trial)[1]
    assert np.bincount(items.truth[items.resample(priors)]).tolist() == [15, 29, 100]
    assert len(items.resample(items.trained)) == 1000


def test_a_group_is_held_out_whole(dataset):
    random, subject = np.random.default_rng(1), np.arange(400) // 10
    columns = {f"x{n}": random.normal(size=40)[subject] + random.normal(0, 0.05, 400) for n in range(30)}
    columns |= {"subject": subject, "class": random.permutation(40)[subject] % 2}
    leaky, fair = (held_out_table(dataset(columns, {30: role}), "lda") for role in (Role.IGNORED, Role.GROUP))
    assert accuracy(leaky) > 0.9
    assert accuracy(fair) < 0.7


def test_scores_on_noise_are_called_no_better_than_a_guess(dataset):
    def detail(seed):
        noise = np.random.default_rng(seed).normal(size=90)
        items = held_out_table(dataset({"x": noise, "class": "abc" * 30}), "lda", repeats=1)
        return advice(run_trial(items, items.trained, items.trained, None))[1]

    assert sum("not clearly better than a guess" in detail(seed) for seed in range(40)) >= 37


def test_a_lead_that_rests_on_few_groups_is_not_called_clear(blobs):
    items = held_out_table(blobs, "lda")
    priors = np.array([0.5, 0.3, 0.2])
    by_place = np.digitize(items.places[:, 0], [-1, 0, 1])
    alone, grouped = (
        run_trial(each, priors, items.trained, 1e-3) for each in (items, replace(items, groups=by_place))
    )
    assert len(alone.best) < len(grouped.best)


@pytest.mark.parametrize("learner", ["lda", "logistic"])
def test_words_gaps_constants_and_wild_values_are_all_learnt_from(dataset, learner):
    random, labels = np.random.default_rng(2), np.arange(150) % 3
    noise = [*random.normal(size=148).round(3), "", 1e30]
    columns = {"colour": np.array(["red", "green", "blue"])[labels], "x": noise, "one": [1] * 150}
    items = held_out_table(dataset(columns | {"class": labels}, {2: Role.CONTINUOUS}), learner)
    assert np.isfinite(items.logits).all() and np.isfinite(items.places).all()
    assert accuracy(items) > 0.97


def test_rare_and_surplus_classes_are_left_out_with_a_note(dataset):
    labels = ["lone", *(f"c{n}" for n in range(32) for _ in range(4 + (n < 30)))]
    items = held_out_table(dataset({"x": np.random.default_rng(3).normal(size=159), "class": labels}), "lda")
    assert (len(items.names), "c30" in items.names) == (30, False)
    assert "left out: 'lone'" in items.notes[0] and "30 largest of the 32" in items.notes[1]
    with pytest.raises(InputError, match="at least three rows"):
        held_out_table(dataset({"x": [0.1, 0.7, 0.3, 0.9], "class": "aabb"}), "lda")


def test_a_large_table_is_sampled_without_changing_the_priors(blobs, monkeypatch):
    whole = accuracy(held_out_table(blobs, "lda"))
    monkeypatch.setattr(pair_classifiers, "_MOST_TEST_ROWS", 600)
    monkeypatch.setattr(pair_classifiers, "_MOST_TRAINING_ROWS", 80)
    items = held_out_table(blobs, "lda")
    assert items.class_sizes.tolist() == [250, 250, 100]
    assert "600 of the 1,000 rows" in items.protocol
    assert accuracy(items) == pytest.approx(whole, abs=0.03)


def test_repeats_are_averaged_and_add_no_rows_to_the_interval(blobs):
    items = held_out_table(blobs, "lda", repeats=3)
    each = [accuracy(replace(items, logits=logits, repeats=())) for logits in (items.logits, *items.repeats)]
    score = run_trial(items, items.trained, items.trained, 1e-3).scores["bradley_terry"]
    assert len(set(each)) > 1 and score.accuracy["plain"] == pytest.approx(np.mean(each))
    assert score.interval["plain"] == pytest.approx(wilson(np.mean(each), 1000 / SHARED_TRAINING))


def test_few_people_give_a_wide_interval_and_two_classes_give_one_result(dataset):
    random, person = np.random.default_rng(4), np.arange(192) // 6
    columns = {f"x{n}": random.normal(size=32)[person] + random.normal(0, 0.2, 192) for n in range(4)}
    items = held_out_table(
        dataset(columns | {"person": person, "class": person % 4 == 0}, {4: Role.GROUP}), "lda"
    )
    trial = run_trial(items, items.trained, items.trained, 1e-3)
    low, high = trial.scores["covariant"].interval["plain"]
    assert len(items.repeats) == 9 and low < 0.75 < high and high - low > 0.2
    assert len(scores_sheet(trial).rows) == 1 and "no method to choose" in advice(trial)[1]
    assert "covariant" not in advice(trial)[0]


@pytest.mark.parametrize("learner", ["lda", "logistic"])
def test_more_columns_than_rows_give_the_classifier_that_all_the_columns_would(learner):
    random = np.random.default_rng(5)
    first, second, new = random.normal(size=(3, 15, 50)) + np.array([0.5, 0, 0])[:, None, None]
    rows, sides = np.concatenate([first, second]), np.repeat([1, 0], 15)
    whole = LinearDiscriminantAnalysis("lsqr", 1e-3) if learner == "lda" else LogisticRegression(tol=1e-8)
    weights = {} if learner == "lda" else {"sample_weight": np.full(30, 10.0)}
    scaler = StandardScaler().fit(rows)
    theirs = whole.fit(scaler.transform(rows), sides, **weights).decision_function(scaler.transform(new))
    assert train_pairs([first, second], learner).logits(new)[:, 0, 1] == pytest.approx(
        theirs, rel=0.01, abs=0.02
    )
