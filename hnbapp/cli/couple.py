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
from hnbapp.coupling.ranking import Ranking, rank_games
from hnbapp.errors import InputError
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.content import Report
from hnbapp.report.files.page import write_html
from hnbapp.report.pairwise import simulation as trials
from hnbapp.report.pairwise.matrix import answers_sheet, matrix_command, matrix_report, priors_sheet
from hnbapp.report.pairwise.ranking import ranking_report, ranking_sheet, ranking_verdict
from hnbapp.report.pairwise.scores import Origin, advice, intervals_sheet, scores_report, scores_sheet
from hnbapp.report.pairwise.words import contradiction, counts_notes, simulation_verdict, verdict
from hnbapp.tables.matrix.list_layout import HOLDS, ListLayout
from hnbapp.tables.matrix.reader import CountsFound, PairFile, Pairs, TableFound, parse_priors
from hnbapp.tables.pair_classifiers import held_out_table, warnings_for
from hnbapp.tables.pair_scoring import ORDERS, run_trial
from hnbapp.tables.preparing.samples import open_table

_SIMULATION_FLAGS = ("classes", "noise", "trials")
_LIST_FLAGS = {
    "sides": ("COL,COL", "the two columns that name the sides of a game"),
    "outcome": ("COL[,COL]", "the column that says who won, or the two that hold each side's score or wins"),
    "holds": ("|".join(HOLDS), "what the outcome holds"),
    "first": ("VALUE,..", "the outcome's values that mean a win for the first side"),
    "second": ("VALUE,..", "those that mean a win for the second"),
    "draw": ("VALUE,..", "those that mean a draw"),
    "count": ("COL", "the column that says how many games a row stands for"),
    "draws": ("COL", "the column that marks a drawn game, or counts a pair's draws"),
    "status": ("COL", "the column that says whether a game was played"),
    "unplayed": ("VALUE,..", "the values of the status or the outcome that mean that it was not"),
}
_FILE_FLAGS = ("--ignore", "--encoding", "--header", "--rows", "--separator", "--quotes", "--sheet")
_GOES_WITH = {
    **dict.fromkeys(("counts", *_LIST_FLAGS), "matrix"),
    "features": "vowels",
    **dict.fromkeys(_SIMULATION_FLAGS, "simulate"),
    "classifier": "table",
    "repeats": "table",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "matrix",
        nargs="?",
        type=Path,
        metavar="MATRIX",
        help="a CSV or xlsx file: a square of probabilities or wins, or a list of pairs or games",
    )
    add("--counts", action="store_true", help="the file holds games or wins; rank the competitors")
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
    add = parser.add_argument_group(
        "a list of games", "Give these if hnbapp asks, or reads a list wrongly."
    ).add_argument
    for name, (metavar, text) in _LIST_FLAGS.items():
        add(f"--{name}", metavar=metavar, help=text)
    add = parser.add_argument_group("in place of a matrix").add_argument
    add(
        "--table",
        metavar="TABLE",
        help="train a classifier for each pair of a table's classes, and score the methods",
    )
    add("--classifier", choices=LEARNERS, help=f"with --table: the kind of classifier ({USUAL_LEARNER})")
    add(
        "--repeats",
        type=whole_number(1),
        metavar="R",
        help="with --table: how many times to cross-validate (10, or fewer for a large table)",
    )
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
    for flag in (each.partition("=")[0] for each in given_table_flags(args)):
        if args.table is None and (args.matrix is None or flag not in _FILE_FLAGS):
            raise InputError(f"{flag} goes with --table. Leave it out.")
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


def _read_pairs(args: argparse.Namespace) -> tuple[Pairs, list[str]]:
    """The file's pairs, and the flags that were given for reading it."""
    given = ListLayout.of(**{key: getattr(args, key) for key in _LIST_FLAGS}, ignore=args.ignore)
    # Whoever describes the columns need not also say that they hold games.
    counts = args.counts or (None if given.options() else False)
    try:
        with progress_line("Reading") as progress:
            pairs = PairFile(args.matrix, reading_of(args), progress).read(
                given, counts=counts, clip=args.clip
            )
    except CertainPair as error:
        raise InputError(
            f"{error} To clip, add --clip {USUAL_CLIP}. If these are wins, add --counts."
        ) from error
    except CountsFound as error:
        raise InputError(f"{error} Add --counts to read them.") from error
    except TableFound as error:
        raise InputError(
            f"{error} If two columns do, name them with --sides COL,COL. "
            "To train classifiers on a table of data, put --table before it."
        ) from error
    return pairs, [*given_table_flags(args), *replace(given, ignore=()).flags()]


def _combine(args: argparse.Namespace) -> Callable[[], Report]:
    pairs, flags = _read_pairs(args)
    problem = _with_given_priors(pairs.problem, args)
    ranking = rank_games(problem) if problem.counts else None
    (warn if args.json else print)(pairs.sentence)
    for note in (*pairs.notes, *counts_notes(problem)):
        warn(note)
    if args.json:
        print_json(
            _record(problem)
            | {"layout": pairs.sentence}
            | ({"ranking": ranking.records()} if ranking else {})
        )
    else:
        print()
        _print_answers(problem, ranking)
    return lambda: _pairs_report(replace(pairs, problem=problem), ranking, flags, args)


def _record(problem: Problem) -> dict[str, object]:
    answers = {method: problem.compare(method)._asdict() for method in METHODS}
    return {
        "classes": problem.names,
        "methods": {
            method: {key: value.tolist() for key, value in each.items()} for method, each in answers.items()
        },
        "inconsistency": float(inconsistency(problem.logits)),
        "residuals": residuals(problem.logits).tolist(),
    }


def _print_answers(problem: Problem, ranking: Ranking | None) -> None:
    if ranking:
        print_sheet(ranking_sheet(ranking))
        print(*ranking_verdict(ranking))
        if not problem.log_q.any():
            return
        print()
    answers = {method: problem.compare(method) for method in METHODS}
    if len(problem) <= MAX_MATRIX_CLASSES:
        print_sheet(answers_sheet(problem, answers))
    print(*(verdict(method, answers[method], problem.names) for method in HEADLINE), sep="\n")
    print(contradiction(problem))


def _pairs_report(
    pairs: Pairs, ranking: Ranking | None, flags: list[str], args: argparse.Namespace
) -> Report:
    """The ranking if there are games, and then the matrix if it is small enough to draw."""
    problem, reading = pairs.problem, [pairs.sentence, *pairs.notes]
    command = [*matrix_command(problem, str(args.matrix), args.clip), *flags]
    if ranking is None:
        report = matrix_report(problem, command=command)
        return replace(report, parts=[*report.parts, *reading])
    report = ranking_report(problem, ranking, reading, command)
    if len(problem) > MAX_MATRIX_CLASSES:
        return report
    more = matrix_report(problem, command=command).parts
    return replace(
        report, parts=[*report.parts, *(part for part in more if part not in counts_notes(problem))]
    )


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
        items = held_out_table(data, learner, args.seed, progress, repeats=args.repeats)
    for note in (data.layout_sentence(), *notes, *items.notes, *warnings):
        warn(note)
    clip = USUAL_CLIP if args.clip is None else args.clip or None
    return _score(
        replace(items, notes=[*warnings, *items.notes]),
        Origin.of_table(data, learner, args.seed, args.repeats),
        clip,
        args,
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
                    "interval": score.interval,
                    "log_loss": {order: score.log_loss.get(order) for order in ORDERS},
                    "changed": {"priors": score.moved_by_priors, "order": int(score.flipped.sum())},
                }
            )
    else:
        print_sheet(priors_sheet(problem))
        print_sheet(scores_sheet(trial))
        print_sheet(intervals_sheet(trial))
        print(*advice(trial), sep="\n")
    return lambda: scores_report(trial, origin)
