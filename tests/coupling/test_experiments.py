from dataclasses import replace

import numpy as np
import pytest

from hnbapp.coupling.covariant import inconsistency
from hnbapp.coupling.examples import EXAMPLES
from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import compare, winner_differs
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.simulation import SHAPES, Experiment, simulate
from hnbapp.coupling.sweeps import SWEEP_SHARES, bradley_terry_flips, sweep
from hnbapp.coupling.voices import held_out_voices
from hnbapp.coupling.vowels import context_priors, held_out_vowels, logits_by_speaker
from hnbapp.errors import InputError
from hnbapp.report.pairwise.words import contradicting_pairs, simulation_verdict
from hnbapp.tables.pair_scoring import run_trial

THREE = ["covariant", "covariant_robust", "bradley_terry"]


def test_each_preset_shows_what_it_says():
    problem = {key: preset.problem() for key, preset in EXAMPLES.items()}
    assert problem["consistent"].compare("bradley_terry").gap < 1e-12
    assert contradicting_pairs(problem["consistent"]) == []
    cycle = problem["rock_paper_scissors"]
    assert sorted(contradicting_pairs(cycle)) == [(0, 2), (1, 0), (2, 1)]
    np.testing.assert_allclose(cycle.compare("covariant").before, cycle.priors)
    assert cycle.compare("bradley_terry").gap > 0.1
    assert winner_differs(*problem["winner_flips"].compare("bradley_terry")[1:3])

    def winners(key, *methods):
        return [problem[key].compare(method).before.argmax() for method in methods]

    assert winners("undefeated_loses", "voting", "bradley_terry", "covariant") == [0, 1, 1]
    assert winners("overconfident_bystander", "bradley_terry", "covariant") == [0, 1]
    assert contradicting_pairs(problem["random"])


def test_the_flip_map_agrees_with_a_full_fit():
    problem = EXAMPLES["winner_flips"].problem().with_priors([3, 2, 1], "trained")
    priors = np.random.default_rng(0).dirichlet(np.ones(3), 2000)
    answer = compare("bradley_terry", problem.logits, np.log(priors / problem.trained))
    flips = bradley_terry_flips(problem, priors)
    assert flips.sum() > 50
    assert (flips == winner_differs(answer.before, answer.after)).all()


def test_a_sweep_passes_through_the_single_answers():
    problem = EXAMPLES["undefeated_loses"].problem()
    single = problem.with_prior(2, SWEEP_SHARES[13]).compare("bradley_terry")
    np.testing.assert_allclose(sweep(problem, "bradley_terry", 2).before[13], single.before)


def test_a_version_1_record_still_opens():
    record = {"version": 1, "names": ["a", "b"], "logits": [[0, 1], [-1, 0]], "priors": [0.25, 0.75],
              "trained": [0.5, 0.5]}  # fmt: skip
    assert Problem.from_record(record).record() == record
    for broken in ({}, record | {"version": 2}, record | {"logits": [1]}, record | {"names": 3}):
        with pytest.raises(InputError, match="cannot be read"):
            Problem.from_record(broken)


def test_covariance_has_a_price_and_the_robust_method_pays_less():
    np.testing.assert_allclose(SHAPES["leaders"].posterior(10), [0.285] + [0.16625] * 4 + [0.01] * 5)
    outcome = simulate(Experiment(trials=2000, seed=11), methods=THREE, levels=[0.1])
    covariant, robust, bradley_terry = (outcome.accuracy[method].mean[0] for method in THREE)
    assert (covariant, bradley_terry) == pytest.approx((0.40, 0.91), abs=0.03)
    assert robust > 0.77
    assert outcome.gap["covariant_robust"].high[0] < 1e-12
    assert "loses to" in simulation_verdict(outcome)


def test_the_covariant_method_wins_under_noise_on_the_logits():
    outcome = simulate(Experiment(noise="logit", trials=2000), methods=THREE, levels=[1])
    assert outcome.accuracy["covariant"].mean[0] == pytest.approx(0.70, abs=0.03)
    assert "beats" in simulation_verdict(outcome)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("classes", [3, 30])
def test_simulation_is_seeded_and_exact_without_noise(shape, classes):
    experiment = Experiment(classes, shape, trials=10)
    first, again, other = (
        simulate(each, methods=["covariant"], levels=[0, 0.1]).error["covariant"].mean
        for each in (experiment, experiment, replace(experiment, seed=1))
    )
    assert first[0] < 1e-12
    assert first[1] == again[1] != other[1]


def test_intervals_are_wilsons():
    from scipy.stats import binomtest

    found = simulate(Experiment(trials=200), methods=["covariant"], levels=[0.1]).accuracy["covariant"]
    theirs = binomtest(round(200 * found.mean[0]), 200).proportion_ci(method="wilson")
    assert (found.low[0], found.high[0]) == pytest.approx(theirs, abs=1e-6)


def test_vowel_scores():
    from sklearn.metrics import accuracy_score, log_loss

    items = held_out_vowels("logistic", "f0_to_f3")
    assert np.median(inconsistency(items.logits)) > 1
    priors = np.array(context_priors("She nodded her …"), dtype=float)
    scores = run_trial(items, priors, items.trained, 1e-3, methods=THREE).scores
    assert [bool(scores[method].flipped.any()) for method in THREE] == [False, False, True]
    bound = np.log(999)
    p = compare("bradley_terry", items.logits.clip(-bound, bound), np.log(priors)).before
    weights = priors[items.truth]
    ours = scores["bradley_terry"]
    assert (
        0.85
        < ours.accuracy["before"]
        == pytest.approx(accuracy_score(items.truth, p.argmax(1), sample_weight=weights))
    )
    assert ours.log_loss["before"] == pytest.approx(log_loss(items.truth, p, sample_weight=weights))


def test_a_speakers_own_labels_never_reach_their_classifiers():
    random = np.random.default_rng(0)
    rows, truth, speakers = random.normal(size=(96, 2)), np.arange(96) % 3, np.arange(96) // 12
    relabelled = np.where(speakers == 5, (truth + 1) % 3, truth)
    first, second = (logits_by_speaker(rows, labels, speakers, "lda") for labels in (truth, relabelled))
    assert np.array_equal(first[speakers == 5], second[speakers == 5])
    assert not np.allclose(first, second)


def test_voices_keep_the_likeliest_thirty_and_find_the_speaker():
    random = np.random.default_rng(0)
    centres = random.normal(size=(40, 6))
    enrolment = [centre + random.normal(size=(200, 6)) for centre in centres]
    enrolment[3][::2, 0] = np.nan
    enrolment[4] = enrolment[4][:10]
    items = held_out_voices(
        [f"s{n}" for n in range(40)], enrolment, centres[37] + random.normal(size=(80, 6)), "lda"
    )
    assert (len(items.names), items.truth[-1], "s4" in items.names) == (30, -1, False)
    assert items.names[probabilities(items.logits[-1]).sum(axis=1).argmax()] == "s37"
    with pytest.raises(InputError, match="two speakers"):
        held_out_voices(["a", "b"], enrolment[3:5], enrolment[3], "lda")
