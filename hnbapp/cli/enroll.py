"""hnbapp enroll: add speakers to a class file."""

import argparse
from pathlib import Path

import numpy as np

from hnbapp.cli.output import progress_line, warn
from hnbapp.cli.speech_options import (
    add_channel,
    add_microphone,
    check_microphone_options,
    expanded,
    microphone_blocks,
    report_outcome,
)
from hnbapp.errors import InputError, MachineError
from hnbapp.progress import part
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_folder, held
from hnbapp.speech.classes.recording_check import enrolment_warnings
from hnbapp.speech.classes.roster import clean_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "class_file",
        type=Path,
        metavar="CLASS.hnb",
        help="the class file; it is created if it does not exist",
    )
    parser.add_argument("name", nargs="?", metavar="NAME", help="the speaker's name")
    parser.add_argument(
        "audio", nargs="*", metavar="AUDIO", help="recordings of that speaker, or a folder of them"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        metavar="DIR",
        help="enrol everyone in a folder that has a subfolder for each speaker",
    )
    add_channel(parser)
    add_microphone(parser)


def run(args: argparse.Namespace) -> None:
    check_microphone_options(args)
    ways = bool(args.audio) + args.mic + bool(args.folder)
    if ways != 1 or bool(args.folder) == (args.name is not None):
        raise InputError(
            "Say what to enrol, in one of three ways: NAME AUDIO..., NAME --mic --seconds S, or --folder DIR."
        )
    outcome, paths = EnrolmentOutcome(), [Path(name) for name in expanded(args.audio)]
    if args.folder:
        incoming = from_folder(args.folder, outcome, args.channel)
    else:
        incoming = from_files(clean_name(args.name), paths, args.channel)
    target = ClassFile.open_or_create(args.class_file)
    outcome.notes += places.note_if_possible(target.path, places.CLASS)
    if args.mic:
        # Better to fail now than after the speaker has read the passage.
        target.require_writable()
        _enrol_from_microphone(target, args, outcome)
    with progress_line("Enrolling") as progress:
        enrol(target, incoming, outcome, part(progress, 0, 0.6))
        outcome.notes += enrolment_warnings(target, outcome, part(progress, 0.6, 1))
    report_outcome(outcome)


def _enrol_from_microphone(target: ClassFile, args: argparse.Namespace, outcome: EnrolmentOutcome) -> None:
    blocks = [np.zeros(0, np.float32)]
    try:
        for block in microphone_blocks(args):
            blocks.append(block.astype(np.float32))
    except (MachineError, KeyboardInterrupt):
        enrol(target, [held(args.name, "The recording", np.concatenate(blocks))], outcome)
        if outcome.added:
            warn("What was recorded so far has been kept.")
        raise
    enrol(target, [held(args.name, "The recording", np.concatenate(blocks))], outcome)
