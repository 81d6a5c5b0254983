"""``hnbapp couple``: combine one matrix, or try the methods on simulated or real classifiers."""

import argparse
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from hnbapp.cli.options import add_json, add_report, add_seed, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.table_options import add_reading_options, dataset_of, given_table_flags, reading_of
from hnbapp.coupling import simulation, vowels
from hnbapp.coupling.checks import USUAL_CLIP, CertainPair, check_clip
from hnbapp.coupling.covariant import inconsistency, residuals
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.learners import LEARNERS, USUAL_LEARNER
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.coupling.scoring import ORDERS, run_trial
from hnbapp.errors import InputError
from hnbapp.report import coupling_simulation as trials
from hnbapp.report.content import Report
from hnbapp.report.coupling import answers_sheet, matrix_report, priors_sheet
from hnbapp.report.coupling_scores import Origin, advice, scores_report, scores_sheet
from hnbapp.report.coupling_words import contradiction, counts_notes, simulation_verdict, verdict
from hnbapp.report.page import write_html
from hnbapp.tables.matrix.reader import CountsFound, TableFound, parse_priors, read_matrix
from hnbapp.tables.pair_classifiers import held_out_table, warnings_for
from hnbapp.tables.preparing.samples import open_table

_SIMULATION_FLAGS = ("classes", "noise", "trials")
_GOES_WITH = {
    "counts": "matrix",
    "features": "vowels",
    **dict.fromkeys(_SIMULATION_FLAGS, "simulate"),
    "classifier": "table",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "matrix",
        nargs="?",
        type=Path,
        metavar="MATRIX",
        help="a CSV or xlsx file of probabilities: a square, or a list of pairs",
    )
    add("--counts", action="store_true", help="the file holds wins, as a square or as a list of games")
    add(
        "--priors",
        metavar="A,B,..",
        help="the new priors, in the classes' order or as NAME=P,.. (default: equal, or a table's shares)",
    )
    add(
        "--trained-priors",
        dest="trained",
        metavar="A,B,..",
        help="the priors under which the pairs were trained (the same default)",
    )
    add(
        "--clip",
        type=float,
        metavar="EPS",
        help=f"keep each probability between EPS and 1 - EPS (with --table: {USUAL_CLIP}, or 0 for none)",
    )
    add_json(parser)
    add_report(parser)
    add = parser.add_argument_group("in place of a matrix").add_argument
    add(
        "--table",
        metavar="TABLE",
        help="train a classifier for each pair of a table's classes, and score the methods",
    )
    add("--classifier", choices=LEARNERS, help=f"with --table: the kind of classifier ({USUAL_LEARNER})")
    add("--vowels", choices=LEARNERS, help="score the methods on pairwise vowel classifiers of this kind")
    add(
        "--features",
        choices=vowels.FEATURES,
        help="with --vowels: two formants, or pitch and three formants (f1_f2)",
    )
    add("--simulate", choices=simulation.SHAPES, help="add noise to the pairs of a posterior of this shape")
    add("--classes", type=whole_number(3), metavar="K", help="with --simulate: the number of classes (10)")
    add(
        "--noise",
        choices=simulation.NOISES,
        help="with --simulate: put the noise on the probabilities (r, the default) or log-odds",
    )
    add("--trials", type=whole_number(2), metavar="N", help="with --simulate: matrices at each level (1000)")
    add_seed(parser)
    add_reading_options(parser, "rows that share this column, such as a speaker, are held out together")
    parser.add_argument("--group-similar", action="store_true", help="hold out near copies of a row together")


def run(args: argparse.Namespace) -> None:
    tasks = {"matrix": _combine, "table": _score_table, "vowels": _score_vowels, "simulate": _simulate}
    chosen = [name for name in tasks if getattr(args, name) is not None]
    if len(chosen) != 1:
        raise InputError("Give one of MATRIX, --table, --vowels and --simulate. See 'hnbapp couple --help'.")
    for flag, needed in _GOES_WITH.items():
        if getattr(args, flag) and needed != chosen[0]:
            partner = "a matrix file" if needed == "matrix" else f"--{needed}"
            raise InputError(f"--{flag} goes with {partner}. Leave it out.")
    if args.table is None and (flags := given_table_flags(args)):
        raise InputError(f"{flags[0].partition('=')[0]} goes with --table. Leave it out.")
    if args.clip != 0 or args.table is None:
        check_clip(args.clip)
    report = tasks[chosen[0]](args)
    if args.report:
        write_html(report(), args.report)


def _with_given_priors(problem: Problem, args: argparse.Namespace) -> Problem:
    for kind, title in PRIOR_TITLES.items():
        if (text := getattr(args, kind)) is not None:
            problem = problem.with_priors(
                parse_priors(text, title, dict(zip(problem.names, problem.priors_of(kind), strict=True))),
                kind,
            )
    return problem


def _combine(args: argparse.Namespace) -> Callable[[], Report]:
    try:
        problem = _with_given_priors(read_matrix(args.matrix, counts=args.counts, clip=args.clip), args)
    except CertainPair as error:
        raise InputError(
            f"{error} To clip, add --clip {USUAL_CLIP}. If these are wins, add --counts."
        ) from error
    except CountsFound as error:
        raise InputError(f"{error} Add --counts to read them.") from error
    except TableFound as error:
        raise InputError(
            f"{error} To train classifiers on a table of data, put --table before it."
        ) from error
    for note in counts_notes(problem):
        warn(note)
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
    features = args.features or "f1_f2"
    with progress_line("Training") as progress:
        items = vowels.held_out_vowels(args.vowels, features, progress)
    return _score(items, Origin.of_vowels(args.vowels, features), args.clip, args)


def _score_table(args: argparse.Namespace) -> Callable[[], Report]:
    learner = args.classifier or USUAL_LEARNER
    with progress_line("Reading") as progress:
        table, preset = open_table(args.table, reading_of(args), progress)
    data, notes = dataset_of(args, table, preset, None if args.group is None else table.index(args.group))
    warnings = [*map(str, warnings_for(data))]
    with progress_line("Training") as progress:
        items = held_out_table(data, learner, args.seed, progress)
    for note in (*notes, *items.notes, *warnings):
        warn(note)
    clip = USUAL_CLIP if args.clip is None else args.clip or None
    return _score(
        replace(items, notes=[*warnings, *items.notes]), Origin.of_table(data, learner, args.seed), clip, args
    )


def _score(
    items: HeldOut, origin: Origin, clip: float | None, args: argparse.Namespace
) -> Callable[[], Report]:
    blank = np.zeros(items.logits.shape[1:])
    problem = _with_given_priors(Problem.of(items.names, blank, items.trained, items.trained), args)
    with progress_line("Scoring") as progress:
        trial = run_trial(items, problem.priors, problem.trained, clip, progress=progress)
    if args.json:
        for method, score in trial.scores.items():
            print_json(
                {
                    "method": method,
                    "accuracy": score.accuracy,
                    "log_loss": {order: score.log_loss.get(order) for order in ORDERS},
                    "changed": {"priors": score.moved_by_priors, "order": int(score.flipped.sum())},
                }
            )
    else:
        print_sheet(priors_sheet(problem))
        print_sheet(scores_sheet(trial))
        print(*advice(trial), sep="\n")
    return lambda: scores_report(trial, origin)
