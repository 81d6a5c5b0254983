import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.utils.estimator_checks import check_estimator

from hnbapp import HomologousNB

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
