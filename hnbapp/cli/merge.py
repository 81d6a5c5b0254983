"""hnbapp merge: gather many class files into one."""

import argparse
from pathlib import Path

from hnbapp.cli.output import progress_line
from hnbapp.cli.speech_options import expanded, report_outcome
from hnbapp.errors import InputError
from hnbapp.speech.classes.class_on_demand import ClassOnDemand
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.merging import merge_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "class_file",
        type=Path,
        metavar="CLASS.hnb",
        help="the class file to add to; it is created if it does not exist",
    )
    parser.add_argument(
        "others",
        nargs="+",
        metavar="OTHER.hnb",
        help="the class files to copy from; they are not changed",
    )


def run(args: argparse.Namespace) -> None:
    outcome = EnrolmentOutcome()
    target = ClassOnDemand(args.class_file, outcome.notes)
    # A wildcard may well match the target too.
    others = [
        path for path in map(Path, expanded(args.others)) if path.resolve() != args.class_file.resolve()
    ]
    if not others and not args.class_file.exists():
        raise InputError(f"There is no file {args.class_file}. Name the class files to copy from after it.")
    with progress_line("Merging") as progress:
        merge_files(target, others, outcome, progress)
    report_outcome(outcome)
