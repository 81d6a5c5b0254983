import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from hnbapp import HnbError, couple
from hnbapp.coupling import estimator
from hnbapp.coupling.estimator import PairwiseClassifier
from hnbapp.coupling.methods import METHODS, leaders

X, CODES = make_blobs([40, 80, 120, 60, 30], cluster_std=4, random_state=0)
Y = np.array(list("edcba"))[CODES]
PRIORS = np.array([0.05, 0.1, 0.15, 0.2, 0.5])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("inner", "method"), [(LogisticRegression(), "covariant"), (GaussianNB(), "bradley_terry")]
)
def test_scikit_learns_own_checks(inner, method):
    results = check_estimator(PairwiseClassifier(inner, method))
    assert sum(each["status"] == "passed" for each in results) > 40


@pytest.mark.parametrize("inner", [LogisticRegression(), DecisionTreeClassifier(random_state=0)])
def test_voting_agrees_with_one_vs_one_wherever_there_is_no_tie(inner):
    points = np.random.default_rng(0).uniform(X.min(), X.max(), (2000, 2))
    ours = PairwiseClassifier(inner, method="voting").fit(X, Y)
    clear = leaders(ours.predict_proba(points)).sum(axis=1) == 1
    assert clear.mean() > 0.8
    assert (ours.predict(points) == OneVsOneClassifier(inner).fit(X, Y).predict(points))[clear].all()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_what_couple_gives(method, monkeypatch):
    monkeypatch.setattr(estimator, "_CELLS_AT_ONCE", 2500)
    model = PairwiseClassifier(LinearDiscriminantAnalysis(), method).fit(X, Y)
    each_row = np.random.default_rng(0).dirichlet(np.ones(5), len(X))
    for priors in (PRIORS, each_row):
        answer = couple(
            model.pairwise_proba(X), method=method, priors=priors, trained_priors=model.class_prior_
        )
        np.testing.assert_allclose(model.predict_proba(X), answer.plain, atol=1e-8)
        np.testing.assert_allclose(model.predict_proba(X, priors), answer.before, atol=1e-8)
        np.testing.assert_allclose(model.predict_proba(X, priors, order="after"), answer.after, atol=1e-8)


def test_priors_at_prediction_match_a_model_retrained_under_them():
    """Gaussian naive Bayes fits each class alone, so its pairs are consistent."""
    model = PairwiseClassifier(GaussianNB(var_smoothing=0), clip=None).fit(X, Y)
    retrained = GaussianNB(priors=PRIORS, var_smoothing=0).fit(X, Y).predict_proba(X)
    by_label = dict(zip("edcba", PRIORS[::-1], strict=True))
    for priors in (PRIORS, by_label, pd.Series(by_label)):
        np.testing.assert_allclose(model.predict_proba(X, priors=priors), retrained, atol=1e-9)


def test_a_pair_is_its_own_classifiers_answer():
    model = PairwiseClassifier(LogisticRegression(class_weight="balanced"), clip=None).fit(X, Y)
    pair = np.isin(Y, ["b", "d"])
    alone = LogisticRegression(class_weight="balanced").fit(X[pair], Y[pair]).predict_proba(X)
    np.testing.assert_allclose(model.pairwise_proba(X)[:, 1, 3], alone[:, 0], atol=1e-12)
    assert model.class_prior_ == pytest.approx([0.2] * 5)


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), PairwiseClassifier(LogisticRegression()))
    grid = {
        "pairwiseclassifier__method": ["voting", "price"],
        "pairwiseclassifier__estimator__tol": [1e3, 1e-4],  # The first stops before it has learnt anything.
    }
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=3).fit(*load_iris(return_X_y=True))
    assert list(search.best_params_.values()) == [1e-4, "price"]
    flowers, species = load_iris(return_X_y=True)
    assert (search.best_estimator_.predict(flowers, priors=[1e-20, 1e-20, 1]) == 2).all()
    assert (search.predict(flowers) == species).mean() > 0.95


def test_a_frame_with_words_and_a_precomputed_kernel_reach_the_inner_classifier():
    frame = pd.DataFrame({"word": Y, "x": X[:, 0]})
    inner = make_pipeline(
        make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["word"])), LogisticRegression()
    )
    assert PairwiseClassifier(inner).fit(frame, Y).score(frame, Y) == 1
    distances = np.linalg.norm(X[:, None] - X, axis=-1)
    given = PairwiseClassifier(KNeighborsClassifier(metric="precomputed")).fit(distances, Y)
    plain = PairwiseClassifier(KNeighborsClassifier()).fit(X, Y)
    np.testing.assert_allclose(given.predict_proba(distances), plain.predict_proba(X))


def test_mistakes_name_their_remedy():
    with pytest.raises(HnbError, match="CalibratedClassifierCV"):
        PairwiseClassifier(LinearSVC()).fit(X, Y)
    with pytest.raises(HnbError, match="Choose from covariant"):
        PairwiseClassifier(GaussianNB(), "best").fit(X, Y)
    with pytest.raises(HnbError, match="labelled a, z, but the classes are a, b"):
        PairwiseClassifier(GaussianNB()).fit(X, Y).predict(X, priors={"a": 1, "z": 2})


@pytest.mark.parametrize("labels", [Y, CODES], ids=["text", "numbers"])
def test_class_weights_go_by_label(labels):
    classes = np.unique(labels).tolist()
    weights = {classes[1]: 50}
    inner = LogisticRegression(class_weight=weights)
    pair = np.isin(labels, classes[1:3])
    alone = inner.fit(X[pair], labels[pair]).predict_proba(X)[:, 0]
    shares = np.unique(labels, return_counts=True)[1] * [1, 50, 1, 1, 1]
    search = GridSearchCV(LogisticRegression(), {"class_weight": [weights]}, cv=2)
    for each in (inner, make_pipeline(inner), search):
        model = PairwiseClassifier(each, clip=None).fit(X, labels)
        np.testing.assert_allclose(model.pairwise_proba(X)[:, 1, 2], alone, atol=1e-9)
        np.testing.assert_allclose(model.class_prior_, shares / shares.sum())
    with pytest.raises(HnbError, match=r"class_weight names \['z'\]"):
        PairwiseClassifier(LogisticRegression(class_weight={"z": 2})).fit(X, labels)


def test_a_balanced_classifier_inside_a_search_has_equal_priors():
    search = GridSearchCV(LogisticRegression(class_weight="balanced"), {"tol": [1e-4]}, cv=2)
    assert PairwiseClassifier(search).fit(X, Y).class_prior_ == pytest.approx([0.2] * 5)


def test_pairs_that_assume_different_priors_are_moved_to_common_ones():
    class SometimesBalanced(GaussianNB):
        def fit(self, X, y):
            self.priors = [0.5, 0.5] if len(y) > 150 else None
            return super().fit(X, y)

    model = PairwiseClassifier(SometimesBalanced(var_smoothing=0), clip=None).fit(X, Y)
    expected = GaussianNB(priors=PRIORS, var_smoothing=0).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X, PRIORS), expected, atol=1e-9)


@pytest.mark.parametrize("method", [key for key, method in METHODS.items() if method.gives_posterior])
def test_with_no_clip_the_classifiers_log_probabilities_are_used(method):
    flowers, species = load_iris(return_X_y=True)
    inner = GaussianNB(var_smoothing=0)
    found = PairwiseClassifier(inner, method, clip=None).fit(flowers, species).predict_proba(flowers)
    np.testing.assert_allclose(found, inner.fit(flowers, species).predict_proba(flowers), atol=1e-6)


def test_by_default_it_can_be_sure_among_many_classes():
    points, labels = make_blobs(480, 6, centers=16, center_box=(-30, 30), random_state=0)
    found = PairwiseClassifier(GaussianNB()).fit(points, labels).predict_proba(points)
    assert found[np.arange(480), labels].min() > 0.99


def test_sample_weights_are_passed_on():
    weights = np.random.default_rng(0).integers(4, size=len(X))
    model = PairwiseClassifier(make_pipeline(GaussianNB(var_smoothing=0)))
    expected = model.fit(X.repeat(weights, axis=0), Y.repeat(weights)).predict_proba(X, PRIORS)
    np.testing.assert_allclose(model.fit(X, Y, sample_weight=weights).predict_proba(X, PRIORS), expected)


def test_a_refused_fit_changes_nothing():
    model = PairwiseClassifier(KNeighborsClassifier()).fit(X, Y)
    before = model.predict(X)
    with pytest.raises(HnbError, match=r"KNeighborsClassifier raised TypeError.*sample_weight"):
        model.fit(X[:, :1], CODES, sample_weight=np.ones(len(X)))
    assert model.predict(X).tolist() == before.tolist()


def price_by_hand(r):
    return 1 / ((1 / r).sum(axis=1) - len(r))


def test_a_function_of_ones_own_is_a_method():
    model = PairwiseClassifier(GaussianNB(), price_by_hand).fit(X, Y)
    matrices = model.pairwise_proba(X[:6]).reshape(2, 3, 5, 5)
    for given in (matrices, matrices[0, 0]):
        own, ours = (couple(given, method=each, priors=PRIORS) for each in (price_by_hand, "price"))
        for found, expected in zip(own, ours, strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-12)
    found = model.predict_proba(X, PRIORS)
    np.testing.assert_allclose(found, model.set_params(method="price").predict_proba(X, PRIORS))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda r: r[9], "raised IndexError"),
        (lambda r: r, r"returned the shape \(2, 2\), and not \(2,\)"),
        (lambda r: None, "returned None"),
        (lambda r: [np.nan, 1], "returned NaN"),
        (lambda r: [-2, 1], "returned -2"),
        (lambda r: [0, 0], "returned 0 for every class"),
    ],
)
def test_a_faulty_method_is_named(answer, message):
    def mine(r):
        return answer(r)

    with pytest.raises(HnbError, match=f"The method 'mine' {message}.*must return"):
        couple([[0.5, 0.3], [0.7, 0.5]], method=mine)
