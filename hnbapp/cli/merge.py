"""hnbapp merge: gather many class files into one."""

import argparse
from pathlib import Path

from hnbapp.cli.output import progress_line
from hnbapp.cli.speech_options import expanded, report_outcome
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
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
    target, outcome = ClassFile.open_or_create(args.class_file), EnrolmentOutcome()
    outcome.notes += places.note_if_possible(target.path, places.CLASS)
    # A wildcard may well match the target too.
    others = [
        path for path in map(Path, expanded(args.others)) if path.resolve() != args.class_file.resolve()
    ]
    with progress_line("Merging") as progress:
        merge_files(target, others, outcome, progress)
    report_outcome(outcome)
