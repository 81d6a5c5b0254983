"""``hnbapp evaluate``: cross-validate the set rules on a table, or on several."""

import argparse
import os
import re
from functools import partial

from hnbapp.bayes.rules import RULES
from hnbapp.cli.options import add_json, add_report, add_seed, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.table_options import add_table_options, dataset_of, given_table_flags, reading_of, recipe_of
from hnbapp.errors import InputError
from hnbapp.limits import MAX_SET_SIZES
from hnbapp.plurals import counted
from hnbapp.progress import Progress
from hnbapp.report.datasets import collection
from hnbapp.report.datasets import evaluation as shown
from hnbapp.report.datasets.evaluation_report import evaluation_report, published_note
from hnbapp.report.files.page import write_html
from hnbapp.tables.checks.review import review
from hnbapp.tables.collection import evaluate_all
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES, open_table
from hnbapp.tables.validation.evaluation import Options, evaluate
from hnbapp.tables.validation.folds import WHOLE_GROUP
from hnbapp.tables.validation.records import evaluation_records, score_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    samples = ", ".join(PREFIX + key for key in SAMPLES)
    parser.add_argument(
        "tables", nargs="+", metavar="TABLE",
        help=f"CSV, text, ARFF or xlsx files, a folder of them, or some of {samples}",
    )  # fmt: skip
    parser.add_argument(
        "--sizes",
        type=_sizes,
        metavar="1,2,3",
        help="rows in a set: numbers, ranges such as 1-100, or 'group' (13 sizes from 1 to 100)",
    )
    parser.add_argument(
        "--methods",
        type=_words,
        metavar="M,..",
        help=f"some of {', '.join(RULES)} (all); the others are compared with the first",
    )
    parser.add_argument(
        "--repeats",
        type=whole_number(1),
        metavar="R",
        help="how many times to cross-validate (10, or fewer for a large table)",
    )
    parser.add_argument(
        "--wrong-share",
        type=float,
        default=0.0,
        metavar="P",
        help="share of a set's rows that come from another class, 0 to 1 (0)",
    )
    parser.add_argument(
        "--group-similar",
        action="store_true",
        help="with no group column, keep near copies of a row together",
    )
    add_seed(parser)
    add_json(parser)
    add_report(parser)
    add_table_options(
        parser,
        "the column that says which rows belong together; a group is never split between training and test",
    )


def run(args: argparse.Namespace) -> None:
    options = Options(recipe_of(args), args.sizes, args.methods, args.repeats, args.seed, args.wrong_share)
    several = len(args.tables) > 1 or os.path.isdir(args.tables[0])  # noqa: PTH112 (it takes any text)
    (_run_several if several else _run_one)(args, options)


def _load(args: argparse.Namespace, source: str, progress: Progress) -> tuple[Dataset, list[str]]:
    table, preset = open_table(source, reading_of(args), progress)
    return dataset_of(args, table, preset, None if args.group is None else table.index(args.group))


def _run_one(args: argparse.Namespace, options: Options) -> None:
    with progress_line("Reading") as progress:
        data, notes = _load(args, args.tables[0], progress)
    with progress_line("Cross-validating") as progress:
        result = evaluate(data, options, progress)
    findings = [each for each in review(data) if each.matters(options.recipe.binning)]
    size, first = shown.telling_size(result), result.rules[0]
    rules = first, result.rules[:2][-1]
    if args.report:
        write_html(evaluation_report(result, notes, findings, size, rules), args.report)
    for note in [*notes, *result.notes, *map(str, findings)]:
        warn(note)
    if args.json:
        warn(f"{data.layout_sentence()} {data.table.form}")
        for record in evaluation_records(result, result.rules):
            print_json(record)
        return
    print(f"{data.table.title}: {shown.describe(data)}")
    print(data.layout_sentence(), data.table.form, sep="\n")
    print(f"{options.recipe.describe()}. {counted(result.repeats, 'repeat')}.\n")
    print_sheet(shown.accuracy_sheet(result))
    print_sheet(shown.accuracy_sheet(result, intervals=True))
    print_sheet(shown.rules_sheet(result, size, first))
    print_sheet(shown.class_recalls(result, size, first))
    print(f"{shown.headline(result, size)}.")
    print(shown.verdict(result, size, *rules), published_note(result, size, first))


def _run_several(args: argparse.Namespace, options: Options) -> None:
    with progress_line("Cross-validating") as progress:
        found = evaluate_all(args.tables, partial(_load, args), options, progress)
    if args.report:
        write_html(collection.collection_report(found, given_table_flags(args)), args.report)
    for note in [*collection.collection_notes(found), *collection.collection_warnings(found)]:
        warn(note)
    if args.json:
        for entry in found.entries:
            for (size, rule), score in entry.scores.items():
                print_json(score_record(entry.source, entry.paper, size, rule, score))
    else:
        print(f"{options.recipe.describe()}\n")
        for size in collection.shown_sizes(found):
            print_sheet(collection.collection_sheet(found, size))
    if found.failures:
        raise InputError(f"{len(found.failures)} of the files gave no result. The lines above say why.")


def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[^\s,;]+", text.lower())))


def _sizes(text: str) -> tuple[int, ...]:
    sizes: list[int] = []
    for word in _words(text) or ("",):
        match = re.fullmatch(r"(\d{1,9})(?:(?:-|\.\.)(\d{1,9}))?", word)
        if word == "group":
            sizes.append(WHOLE_GROUP)
        elif match and 1 <= int(match[1]) <= int(match[2] or match[1]):
            # One size past the limit is enough to be refused.
            sizes += range(int(match[1]), int(match[2] or match[1]) + 1)[: MAX_SET_SIZES + 1]
        else:
            raise argparse.ArgumentTypeError(f"{word!r} is not a size of 1 or more, or a range such as 1-100")
    return tuple(dict.fromkeys(sizes))
