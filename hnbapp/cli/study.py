"""hnbapp study: the paper's speaker experiment."""

import argparse
from pathlib import Path

from hnbapp.cli.options import add_json, add_report, add_seed, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.speech_options import add_channel, add_preset
from hnbapp.errors import InputError
from hnbapp.report.files.page import write_html
from hnbapp.report.speakers.study import sheets, study_report
from hnbapp.speech.classes import places
from hnbapp.speech.classes.sample_names import SAMPLE_CLASS, is_sample_class
from hnbapp.speech.models.presets import PRESETS
from hnbapp.speech.study.experiment import SIZES, study_source
from hnbapp.speech.study.interface import study_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="DIR",
        help=f"a folder with a subfolder for each speaker, a class file, or {SAMPLE_CLASS}",
    )
    parser.add_argument("--sample", action="store_true", help="use the sample voices that come with hnbapp")
    add_preset(parser)
    parser.add_argument(
        "--sizes",
        type=_sizes,
        default=SIZES,
        metavar="1,10,100",
        help="how many frames a set holds (default: 12 sizes from 1 to 600)",
    )
    add_channel(parser)
    add_seed(parser)
    add_json(parser)
    add_report(parser)


def run(args: argparse.Namespace) -> None:
    if args.sample == (args.source is not None):
        raise InputError("Give a folder with a subfolder for each speaker, a class file, or --sample.")
    source = None if args.sample or is_sample_class(args.source) else args.source
    with progress_line("Studying") as progress:
        study = study_source(
            source, PRESETS[args.preset], args.seed, progress, sizes=args.sizes, channel=args.channel
        )
    for note in study.notes:
        warn(note)
    if args.report:
        # First, as a closed pipe ends the command.
        write_html(study_report(study, source, args.channel), args.report)
        if source and args.report.is_file():
            places.note_if_possible(args.report, places.EXPORT)
    if args.json:
        for row in study_rows(study):
            print_json(row)
    else:
        for sheet in sheets(study):
            print_sheet(sheet)


def _sizes(text: str) -> list[int]:
    return [whole_number(1)(word) for word in text.split(",")]
