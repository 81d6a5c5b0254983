from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tables_accuracy import load_uci, measure, read_figures
from hnbapp import HomologousNB
from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import Cancelled, InputError
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.validation.drawing import draw_set
from hnbapp.tables.validation.evaluation import Options, evaluate
from hnbapp.tables.validation.folds import WHOLE_GROUP, deal, with_intruders


@pytest.fixture(scope="module")
def vowels():
    return preview(*open_table("sample:vowels")).data


def test_folds_are_stratified_and_sets_are_disjoint_and_of_one_class(vowels):
    splits = deal(vowels, np.random.default_rng(0))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(1520))
    for split in splits:
        assert sorted([*split.train, *split.test]) == list(range(1520))
        assert set(np.bincount(vowels.labels[split.test])) <= {30, 31}
        members = split.test[split.sets([4])[0][:, None] + np.arange(4)]
        assert len(np.unique(members)) == 10 * 7 * 4
        assert not np.ptp(vowels.labels[members], axis=1).any()


def test_no_group_is_split_and_a_set_stays_inside_one(vowels):
    groups = np.random.default_rng(0).integers(40, size=1520)
    data = replace(vowels, groups=groups)
    for split in deal(data, np.random.default_rng(0)):
        assert not set(groups[split.train]) & set(groups[split.test])
        for start, size, _ in zip(*split.sets([2, WHOLE_GROUP]), strict=True):
            members = split.test[start : start + size]
            assert len(set(zip(groups[members], data.labels[members], strict=True))) == 1
    result = evaluate(data, Options(repeats=1))
    assert result.score(WHOLE_GROUP, "hnb").sets == len(set(zip(groups, data.labels, strict=True)))


def test_the_estimator_gives_the_same_confusions(vowels):
    expected = np.zeros((10, 10), dtype=int)
    for split in deal(vowels, np.random.default_rng([0, 0])):
        model = HomologousNB().fit(vowels.rows(split.train), vowels.labels[split.train])
        members = split.test[split.sets([3])[0][:, None] + np.arange(3)].ravel()
        predicted = model.predict(vowels.rows(members), np.arange(len(members)) // 3)
        np.add.at(expected, (vowels.labels[members][::3], predicted[::3]), 1)
    np.testing.assert_array_equal(evaluate(vowels, Options(repeats=1)).confusion(3, "hnb"), expected)


def test_a_pair_helps_hnb_and_not_voting(vowels):
    result = evaluate(vowels, Options(sizes=(1, 2), repeats=10))
    single = result.score(1, "hnb").accuracy
    assert {result.score(1, rule).accuracy for rule in result.rules} == {single}
    assert result.score(2, "voting").accuracy == pytest.approx(single, abs=0.015)
    assert result.score(2, "hnb").accuracy > single + 0.12


def test_a_figure_depends_on_the_seed_and_not_on_what_else_is_asked(vowels):
    score = evaluate(vowels, Options()).score(2, "voting")
    assert evaluate(vowels, Options(sizes=(2,), rules=("voting",))).score(2, "voting") == score
    assert evaluate(vowels, Options(seed=1)).score(2, "voting") != score


def test_shuffled_labels_score_at_chance(vowels):
    data = replace(vowels, labels=np.random.default_rng(0).permutation(vowels.labels))
    for recipe in (Recipe(binning="mdl"), Recipe.of("aode")):
        assert evaluate(data, Options(recipe, (1,))).score(1, "hnb").accuracy == pytest.approx(0.1, abs=0.03)


def test_wrong_class_rows_come_at_the_asked_rate_and_undo_hnbs_lead(vowels):
    rng = np.random.default_rng(0)
    test = np.argsort(vowels.labels)
    for share in (0, 0.3, 1):
        mixed = with_intruders(test, vowels.labels, share, rng)
        assert (vowels.labels[mixed] != vowels.labels[test]).mean() == pytest.approx(share, abs=0.03)
    result = evaluate(vowels, Options(sizes=(15,), repeats=5, wrong_share=0.4))
    assert result.score(15, "hnb").accuracy < result.score(15, "voting").accuracy


def test_sizes_that_cannot_be_filled_are_explained(vowels):
    labels = np.where((vowels.labels == 0) & (np.arange(1520) > 200), 1, vowels.labels)
    result = evaluate(replace(vowels, labels=labels), Options(sizes=(1, 10, 100)))
    assert result.sizes == [1, 10]
    assert result.score(10, "hnb").classes == 9
    assert f"Sets of 10 or more leave out class '{vowels.classes[0]}'" in result.notes[0]
    assert "Sets of 100 cannot be filled" in result.notes[1]
    with pytest.raises(InputError, match="at most 31 rows"):
        evaluate(vowels, Options(sizes=(100,)))


def test_progress_only_rises_and_can_cancel(vowels):
    shares = []
    evaluate(vowels, Options(repeats=2), shares.append)
    assert np.diff(shares).min() > -1e-12
    assert (shares[0], shares[-1]) == (0, 1)

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(vowels, Options(), cancel)


def test_a_drawn_sets_features_add_up_to_its_log_odds(vowels):
    drawn = draw_set(vowels, Options(), 1, truth=4)
    assert set(vowels.labels[drawn.members]) == {4}
    odds = drawn.scores["hnb"][:, 4] - drawn.scores["hnb"][:, drawn.rival]
    for seen in (0, 1, len(drawn)):
        assert drawn.feature_evidence(seen).sum() == pytest.approx(odds[seen] - odds[0])
    assert draw_set(vowels, Options(Recipe.of("aode")), 1, truth=4).members.tolist() == drawn.members.tolist()


def test_the_fifteen_data_sets_give_the_expected_means(corpora):
    folder = corpora / "tables"
    tables = {path.stem: load_uci(folder, path.stem) for path in (folder / "uci").glob("*.csv")}
    ours = measure(tables, Options(sizes=(1, 2, 3), repeats=6))
    for case, expected in read_figures(folder / "expected.csv", "mean").items():
        if case[0] == "AVERAGE":
            assert ours[case] == pytest.approx(expected, abs=0.6), case
    aode = measure(tables, Options(Recipe.of("aode"), (2, 3), ("hnb",), repeats=2))
    assert aode["AVERAGE", 2, "HNB"] > 91.5
    assert aode["AVERAGE", 3, "HNB"] > 94.1


def test_several_classes_that_cannot_fill_a_set_are_named_in_the_plural(vowels):
    labels = np.where((vowels.labels < 2) & (np.arange(1520) > 200), 2, vowels.labels)
    (note,) = evaluate(replace(vowels, labels=labels), Options(sizes=(1, 10), repeats=1)).notes
    assert f"the classes '{vowels.classes[0]}', '{vowels.classes[1]}', which have too few rows" in note
