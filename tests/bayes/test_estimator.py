import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_wine
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import KBinsDiscretizer, OrdinalEncoder
from sklearn.utils.estimator_checks import check_estimator

from hnbapp import HnbError, HomologousNB

ROWS, LABELS = load_wine(return_X_y=True)
KINDS = [{}, {"binning": "frequency"}, {"binning": "mdl"}, {"binning": "gaussian"}, {"model": "aode"}]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("options", KINDS, ids=str)
def test_scikit_learns_checks(options):
    results = check_estimator(HomologousNB(**options))
    assert sum(result["status"] == "passed" for result in results) > 40


def test_single_rows_equal_categorical_nb_and_a_group_counts_the_prior_once():
    bins = KBinsDiscretizer(7, encode="ordinal", strategy="uniform").fit(rows := np.sqrt(ROWS))
    theirs = CategoricalNB().fit(bins.transform(rows), LABELS)
    ours = HomologousNB(bins=7).fit(rows, LABELS)
    np.testing.assert_allclose(ours.predict_proba(rows), theirs.predict_proba(bins.transform(rows)))

    picked, groups = [0, 100, 170], ["b", "a", "b"]
    joint = theirs.predict_joint_log_proba(bins.transform(rows[picked]))
    pair = joint[0] + joint[2] - theirs.class_log_prior_
    expected = [score - np.logaddexp.reduce(score) for score in (pair, joint[1], pair)]
    np.testing.assert_allclose(ours.predict_log_proba(rows[picked], groups), expected, atol=1e-9)
    assert ours.predict(rows[picked], groups).tolist() == np.argmax(expected, axis=1).tolist()


def test_rows_with_no_group_stand_alone():
    model = HomologousNB().fit(ROWS, LABELS)
    assert model.predict(ROWS[[0, 100, 170, 1]], [np.nan, np.nan, None, None]).tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize(
    "options", [{}, {"binning": "gaussian"}, {"model": "aode", "binning": "width"}], ids=str
)
def test_partial_fit_equals_fit_when_new_categories_and_classes_come_late(options):
    rows = np.column_stack([2 - LABELS, ROWS[:, :3], np.arange(len(ROWS)) // 40])
    # The first batch spans the range, so that both get the same edges.
    rows[0, 1:4], rows[1, 1:4] = ROWS[:, :3].min(axis=0), ROWS[:, :3].max(axis=0)
    whole, stepwise = (HomologousNB(discrete=[0, 4], **options) for _ in range(2))
    for batch in np.array_split(np.arange(len(rows)), 6):
        stepwise = pickle.loads(
            pickle.dumps(stepwise.partial_fit(rows[batch], LABELS[batch], classes=[0, 1, 2]))
        )
    np.testing.assert_allclose(
        stepwise.predict_log_proba(rows), whole.fit(rows, LABELS).predict_log_proba(rows), atol=1e-9
    )


def test_partial_fit_keeps_the_first_edges():
    model = (
        HomologousNB(bins=2)
        .partial_fit([[0], [1]], ["a", "b"], classes=["a", "b"])
        .partial_fit([[100]], ["b"])
    )
    np.testing.assert_allclose(model.predict_proba([[1]]), model.predict_proba([[100]]))
    with pytest.raises(ValueError, match="'c'"):
        model.partial_fit([[0]], ["c"])


@pytest.mark.parametrize("options", KINDS, ids=str)
@pytest.mark.parametrize("discrete", [None, [0, 1]])
def test_constant_and_empty_columns_change_nothing(options, discrete):
    padded = np.column_stack([np.full(len(ROWS), 0.1), np.full(len(ROWS), np.nan), ROWS])
    model = HomologousNB(discrete=discrete, **options).fit(padded, LABELS)
    padded[::2, :2] = 5
    expected = HomologousNB(**options).fit(ROWS, LABELS).predict_log_proba(ROWS)
    np.testing.assert_allclose(model.predict_log_proba(padded), expected, atol=1e-9)


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_row_of_nothing_known_gets_the_prior(options):
    frame = pd.DataFrame({"size": ROWS[:, 0], "code": LABELS % 2})
    model = HomologousNB(discrete=["code"], **options).fit(frame, LABELS)
    found = model.predict_proba(pd.DataFrame({"size": [np.nan], "code": [9]}))
    np.testing.assert_allclose(found[0], np.bincount(LABELS) / len(LABELS))


@pytest.mark.parametrize(
    "options",
    [
        {"bins": 1},
        {"smoothing": -1},
        {"model": "tree"},
        {"discrete": [99]},
        {"discrete": [True]},
        {"rule": "sum"},
        {"model": "aode", "binning": "gaussian"},
        {"model": "aode", "rule": "local_max"},
    ],
    ids=str,
)
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError):
        HomologousNB(**options).fit(ROWS, LABELS)


def test_it_imports_no_qt():
    code = "import sys; from hnbapp import HomologousNB; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.fixture
def pets():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    coat = np.where(rng.random(200) < 0.2 + 0.6 * y, "long", "short")
    frame = pd.DataFrame(
        {
            "coat": coat,
            "size": pd.Categorical(rng.choice(list("SML"), 200)),
            "barks": rng.random(200) < 0.3 + 0.4 * y,
        }
    )
    return frame, np.array(["cat", "dog"])[y]


@pytest.mark.parametrize("text", [object, "string", "category"])
def test_a_frame_of_words_equals_categorical_nb(pets, text):
    frame, y = pets
    frame = frame.astype({"coat": text})
    coded = OrdinalEncoder().fit_transform(frame)
    model = HomologousNB().fit(frame, y)
    np.testing.assert_allclose(model.predict_proba(frame), CategoricalNB().fit(coded, y).predict_proba(coded))
    reordered = frame.assign(size=frame["size"].cat.reorder_categories(list("MSL")))
    np.testing.assert_allclose(model.predict_proba(reordered), model.predict_proba(frame))
    assert frame["coat"].iloc[0] in ("long", "short")


def test_new_and_missing_words_add_no_evidence(pets):
    frame, y = pets
    frame = frame.astype({"coat": "string"}).assign(age=pd.array([None, *range(199)], dtype="Int64"))
    frame.loc[3, "coat"] = pd.NA
    model = HomologousNB().fit(frame, y)
    odd = pd.DataFrame(
        {"coat": ["curly", None], "size": [np.nan, "XL"], "barks": [None, pd.NA], "age": [np.nan] * 2}
    )
    np.testing.assert_allclose(
        model.predict_proba(odd, pd.array([None, None], dtype="string")), [model.class_prior_] * 2
    )


def test_priors_go_by_order_or_by_label(pets):
    frame, y = pets
    coded = OrdinalEncoder().fit_transform(frame)
    expected = CategoricalNB(class_prior=[0.1, 0.9]).fit(coded, y).predict_proba(coded)
    for priors in ([0.1, 0.9], {"dog": 9, "cat": 1}, pd.Series({"dog": 0.9, "cat": 0.1})):
        np.testing.assert_allclose(HomologousNB(priors=priors).fit(frame, y).predict_proba(frame), expected)
    for priors in ([1], {"dog": 1}, [-1, 2], [0, 0]):
        with pytest.raises(ValueError, match="each of the classes"):
            HomologousNB(priors=priors).fit(frame, y)


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_weight_counts_as_so_many_rows(options):
    weights = np.random.default_rng(0).integers(4, size=len(ROWS))
    weighted = HomologousNB(**options).fit(ROWS, LABELS, sample_weight=weights)
    repeated = HomologousNB(**options).fit(ROWS.repeat(weights, axis=0), LABELS.repeat(weights))
    np.testing.assert_allclose(weighted.predict_log_proba(ROWS), repeated.predict_log_proba(ROWS), atol=1e-8)


def test_fractional_weights_equal_scikit_learns(pets):
    frame, y = pets
    coded, weights = OrdinalEncoder().fit_transform(frame), np.random.default_rng(0).random(200) / 100
    theirs = CategoricalNB().fit(coded, y, weights).predict_proba(coded)
    np.testing.assert_allclose(HomologousNB().fit(frame, y, weights).predict_proba(frame), theirs)
    theirs = GaussianNB(var_smoothing=0).fit(ROWS, LABELS, weights[:178]).predict_proba(ROWS)
    np.testing.assert_allclose(
        HomologousNB(binning="gaussian").fit(ROWS, LABELS, weights[:178]).predict_proba(ROWS),
        theirs,
        atol=1e-9,
    )


@pytest.mark.parametrize("number", [float, lambda value: Decimal(repr(value))])
def test_numbers_stay_numbers_beside_na_and_as_decimals(number):
    plain = pd.DataFrame(ROWS[:, :3])
    objects = plain.map(number).astype(object)
    plain.iloc[0] = np.nan
    objects.iloc[0] = pd.NA
    expected = HomologousNB().fit(plain, LABELS).predict_proba(plain)
    for table in (objects, objects.to_numpy(), plain.astype("Float64")):
        np.testing.assert_allclose(HomologousNB().fit(table, LABELS).predict_proba(table), expected)


def test_numbers_that_were_read_as_text_get_a_warning_unless_they_are_named_discrete():
    frame = pd.DataFrame({"alcohol": ["?", *map(str, ROWS[1:, 0])]})
    with pytest.warns(UserWarning, match="'alcohol' holds text"):
        HomologousNB().fit(frame, LABELS)
    HomologousNB(discrete=["alcohol"]).fit(frame, LABELS)


def test_rows_of_words_are_read_as_a_frame_is(pets):
    frame, y = pets
    frame = frame.drop(columns="barks").assign(age=np.arange(200) / 7)
    expected = HomologousNB().fit(frame, y).predict_proba(frame)
    for rows in (frame.to_numpy().tolist(), frame.to_numpy().astype(str)):
        np.testing.assert_allclose(HomologousNB().fit(rows, y).predict_proba(rows), expected)


def test_a_polars_frame_is_read_as_a_pandas_one_is(pets):
    polars = pytest.importorskip("polars")
    frame, y = pets
    frame = frame.assign(age=np.arange(200) / 7, home=[f"{label} {row % 9}" for row, label in enumerate(y)])
    model = HomologousNB(group_column="home")
    expected = model.fit(frame, y).predict_proba(frame)
    other = polars.DataFrame(frame.to_dict("list"), schema_overrides={"size": polars.Categorical})
    np.testing.assert_allclose(model.fit(other, y).predict_proba(other), expected)


def test_discrete_counts_the_columns_of_x_with_the_groups_among_them():
    rows = np.column_stack([LABELS, ROWS[:, 4], ROWS[:, 0]])
    expected = HomologousNB(discrete=[0]).fit(rows[:, 1:], LABELS).predict_log_proba(rows[:, 1:], LABELS)
    found = HomologousNB(discrete=[1], group_column=0).fit(rows, LABELS).predict_log_proba(rows)
    np.testing.assert_allclose(found, expected)


def test_input_that_cannot_be_read_gets_our_own_message():
    days = pd.date_range("2024-01-01", periods=len(ROWS))
    for dates in (days, days.date, days.tz_localize("UTC")):
        with pytest.raises(HnbError, match="'day' holds dates"):
            HomologousNB().fit(pd.DataFrame({"size": ROWS[:, 0], "day": dates}), LABELS)
    with pytest.raises(HnbError, match="toarray"):
        HomologousNB().fit(csr_array(ROWS), LABELS)
    with pytest.raises(HnbError, match="'x0' must hold numbers"):
        HomologousNB().fit(ROWS[:, :1], LABELS).predict([["long"]])


@pytest.mark.parametrize("batches", [178, 4])
def test_partial_fit_warns_once_if_its_first_rows_cannot_place_the_bins(batches):
    def feed(model, order):
        for batch in np.array_split(order, batches)[:4]:
            model.partial_fit(ROWS[batch], LABELS[batch], classes=[0, 1, 2])

    with pytest.warns(UserWarning, match="bins' edges") as caught:
        feed(HomologousNB(), np.arange(178))
    assert len(caught) == 1
    feed(HomologousNB(binning="gaussian"), np.arange(178))
    if batches == 4:
        feed(HomologousNB(), np.random.default_rng(0).permutation(178))
