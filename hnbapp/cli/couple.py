"""``hnbapp couple``: combine one matrix, or try the methods on simulated or real classifiers."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from hnbapp.cli.options import add_json, add_report, add_seed, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line
from hnbapp.coupling import heldout, simulation, vowels
from hnbapp.coupling.checks import CertainPair, check_clip
from hnbapp.coupling.covariant import inconsistency, residuals
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.errors import InputError
from hnbapp.report import coupling_trials as trials
from hnbapp.report.content import Report
from hnbapp.report.coupling import answers_sheet, matrix_report
from hnbapp.report.coupling_words import contradiction, simulation_verdict, verdict
from hnbapp.report.page import write_html
from hnbapp.tables.matrix.reader import parse_priors, read_matrix

_SIMULATION_FLAGS = ("classes", "noise", "trials")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("matrix", nargs="?", type=Path, metavar="MATRIX.csv", help="cell (i, j) is P(i | i or j)")
    add("--priors", metavar="A,B,..", help="the new priors (equal)")
    add(
        "--trained-priors",
        dest="trained",
        metavar="A,B,..",
        help="those that the pairs were trained under (equal)",
    )
    add("--clip", type=float, metavar="EPS", help="keep each probability between EPS and 1 - EPS")
    add_json(parser)
    add_report(parser)
    add = parser.add_argument_group("in place of a matrix").add_argument
    add("--vowels", choices=LEARNERS, help="score the methods on pairwise vowel classifiers of this kind")
    add("--features", choices=vowels.FEATURES, help="with --vowels: what they measure (f1_f2)")
    add("--simulate", choices=simulation.SHAPES, help="add noise to the pairs of a posterior of this shape")
    add("--classes", type=whole_number(3), metavar="K", help="with --simulate: the number of classes (10)")
    add("--noise", choices=simulation.NOISES, help="with --simulate: what the noise is added to (r)")
    add("--trials", type=whole_number(2), metavar="N", help="with --simulate: matrices at each level (1000)")
    add_seed(parser)


def run(args: argparse.Namespace) -> None:
    if sum(source is not None for source in (args.matrix, args.vowels, args.simulate)) != 1:
        raise InputError("Give one of MATRIX.csv, --vowels and --simulate. See 'hnbapp couple --help'.")
    for flag, needed in {"features": "vowels", **dict.fromkeys(_SIMULATION_FLAGS, "simulate")}.items():
        if getattr(args, flag) and not getattr(args, needed):
            raise InputError(f"--{flag} goes with --{needed}. Leave it out.")
    check_clip(args.clip)
    report = (_simulate if args.simulate else _score_vowels if args.vowels else _combine)(args)
    if args.report:
        write_html(report(), args.report)


def _with_given_priors(problem: Problem, args: argparse.Namespace) -> Problem:
    for kind, title in PRIOR_TITLES.items():
        if (text := getattr(args, kind)) is not None:
            problem = problem.with_priors(parse_priors(text, title), kind)
    return problem


def _combine(args: argparse.Namespace) -> Callable[[], Report]:
    try:
        problem = _with_given_priors(read_matrix(args.matrix, clip=args.clip), args)
    except CertainPair as error:
        raise InputError(f"{error} To clip, add --clip 0.001.") from error
    answers = {method: problem.compare(method) for method in METHODS}
    if args.json:
        print_json(
            {
                "classes": problem.names,
                "methods": {
                    method: {key: value.tolist() for key, value in answer._asdict().items()}
                    for method, answer in answers.items()
                },
                "inconsistency": float(inconsistency(problem.logits)),
                "residuals": residuals(problem.logits).tolist(),
            }
        )
    else:
        print_sheet(answers_sheet(problem, answers))
        print(*(verdict(method, answers[method], problem.names) for method in HEADLINE), sep="\n")
        print(contradiction(problem))
    return lambda: matrix_report(problem, source=str(args.matrix), clip=args.clip)


def _simulate(args: argparse.Namespace) -> Callable[[], Report]:
    if args.priors or args.trained:
        raise InputError("--simulate draws its own priors. Leave them out.")
    given = {flag: value for flag in (*_SIMULATION_FLAGS, "clip", "seed") if (value := getattr(args, flag))}
    with progress_line("Simulating") as progress:
        outcome = simulation.simulate(simulation.Experiment(shape=args.simulate, **given), progress=progress)
    if args.json:
        measures = {"accuracy": outcome.accuracy, "error": outcome.error, "gap": outcome.gap}
        for index, level in enumerate(outcome.levels.tolist()):
            for method in METHODS:
                figures = {
                    name: {key: float(values[index]) for key, values in asdict(estimates[method]).items()}
                    for name, estimates in measures.items()
                }
                print_json({"noise": level, "method": method, **figures})
    else:
        for sheet in trials.simulation_sheets(outcome):
            print_sheet(sheet)
        print(simulation_verdict(outcome))
    return lambda: trials.simulation_report(outcome, list(METHODS))


def _score_vowels(args: argparse.Namespace) -> Callable[[], Report]:
    names, features = list(vowels.WORDS.values()), args.features or "f1_f2"
    problem = _with_given_priors(Problem.of(names, np.zeros((len(names), len(names)))), args)
    with progress_line("Training") as progress:
        items = vowels.held_out_vowels(args.vowels, features, progress)
    scores = heldout.score(items, problem.priors, trained=problem.trained, clip=args.clip)
    sheet = trials.scores_sheet(items, scores)
    if args.json:
        for method, score in scores.items():
            print_json(
                {
                    "method": method,
                    "accuracy": dict(zip(("before", "after"), score.accuracy, strict=True)),
                    "log_loss": dict(zip(("before", "after"), score.log_loss or (None, None), strict=True)),
                    "changed": {"priors": score.moved_by_priors, "order": int(score.flipped.sum())},
                }
            )
    else:
        print_sheet(sheet)
    return lambda: trials.vowels_report(
        sheet, problem.priors, problem.trained, learner=args.vowels, features=features, clip=args.clip
    )
