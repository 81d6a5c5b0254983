"""``hnbapp classify``: label the sets of rows in a query table."""

import argparse
from pathlib import Path

from hnbapp.cli.options import add_json
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.table_options import add_table_options, dataset_of, reading_of, recipe_of, split_list
from hnbapp.plurals import counted
from hnbapp.report.datasets.classification import classification_score, classification_sheet
from hnbapp.report.datasets.evaluation import recall_sheet
from hnbapp.report.files.spreadsheet import write_csv
from hnbapp.tables.checks.review import review
from hnbapp.tables.classification import Classification, Pooling, classify, usual_pooling
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.priors import complete_priors
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.reading.table import Table
from hnbapp.tables.reading.text import parse_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a table with labels, to train on")
    parser.add_argument(
        "query", metavar="QUERY", help="the table to classify, with the same column names in any order"
    )
    parser.add_argument("--each-row", action="store_true", help="give one answer for each row")
    parser.add_argument(
        "--priors", type=_priors, metavar="NAME=P,..",
        help="the classes' priors; those not named share the rest (default: their shares of TRAIN)",
    )  # fmt: skip
    parser.add_argument("--output", type=Path, metavar="FILE.csv", help="also write the result as CSV")
    add_json(parser)
    add_table_options(
        parser, "QUERY's column that says which rows share a class (default: the one that groups TRAIN)"
    )


def run(args: argparse.Namespace) -> None:
    recipe, reading = recipe_of(args), reading_of(args)
    with progress_line("Reading") as progress:
        train, preset = open_table(args.train, reading, progress)
        query, _ = open_table(args.query, reading, progress)
    group = None if args.group is None else query.index(args.group)
    # The training table need not have the group column, but must not learn from it if it has.
    its_group = train.find(query.columns[group].name) if group is not None and query.has_header else None
    data, notes = dataset_of(args, train, preset, its_group)
    priors = complete_priors(data, args.priors) if args.priors else None
    pooling = Pooling(group, args.group_parts or 0, args.each_row)
    if group is None and not args.each_row and not args.no_groups:
        pooling = usual_pooling(data, query)
        notes += _pooling_notes(pooling, query)
    with progress_line("Classifying") as progress:
        found = classify(data, recipe, query, pooling, priors, progress)
    if args.output:
        write_csv(classification_sheet(found), args.output)
    notes += [str(each) for each in review(data, groups=False) if each.matters(recipe.binning)]
    warn(f"{train.title}: {data.layout_sentence()} {train.form}")
    warn(f"{query.title}: {counted(len(query), 'row')}. {query.form}")
    for note in [*notes, *found.notes]:
        warn(note)
    score = ". ".join(filter(None, classification_score(found)))
    if args.json:
        _print_records(found)
        if score:
            warn(score)
    else:
        print_sheet(classification_sheet(found, every_class=False))
        if found.confusion is not None:
            print_sheet(recall_sheet(found.confusion, found.classes, "Recall of each class"))
            print(score)


def _pooling_notes(pooling: Pooling, query: Table) -> list[str]:
    """Which rows were judged together, where the user did not say."""
    if len(query) == 1:
        return []
    if pooling.group is not None:
        done = f"The rows of {query.title} were grouped by {quoted(query.columns[pooling.group].name)}."
    elif pooling.each_row:
        done = f"The rows of {query.title} have different labels, so each was judged alone."
    else:
        return [
            f"All {len(query):,} rows of {query.title} were pooled into one set, as if they shared a class. "
            "Add --each-row for one answer a row, or --group COL for one answer a group."
        ]
    return [f"{done} Add --no-groups to judge them all as one set."]


def _print_records(found: Classification) -> None:
    for at, name in enumerate(found.groups):
        shares = dict(zip(found.classes, found.posteriors[at].tolist(), strict=True))
        record = {"group": name, "rows": int(found.sizes[at]), "label": found.label(at), "posterior": shares}
        print_json(record if found.truths is None else record | {"truth": found.truth(at)})


def _priors(text: str) -> dict[str, float]:
    priors = {}
    for item in split_list(text) or [""]:
        name, _, number = item.rpartition("=")
        if not name or (value := parse_number(number)) is None:
            raise argparse.ArgumentTypeError(f"{item!r} is not a class with its prior, such as oak=0.8")
        if name in priors:
            raise argparse.ArgumentTypeError(f"{name!r} is named twice")
        priors[name] = value
    return priors
