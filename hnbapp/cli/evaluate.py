"""``hnbapp evaluate``: cross-validate the set rules on a table."""

import argparse
import re
from dataclasses import asdict

from hnbapp.bayes.rules import RULES
from hnbapp.cli.options import add_json, add_report, add_seed, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.table_options import add_table_options, dataset_of, reading_of, recipe_of
from hnbapp.limits import MAX_SET_SIZES
from hnbapp.report.evaluation import accuracy_sheet, describe, telling_size
from hnbapp.report.evaluation_report import evaluation_report
from hnbapp.report.page import write_html
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES, open_table
from hnbapp.tables.validation.evaluation import Options, evaluate
from hnbapp.tables.validation.folds import WHOLE_GROUP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    samples = ", ".join(PREFIX + key for key in SAMPLES)
    parser.add_argument("table", metavar="TABLE", help=f"a CSV, TSV, text, ARFF or xlsx file, or {samples}")
    parser.add_argument(
        "--sizes",
        type=_sizes,
        metavar="1,2,3",
        help="set sizes, ranges such as 1-100, or 'group' (13 from 1 to 100)",
    )
    parser.add_argument("--methods", type=_words, metavar="M,..", help=f"some of {', '.join(RULES)} (all)")
    parser.add_argument(
        "--repeats", type=whole_number(1), default=1, metavar="R", help="of the five folds (1)"
    )
    parser.add_argument(
        "--wrong-share",
        type=float,
        default=0.0,
        metavar="P",
        help="share of wrong-class rows in a set, 0 to 1 (0)",
    )
    add_seed(parser)
    add_json(parser)
    add_report(parser)
    add_table_options(parser, "a set is rows of one group, and no group is split across folds")


def run(args: argparse.Namespace) -> None:
    options = Options(recipe_of(args), args.sizes, args.methods, args.repeats, args.seed, args.wrong_share)
    reading = reading_of(args)
    with progress_line("Reading") as progress:
        table, preset = open_table(args.table, reading, progress)
    data, notes = dataset_of(args, table, preset, None if args.group is None else table.index(args.group))
    with progress_line("Cross-validating") as progress:
        result = evaluate(data, options, progress)
    if args.report:
        write_html(
            evaluation_report(result, reading, notes, telling_size(result), result.rules[0]), args.report
        )
    for note in [*notes, *result.notes]:
        warn(note)
    if args.json:
        for size in result.sizes:
            for rule in result.rules:
                shown = None if size == WHOLE_GROUP else size
                print_json({"size": shown, "method": rule, **asdict(result.score(size, rule))})
    else:
        print(f"{table.title}: {describe(data)}\n{options.recipe.describe()}\n")
        print_sheet(accuracy_sheet(result))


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
