"""The vowel plane against scikit-learn, choix, and matplotlib's test for a point in a polygon."""

from itertools import combinations, permutations

import choix
import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import compare
from hnbapp.coupling.plane import OPENING_LEARNER, OPENING_VOWELS, Spot, area, train_plane
from hnbapp.coupling.regions import regions_of
from hnbapp.errors import InputError
from hnbapp.resources import ASSETS

CHOICES = [
    (OPENING_VOWELS, OPENING_LEARNER),
    (("hid", "had", "who'd", "heard"), "lda"),
    (("heed", "hid", "head"), "lda"),
]
HEARD_IS_COMMON = np.log([1, 1, 18])


def scattered(plane, count=4000):
    return np.random.default_rng(0).uniform(plane.low, plane.high, (count, 2))


def inside(outlines, places):
    return sum(Path(outline).contains_points(places).astype(int) for outline in outlines) % 2 == 1


@pytest.mark.parametrize(
    ("learner", "model"),
    [
        ("logistic", LogisticRegression(C=10, tol=1e-8)),
        ("lda", LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-3)),
    ],
)
def test_each_cell_is_the_answer_of_a_classifier_trained_on_that_pair_alone(learner, model):
    table = np.genfromtxt(
        ASSETS / "vowels" / "peterson_barney.csv", delimiter=",", names=True, dtype=None, encoding="utf-8"
    )
    formants = np.log(np.column_stack([table["f1"], table["f2"]]))
    spot = Spot(OPENING_VOWELS, learner, f1=700, f2=1100)
    for (i, first), (j, second) in combinations(enumerate(["ae", "uw", "er"]), 2):
        rows = np.isin(table["vowel"], [first, second])
        fitted = make_pipeline(StandardScaler(), model).fit(formants[rows], table["vowel"][rows] == first)
        theirs = fitted.predict_proba(np.log([[700, 1100]]))[0]
        assert probabilities(spot.logits)[[j, i], [i, j]] == pytest.approx(theirs, abs=5e-3)


@pytest.mark.parametrize(("vowels", "learner"), CHOICES)
def test_the_lines_and_the_patches_are_where_the_matrices_say(vowels, learner):
    plane = train_plane(vowels, learner)
    assert [each.pair for each in plane.boundaries] == list(combinations(range(len(vowels)), 2))
    for boundary in plane.boundaries:
        assert plane.logits(boundary.places)[:, *boundary.pair] == pytest.approx(0, abs=1e-6)
        ends = boundary.places[[0, -1]]
        assert (np.isclose(ends, plane.low) | np.isclose(ends, plane.high)).any(axis=1).all()

    places = scattered(plane)
    wins = plane.logits(places) > 0
    has_cycle = np.any(
        [wins[:, a, b] & wins[:, b, c] & wins[:, c, a] for a, b, c in permutations(range(len(vowels)), 3)],
        axis=0,
    )
    in_patch = np.zeros(len(places), dtype=bool)
    for patch in plane.patches:
        in_patch |= Path(patch).contains_points(places)
    assert np.array_equal(in_patch, has_cycle)


def test_the_opening_patch_is_plain_to_see():
    plane = train_plane(OPENING_VOWELS, OPENING_LEARNER)
    (patch,) = plane.patches
    assert len(patch) == 3 and area(patch) > 0.009 * np.prod(plane.high - plane.low)
    r = probabilities(plane.logits(plane.patch_middle))
    assert min(r[0, 2], r[2, 1], r[1, 0]) > 0.65


@pytest.mark.parametrize("method", ["bradley_terry", "covariant", "wu_lin_weng_2", "price"])
@pytest.mark.parametrize(("vowels", "learner"), CHOICES[:2])
def test_the_regions_and_strips_are_those_of_the_exact_answers(vowels, learner, method):
    plane = train_plane(vowels, learner)
    log_q = np.resize(HEARD_IS_COMMON, len(vowels))
    regions = regions_of(plane, method, log_q)
    places = scattered(plane)
    exact = compare(method, plane.logits(places), log_q)
    before, after = exact.before.argmax(axis=1), exact.after.argmax(axis=1)
    for index, shape in enumerate(regions.before):
        assert np.mean(inside(shape, places) != (before == index)) < 0.003
    in_strip = np.any([np.zeros(len(places)), *(inside(shape, places) for shape in regions.strips)], axis=0)
    assert np.mean(in_strip != (before != after)) < 0.003
    assert bool(regions.strips) == (method != "covariant")


def test_in_the_strip_choix_changes_its_winner_too():
    plane = train_plane(OPENING_VOWELS, OPENING_LEARNER)
    logits = plane.logits(regions_of(plane, "bradley_terry", HEARD_IS_COMMON).strip_middle)

    def strengths(log_odds):
        return choix.ilsr_pairwise_dense((1 - np.eye(3)) / (1 + np.exp(-log_odds)), max_iter=1000)

    before = strengths(logits + HEARD_IS_COMMON[:, None] - HEARD_IS_COMMON)
    assert before.argmax() != (strengths(logits) + HEARD_IS_COMMON).argmax()
    assert not regions_of(plane, "bradley_terry", np.zeros(3)).strips


@pytest.mark.parametrize(
    "vowels", [("had", "hid"), ("had", "had", "hid"), ("had", "hid", "hod", "hud", "heed")]
)
def test_only_three_or_four_vowels_make_a_plane(vowels):
    with pytest.raises(InputError, match="three or four"):
        train_plane(vowels, "lda")
