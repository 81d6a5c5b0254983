"""What the subcommands for speakers share."""

import argparse
import glob
import os
from collections.abc import Iterator

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio.channels import channel_number
from hnbapp.audio.level import ALL_ZERO
from hnbapp.audio.microphone import OVERFLOW, Microphone
from hnbapp.cli.output import warn
from hnbapp.errors import InputError, MachineError
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.models.presets import PRESETS


def add_preset(parser: argparse.ArgumentParser, default: str | None = "tuned") -> None:
    parser.add_argument(
        "--preset",
        type=str.lower,
        choices=PRESETS,
        default=default,
        help="which features and models to use (default: tuned)",
    )


def add_channel(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--channel",
        type=_channel,
        metavar="N",
        help="which channel of the audio files to use: 1, 2, ..., left or right "
        "(default: the one that holds the speech)",
    )


def _channel(text: str) -> int:
    try:
        return channel_number(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not left, right or a number from 1") from error


def add_microphone(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mic", action="store_true", help="listen to the microphone")
    parser.add_argument("--seconds", type=float, metavar="S", help="how many seconds to listen for")
    parser.add_argument(
        "--device",
        default="",
        metavar="NAME",
        help="which microphone to use; 'hnbapp doctor' lists their names",
    )


def check_microphone_options(args: argparse.Namespace) -> None:
    if args.mic != (args.seconds is not None):
        raise InputError("--mic and --seconds go together, as in --mic --seconds 20.")
    if args.mic and args.channel:
        raise InputError("--channel is for audio files. A microphone's live channel is found by itself.")
    if args.mic and not 0 < args.seconds <= limits.MAX_AUDIO_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {limits.MAX_AUDIO_SECONDS}.")


def expanded(names: list[str]) -> list[str]:
    """Windows leaves a pattern such as ``*.wav`` to the program. One that matches nothing stays as it is."""
    found = ([] if os.path.lexists(name) else sorted(glob.glob(name.replace("[", "[[]"))) for name in names)  # noqa: PTH207
    return [path for name, paths in zip(names, found, strict=True) for path in paths or [name]]


def microphone_blocks(args: argparse.Namespace) -> Iterator[Floats]:
    microphone, said, heard = Microphone(args.device), {""}, False
    for block in microphone.blocks(args.seconds):
        if len(block):
            heard = heard or bool(block.any())
            listening = f"Listening for {args.seconds:g} s to {microphone.name}…"
            news = (microphone.fallback, listening, microphone.level.warning)
            for message in (*news, OVERFLOW if microphone.overflows else ""):
                if message not in said and message != ALL_ZERO:
                    said.add(message)
                    warn(message)
        yield block
    if not heard:
        raise MachineError(ALL_ZERO)


def finish(problems: list[str]) -> None:
    """One line for each file that failed, and the status of a user's mistake if any did."""
    for problem in problems[:-1]:
        warn(problem)
    if problems:
        raise InputError(problems[-1])


def report_outcome(outcome: EnrolmentOutcome) -> None:
    for note in outcome.notes:
        warn(note)
    if outcome.added:
        print(outcome.summary())
    if outcome.undecided:
        outcome.problems.append("Give the speaker's channel, as in --channel 2.")
    finish(outcome.problems)
