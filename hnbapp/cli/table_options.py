"""The options that ``evaluate`` and ``classify`` share: reading a table, its roles, and the model."""

import argparse
import csv
import re

from hnbapp.bayes.recipe import BINNINGS, MODELS, Recipe
from hnbapp.cli.options import whole_number
from hnbapp.cli.output import warn
from hnbapp.errors import InputError
from hnbapp.tables.preparing.choosing import chosen_roles
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import listed, quoted
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.question import Answer, Question, flag
from hnbapp.tables.reading.table import Table
from hnbapp.tables.reading.text import SEPARATORS

_TABLE_FLAGS = ("label", "group", "group_parts", "discrete", "continuous", "ignore", "encoding", "header",
                "rows", "separator", "quotes", "decimal", "sheet", "missing")  # fmt: skip
_MOST_ANSWERS = 4
_YES_NO = {"yes": True, "no": False}
_SEPARATORS = {name: mark for mark, name in SEPARATORS.items()}


def add_reading_options(parser: argparse.ArgumentParser, group_help: str) -> None:
    # Otherwise argparse takes the value in "--missing -999,-1" for a flag.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    roles = parser.add_argument_group("columns", "COL is a column's name, or its number counting from 1.")
    roles.add_argument("--label", metavar="COL", help="the column that holds the classes (default: guessed)")
    roles.add_argument("--group", metavar="COL", help=group_help)
    roles.add_argument(
        "--group-parts", type=int, metavar="N",
        help="use the first N parts of a group's name: 1 turns S01_3 into S01; -1 drops the last part",
    )  # fmt: skip
    roles.add_argument(
        "--no-groups", action="store_true", help="do not use a column that is found to group the rows"
    )
    roles.add_argument(
        "--discrete",
        metavar="COL,..",
        help="all the columns of categories; other columns of numbers are then continuous",
    )
    roles.add_argument(
        "--continuous", metavar="COL,..", help="columns to use as measurements, whatever was guessed"
    )
    roles.add_argument("--ignore", metavar="COL,..", help="columns to leave out")
    file = parser.add_argument_group("file", "Give these only if the file is read wrongly.")
    file.add_argument(
        "--missing",
        metavar="VALUE,..",
        help="values that mean 'not known', such as -999; COLUMN=VALUE applies to one column",
    )
    file.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift-jis")
    file.add_argument(
        "--header", type=_header, metavar="yes|no|ROW", help="whether a row names the columns, or its number"
    )
    file.add_argument(
        "--rows",
        type=_row_range,
        metavar="FIRST-LAST",
        help="the rows that are data, such as 3-92, 3- or -92",
    )
    file.add_argument(
        "--separator", type=str.lower, choices=_SEPARATORS, help="what stands between the cells"
    )
    file.add_argument(
        "--quotes", type=str.lower, choices=_YES_NO, help="whether quotation marks enclose cells"
    )
    file.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    file.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.set_defaults(group_similar=False)


def add_table_options(parser: argparse.ArgumentParser, group_help: str) -> None:
    add_reading_options(parser, group_help)
    model = parser.add_argument_group("model")
    model.add_argument(
        "--model", type=str.lower, choices=MODELS, default="naive", help="naive Bayes or AODE (naive)"
    )
    model.add_argument(
        "--binning",
        type=str.lower,
        choices=BINNINGS,
        help="how continuous features are modelled (width; for aode, frequency)",
    )
    model.add_argument(
        "--bins", type=whole_number(2), metavar="N", help="bins for each continuous feature (10; for aode, 8)"
    )
    model.add_argument(
        "--smoothing", type=float, metavar="A", help="added to every count, 0 for none (1; for aode, 0.3)"
    )


def given_table_flags(args: argparse.Namespace) -> tuple[str, ...]:
    given = {
        key.replace("_", "-"): value for key in _TABLE_FLAGS if (value := getattr(args, key)) is not None
    }
    switches = {"--group-similar": args.group_similar, "--no-groups": args.no_groups}
    return (*(f"--{key}={value}" for key, value in given.items()), *filter(switches.get, switches))


def split_list(text: str | None) -> list[str]:
    """Items with commas between them. One that holds a comma goes in double quotes."""
    return [
        item
        for row in csv.reader((text or "").splitlines(True), skipinitialspace=True)
        for item in row
        if item.strip()
    ]


def reading_of(args: argparse.Namespace) -> Reading:
    first, _, last = (args.rows or "").partition("-")
    return Reading(
        encoding=args.encoding,
        header=_YES_NO.get(args.header),
        decimal=args.decimal,
        sheet=args.sheet,
        missing=tuple(split_list(args.missing)),
        separator=_SEPARATORS.get(args.separator),
        quotes=_YES_NO.get(args.quotes),
        header_row=int(args.header) if args.header and args.header.isdecimal() else None,
        first_row=int(first) if first else None,
        last_row=int(last) if last else None,
    )


def _header(text: str) -> str:
    if not re.fullmatch(r"yes|no|[1-9][0-9]{0,6}", text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not yes, no or the number of a row")
    return text.lower()


def _row_range(text: str) -> str:
    if not re.fullmatch(r"([1-9][0-9]{0,6})?-([1-9][0-9]{0,6})?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a range of rows such as 3-92, 3- or -92")
    return text


def recipe_of(args: argparse.Namespace) -> Recipe:
    return Recipe.of(args.model, args.binning, args.bins, args.smoothing)


def dataset_of(
    args: argparse.Namespace, table: Table, preset: dict[int, Role], group: int | None
) -> tuple[Dataset, list[str]]:
    """The table under the roles that the options give, and all the notes on it."""
    if args.group_parts and args.group is None:
        raise InputError(
            "--group-parts cuts down the names in the group column. Name that column with --group."
        )
    if args.group_similar and args.group is not None:
        raise InputError("--group and --group-similar are two ways to find the groups. Give only one.")
    if args.no_groups and (args.group_similar or args.group is not None):
        raise InputError("--no-groups cannot go with --group or --group-similar. Give only one.")
    chosen = preset | _chosen_roles(args, table, preset, group)
    found = preview(table, chosen, Grouping(args.group_parts or 0, args.group_similar, not args.no_groups))
    rivals = [table.columns[index].name for index in found.rivals]
    if found.data is None:
        for note in table.notes:
            warn(note)
        answers = [Answer(f"Predict {quoted(name)}", flag("label", name)) for name in rivals[:_MOST_ANSWERS]]
        raise Question(found.problem, answers)
    if rivals:
        return found.data, [*found.notes, f"The label could also be {listed(rivals)}. Name it with --label."]
    return found.data, found.notes


def _chosen_roles(
    args: argparse.Namespace, table: Table, preset: dict[int, Role], group: int | None
) -> dict[int, Role]:
    named = {
        Role.LABEL: [] if args.label is None else [table.index(args.label)],
        Role.GROUP: [] if group is None else [group],
        Role.IGNORED: _indices(table, args.ignore),
        Role.CONTINUOUS: _indices(table, args.continuous),
        Role.DISCRETE: None if args.discrete is None else _indices(table, args.discrete),
    }
    return chosen_roles(table, preset, named)


def _indices(table: Table, names: str | None) -> list[int]:
    if not names or not names.strip():
        return []
    if (whole := table.find(names)) is not None:
        return [whole]
    return [table.index(name) for name in split_list(names)]
