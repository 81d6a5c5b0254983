"""hnbapp study: the paper's speaker experiment."""

import argparse
from dataclasses import asdict
from pathlib import Path

from hnbapp.cli.options import add_json, add_report, add_seed
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.speech_options import add_channel, add_preset
from hnbapp.errors import InputError
from hnbapp.report.page import write_html
from hnbapp.report.study import sheets, study_report
from hnbapp.speech.classes import places
from hnbapp.speech.models.presets import PRESETS
from hnbapp.speech.study import published
from hnbapp.speech.study.experiment import Study, study_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="a folder with a subfolder for each speaker, or a class file",
    )
    parser.add_argument("--sample", action="store_true", help="use the sample voices that come with hnbapp")
    add_preset(parser)
    add_channel(parser)
    add_seed(parser)
    add_json(parser)
    add_report(parser)


def run(args: argparse.Namespace) -> None:
    if args.sample == (args.source is not None):
        raise InputError("Give a folder with a subfolder for each speaker, a class file, or --sample.")
    with progress_line("Studying") as progress:
        study = study_source(args.source, PRESETS[args.preset], args.seed, progress, channel=args.channel)
    for note in study.notes:
        warn(note)
    if args.report:
        # First, as a closed pipe ends the command.
        write_html(study_report(study, args.source, args.channel), args.report)
        if not args.sample and args.report.is_file():
            places.note_if_possible(args.report, places.EXPORT)
    if args.json:
        _print_records(study)
    else:
        for sheet in sheets(study):
            print_sheet(sheet)


def _print_records(study: Study) -> None:
    for result in study.accuracies:
        percent = published.PERCENT.get((result.speakers, result.size, result.method))
        theirs = percent / 100 if percent and result.protocol == "random" else None
        print_json({"kind": "accuracy", **asdict(result), "published": theirs, "preset": study.preset.key})
    for timing in study.timings:
        print_json(
            {
                "kind": "test_time" if timing.size else "training_time",
                **asdict(timing),
                "preset": study.preset.key,
            }
        )
