import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris, make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from hnbapp import HnbError, HomologousNB, SetClassifier

X, Y = make_blobs([30, 90, 180], cluster_std=3, shuffle=False, random_state=0)
GROUPS = np.random.default_rng(0).integers(8, size=300) + 8 * Y

TREE = np.arange(60).repeat(6)
SPECIES = TREE % 2
LEAVES = pd.DataFrame(
    np.random.default_rng(0).normal(size=(360, 3)) + 0.6 * SPECIES[:, None], columns=[*"abc"]
)
BY_TREE = LEAVES.assign(tree=[f"T{number}" for number in TREE])[["a", "tree", "b", "c"]]
BOTH = pytest.mark.parametrize(
    "make", [HomologousNB, lambda **given: SetClassifier(GaussianNB(), **given)], ids=["ours", "any"]
)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    results = check_estimator(SetClassifier(LogisticRegression()))
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("rule", ["hnb", "voting", "avg", "max"])
@pytest.mark.parametrize("priors", [None, {0: 7, 1: 2, 2: 1}])
def test_around_gaussian_nb_it_is_homologous_nb(rule, priors):
    ours = HomologousNB(binning="gaussian", rule=rule, priors=priors).fit(X, Y)
    wrapped = SetClassifier(GaussianNB(var_smoothing=0), rule, priors=priors).fit(X, Y)
    wrapped = pickle.loads(pickle.dumps(wrapped))
    for groups in (None, GROUPS, GROUPS * 1000, GROUPS / 2, GROUPS.astype(str), [(g, "a") for g in GROUPS]):
        np.testing.assert_allclose(
            wrapped.predict_log_proba(X, groups), ours.predict_log_proba(X, groups), atol=1e-8
        )


def test_the_prior_counts_once():
    np.testing.assert_allclose(
        SetClassifier(DummyClassifier()).fit(X, Y).predict_proba(X, GROUPS), [[0.1, 0.3, 0.6]] * 300
    )
    logs = LogisticRegression().fit(X, Y).predict_log_proba(X[:5])
    expected = log_softmax(logs.sum(axis=0) - 4 * np.log([0.1, 0.3, 0.6]))
    found = SetClassifier(LogisticRegression()).fit(X, Y).predict_log_proba(X[:5], ["one"] * 5)
    np.testing.assert_allclose(found, [expected] * 5)


@pytest.mark.parametrize(
    ("inner", "weights", "prior"),
    [
        (LogisticRegression(class_weight="balanced"), None, [1, 1, 1]),
        (LogisticRegression(class_weight={0: 6}), None, [6, 3, 6]),
        (make_pipeline(StandardScaler(), LogisticRegression()), np.where(Y == 1, 2.0, 1.0), [1, 6, 6]),
        (GridSearchCV(LogisticRegression(), {"class_weight": ["balanced"]}, cv=2), None, [1, 1, 1]),
        (LinearDiscriminantAnalysis(priors=[0.5, 0.25, 0.25]), None, [2, 1, 1]),
    ],
)
def test_the_prior_that_is_divided_out_is_the_one_that_training_put_in(inner, weights, prior):
    model = SetClassifier(inner).fit(X, Y, sample_weight=weights)
    np.testing.assert_allclose(model.class_prior_, np.divide(prior, sum(prior)))
    np.testing.assert_allclose(model.predict_proba(X), model.estimator_.predict_proba(X), atol=1e-10)


def test_one_row_cannot_veto_a_class_and_a_zero_never_favours_a_rare_one():
    model = SetClassifier(KNeighborsClassifier(1)).fit([[0], [1]], ["a", "b"])
    assert model.predict([[0], [1], [1]], groups=[7, 7, 7]).tolist() == ["b"] * 3
    np.testing.assert_allclose(model.predict_proba([[0]]), np.array([[1, 0.0005]]) / 1.0005)
    rare = SetClassifier(KNeighborsClassifier(1)).fit(np.arange(5000)[:, None], np.arange(5000) == 0)
    assert not rare.predict(np.arange(100, 200)[:, None], groups=np.zeros(100)).any()


def test_naive_bayes_with_no_smoothing_gets_the_same_floor():
    model = SetClassifier(CategoricalNB(alpha=0))
    with np.errstate(divide="ignore"):
        model.fit([[0], [1]], ["a", "b"])
    np.testing.assert_allclose(model.predict_proba([[0]]), np.array([[1, 0.0005]]) / 1.0005)


def test_single_rows_get_the_classifiers_own_label_even_in_a_tie():
    model = SetClassifier(KNeighborsClassifier(2)).fit(X, Y)
    assert (model.estimator_.predict_proba(X) == 0.5).any()
    assert (model.predict(X) == model.estimator_.predict(X)).all()


@pytest.mark.parametrize("inner", [LogisticRegression(), LinearDiscriminantAnalysis()])
def test_two_classes_are_treated_alike_where_a_probability_rounds_to_zero(inner):
    model = SetClassifier(inner).fit([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    np.testing.assert_allclose(model.predict_proba([[-60], [60]], groups=[0, 0]), 0.5, atol=1e-6)


def test_voting_needs_no_probabilities():
    model = SetClassifier(LinearSVC(), "voting").fit(X, Y)
    votes = np.bincount(model.estimator_.predict(X))
    np.testing.assert_allclose(model.predict_proba(X, np.zeros(300))[0], votes / 300)


@BOTH
def test_a_column_of_groups_survives_scikit_learn_with_no_routing(make):
    folds = {"cv": GroupKFold(3), "groups": TREE}
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make().set_score_request(groups=True)
        expected = cross_val_score(routed, LEAVES, SPECIES, cv=GroupKFold(3), params={"groups": TREE})
    model = make(group_column="tree")
    assert expected.mean() > cross_val_score(make(), LEAVES, SPECIES, **folds).mean() + 0.1
    assert cross_val_score(model, BY_TREE, SPECIES, scoring="accuracy", **folds) == pytest.approx(expected)
    assert (cross_val_predict(model, BY_TREE, SPECIES, **folds) == SPECIES).mean() == pytest.approx(
        expected.mean()
    )
    search = GridSearchCV(model, {"rule": ["max", "hnb"]}, cv=GroupKFold(3)).fit(
        BY_TREE, SPECIES, groups=TREE
    )
    by_max, by_hnb = search.cv_results_["mean_test_score"]
    assert by_max != by_hnb == pytest.approx(expected.mean())


@BOTH
def test_the_column_of_groups_is_no_feature(make):
    expected = make().fit(LEAVES, SPECIES).predict_proba(LEAVES, TREE)
    named = make(group_column="tree").fit(BY_TREE, SPECIES)
    assert named.feature_names_in_.tolist() == ["a", "b", "c"]
    np.testing.assert_allclose(named.predict_proba(BY_TREE), expected)
    np.testing.assert_allclose(named.predict_proba(LEAVES, groups=TREE), expected)
    array = np.column_stack([LEAVES, TREE])
    np.testing.assert_allclose(make(group_column=-1).fit(array, SPECIES).predict_proba(array), expected)
    with pytest.raises(HnbError, match=r"group_column names 'tree'.*'a', 'b', 'c'"):
        named.predict(LEAVES)


@BOTH
def test_mistakes_with_groups_get_messages_about_groups(make):
    model = make().fit(LEAVES, SPECIES)
    with pytest.raises(HnbError, match="group_column='speaker'"):
        model.score(LEAVES, SPECIES, groups="speaker")
    with pytest.raises(HnbError, match="groups has 2 values for 360 rows"):
        model.predict(LEAVES, groups=[1, 2])
    with pytest.warns(UserWarning, match="30 of the 30 groups hold rows with different labels"):
        model.score(LEAVES, SPECIES, groups=TREE // 2)
    with pytest.warns(UserWarning, match="different labels"):
        make(group_column="tree").fit(LEAVES.assign(tree=TREE // 2), SPECIES)


@BOTH
def test_a_refused_fit_changes_nothing(make):
    rows, labels = load_iris(return_X_y=True)
    model = make().fit(rows, labels)
    before = model.predict(rows)
    with pytest.raises(HnbError, match="priors"):
        model.set_params(priors=[1]).fit(rows[:, :2], np.array([*"xyz"])[labels])
    assert model.predict(rows).tolist() == before.tolist()


class Faulty(ClassifierMixin, BaseEstimator):
    def __init__(self, answer):
        self.answer = answer

    def fit(self, X, y):
        pass

    def predict_proba(self, X):
        return self.answer(len(X))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SetClassifier(Faulty(lambda rows: 1 / 0)), "Faulty raised ZeroDivisionError"),
        (
            SetClassifier(Faulty(lambda rows: np.ones(rows))),
            r"Faulty returned the shape \(300,\).*\(300, 3\)",
        ),
        (SetClassifier(Faulty(lambda rows: np.full((rows, 3), np.nan))), "Faulty returned NaN"),
        (SetClassifier(Faulty(lambda rows: np.full((rows, 3), -1))), "Faulty returned a probability that"),
        (SetClassifier(Faulty(lambda rows: np.full((rows, 3), 33))), "Faulty returned a probability that"),
        (SetClassifier(KNeighborsClassifier(-1)), "KNeighborsClassifier raised"),
        (SetClassifier(GaussianNB), r"GaussianNB\(\)"),
        (SetClassifier("forest"), "not a classifier"),
        (SetClassifier(LinearSVC()), "CalibratedClassifierCV"),
        (SetClassifier(GaussianNB(), "local_avg"), "one of hnb, voting, avg, max"),
    ],
)
def test_a_faulty_model_is_named(model, message):
    with pytest.raises(HnbError, match=message):
        model.fit(X, Y).predict(X, GROUPS)
