"""hnbapp enroll: add speakers to a class file."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from hnbapp.audio.files import SUFFIXES
from hnbapp.cli.output import progress_line, warn
from hnbapp.cli.speech_options import (
    add_channel,
    add_microphone,
    check_microphone_options,
    expanded,
    microphone_blocks,
    report_outcome,
)
from hnbapp.cli.stopping import stop_requests
from hnbapp.errors import InputError
from hnbapp.progress import part
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.class_on_demand import ClassOnDemand
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_folder, from_samples
from hnbapp.speech.classes.one_speaker import require_one_speaker
from hnbapp.speech.classes.recording_check import enrolment_warnings
from hnbapp.speech.classes.roster import GrowingRoster, clean_name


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
    if args.name and _is_a_path(args.name):
        raise InputError(
            f"{args.name} is a path, where the speaker's name should be. Put the name before the recordings."
        )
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
        require_one_speaker(args.name, paths, args.channel)
    if args.mic:
        file = ClassFile.open_or_create(args.class_file)
        outcome.notes += places.note_if_possible(file.path, places.CLASS)
        # Better to fail now than after the speaker has read the passage.
        file.require_writable()
        _enrol_from_microphone(file, args, outcome)
        target: GrowingRoster = file
    else:
        target = ClassOnDemand(args.class_file, outcome.notes)
    with progress_line("Enrolling") as progress:
        enrol(target, incoming, outcome, part(progress, 0, 0.6))
        outcome.notes += enrolment_warnings(target, outcome, part(progress, 0.6, 1))
    report_outcome(outcome)


def _is_a_path(name: str) -> bool:
    """A plain word is a name even if a folder has it too, as in ``enroll class.hnb Ada Ada``."""
    suffix = Path(name).suffix.lower()
    has_folder = any(separator in name for separator in ("/", os.sep))
    # Unlike Path's, this test takes any text.
    return suffix in SUFFIXES or (bool(suffix or has_folder) and os.path.exists(name))  # noqa: PTH110


def _enrol_from_microphone(target: ClassFile, args: argparse.Namespace, outcome: EnrolmentOutcome) -> None:
    """However the recording ends, what was heard is stored first."""
    blocks = [np.zeros(0, np.float32)]
    is_whole = False
    with stop_requests() as requests:
        try:
            for block in microphone_blocks(args):
                blocks.append(block.astype(np.float32))
                if requests:
                    break
            else:
                is_whole = True
        finally:
            enrol(target, [from_samples(args.name, "The recording", np.concatenate(blocks))], outcome)
            if outcome.added and (requests or not is_whole):
                # The terminal may have gone.
                with suppress(OSError):
                    warn("What was recorded so far has been kept.")
