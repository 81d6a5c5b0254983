"""Each number of the working is computed again from the one before it, in plain probabilities."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hnbapp import couple
from hnbapp.coupling.checks import letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.examples import EXAMPLES
from hnbapp.coupling.logits import mirrored, probabilities
from hnbapp.coupling.methods import METHODS
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.working import MOST_ROUNDS, SETTLED, bradley_terry_rounds, proof, square
from hnbapp.report.pairwise.words import contradiction
from hnbapp.report.pairwise.working import iteration_slide, proof_slides, square_slide

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@st.composite
def problems(draw, most_classes=10, counts=False):
    classes = draw(st.integers(3, most_classes))
    random, names = np.random.default_rng(draw(st.integers(0, 10**6))), letters(classes)
    pairs = mirrored(random.normal(size=(classes, classes)) * draw(st.sampled_from([0, 0.5, 3])))
    if counts and draw(st.booleans()):
        pairs = WinCounts.of(random.integers(0, 3, (classes, classes)) + np.eye(classes, k=1), names)
    return Problem.of(names, pairs, *random.uniform(0.01, 1, (2, classes)))


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-9)


@seeded
@given(problems(), st.sampled_from(list(METHODS)))
def test_each_corner_of_the_square_follows_from_the_one_before(problem, method):
    found = square(problem, method)
    close(found.q, problem.priors / problem.trained)
    weighted = found.q[:, None] * found.matrix
    close(found.reweighted, weighted / (weighted + weighted.T))
    close(found.answer.plain, couple(found.matrix, method=method).plain)
    close(found.answer.before, couple(found.reweighted, method=method).plain)
    close(found.answer.after, found.q * found.answer.plain / (found.q @ found.answer.plain))
    close(found.answer.gap, np.abs(found.answer.before - found.answer.after).sum() / 2)


@seeded
@given(problems(counts=True), st.sampled_from(["covariant", "covariant_robust"]))
def test_the_square_closes_for_the_covariant_methods(problem, method):
    found = square(problem, method)
    close(couple(found.reweighted, method=method).plain, found.answer.after)
    assert found.answer.gap < 1e-9


def test_the_square_does_not_close_for_bradley_terry():
    assert square(EXAMPLES["winner_flips"].problem(), "bradley_terry").answer.gap == pytest.approx(
        0.180221128
    )


@seeded
@given(problems(most_classes=3, counts=True))
def test_each_step_of_theorem_1_follows_from_the_one_before(problem):
    found, r = proof(problem), probabilities(problem.logits)
    odds, q, new = np.exp(found.log_odds), np.exp(found.log_q), problem.priors / problem.trained
    close(odds, [r[0, 1] / r[1, 0], r[1, 2] / r[2, 1], r[2, 0] / r[0, 2]])
    close(np.exp(found.log_odds_under_priors), odds * new / np.roll(new, -1))
    close(np.exp(found.log_odds_under_priors).prod(), odds.prod())
    close(np.exp(found.symmetric_log_odds), odds * q / np.roll(q, -1))
    close(np.exp(found.symmetric_log_odds), np.cbrt(odds.prod()))
    close(found.uniform, 1 / 3)
    close(found.posterior, found.uniform / q / (found.uniform / q).sum())
    close(found.posterior, couple(r).plain)


@seeded
@given(problems(counts=True))
def test_each_round_of_bradley_terry_follows_from_the_one_before(problem):
    rounds, guess = bradley_terry_rounds(problem), np.full(len(problem), 1 / len(problem))
    games = problem.counts.for_bradley_terry[1] if problem.counts else 1
    observed = np.nansum(games * square(problem, "bradley_terry").reweighted, axis=1)
    for each in rounds[:12]:
        close(each.guess, guess)
        used = ~np.isnan(each.predicted)
        close(each.predicted[used], (guess[:, None] / (guess[:, None] + guess))[used])
        close(each.expected, np.nansum(games * each.predicted, axis=1))
        close(each.observed, observed)
        guess = guess * each.observed / each.expected
        guess /= guess.sum()
        close(each.improved, guess)
    left = np.abs(rounds[-1].improved - problem.compare("bradley_terry").before).sum() / 2
    close(rounds[-1].distance, left)
    assert left < SETTLED or (len(rounds) == MOST_ROUNDS and left < rounds[0].distance)


def test_the_sums_written_on_the_slides_are_true():
    number = r"\d[\d,]*(?:\.\d+)?(?:e[+-]\d+)?"
    checked = 0
    for key, example in EXAMPLES.items():
        problem = example.problem(classes=5 if key == "random" else 3)
        rounds = bradley_terry_rounds(problem)
        slides = [*(square_slide(problem, method, 1) for method in METHODS), *proof_slides(problem)]
        slides += [iteration_slide(problem, rounds, place) for place in range(len(rounds))]
        for line in (line for slide in slides for line in slide.sums):
            line = line.replace(" (the sum for all classes)", "")
            for root, sum_, result in re.findall(
                rf"(cube root of )?((?:{number}|[ ×÷+()])+) = ({number})", line
            ):
                value = eval(sum_.translate(str.maketrans("×÷", "*/", ","))) ** (1 / 3 if root else 1)
                assert value == pytest.approx(float(result.replace(",", "")), rel=0.015), line
                checked += 1
    assert checked > 300


@pytest.mark.parametrize("example", ["winner_flips", "rock_paper_scissors"])
def test_the_matrix_and_the_proof_go_round_the_cycle_in_one_direction(example):
    problem = EXAMPLES[example].problem()
    slide = proof_slides(problem)[0]
    cycle, product = re.search(r"cycle (.*) the odds multiply to (\S+),", contradiction(problem)).groups()
    assert cycle.split(" → ")[:3] == list(slide.names) and f"multiply to {product}." in slide.headline
