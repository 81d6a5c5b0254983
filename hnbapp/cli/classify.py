"""``hnbapp classify``: label the sets of rows in a query table."""

import argparse
from pathlib import Path

from hnbapp.cli.options import add_json
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.table_options import add_table_options, dataset_of, reading_of, recipe_of
from hnbapp.report.evaluation import classification_sheet
from hnbapp.report.spreadsheet import write_csv
from hnbapp.tables.classification import classify
from hnbapp.tables.preparing.samples import open_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a table with labels")
    parser.add_argument("query", metavar="QUERY", help="a table with the same column names, in any order")
    parser.add_argument("--output", type=Path, metavar="FILE.csv", help="also write the result as CSV")
    add_json(parser)
    add_table_options(parser, "the query's column that says which rows share a class (else all of them do)")


def run(args: argparse.Namespace) -> None:
    recipe, reading = recipe_of(args), reading_of(args)
    with progress_line("Reading") as progress:
        train, preset = open_table(args.train, reading, progress)
        query, _ = open_table(args.query, reading, progress)
    group = None if args.group is None else query.index(args.group)
    # The training table need not have the group column, but must not learn from it if it has.
    its_group = train.find(query.columns[group].name) if group is not None and query.has_header else None
    data, notes = dataset_of(args, train, preset, its_group)
    with progress_line("Classifying") as progress:
        found = classify(data, recipe, query, group, progress)
    if args.output:
        write_csv(classification_sheet(found), args.output)
    for note in [*notes, *found.notes]:
        warn(note)
    if not args.json:
        print_sheet(classification_sheet(found, every_class=False))
        return
    for at, name in enumerate(found.groups):
        shares = dict(zip(found.classes, found.posteriors[at].tolist(), strict=True))
        print_json(
            {"group": name, "rows": int(found.sizes[at]), "label": found.label(at), "posterior": shares}
        )
