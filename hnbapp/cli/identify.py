"""hnbapp identify: say who is speaking."""

import argparse
from pathlib import Path

from hnbapp.audio.files import audio_blocks
from hnbapp.cli.options import add_json, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.speech_options import (
    add_microphone,
    add_preset,
    check_microphone_options,
    expanded,
    finish,
    microphone_blocks,
)
from hnbapp.errors import InputError
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.evidence.options import DEFAULT_SENSITIVITY, EvidenceOptions
from hnbapp.speech.speakers import Identification, Speakers, TrainedClass, checked_options, no_speech

_JSON_KEYS = ("frames", "speaker", "sure", "someone_new", "methods")
_MOST_ROWS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "class_file", type=Path, metavar="CLASS.hnb", help="the class file of enrolled speakers"
    )
    parser.add_argument("audio", nargs="*", metavar="AUDIO", help="the recordings to identify")
    add_microphone(parser)
    add_preset(parser, default=None)
    parser.add_argument(
        "--discount",
        type=float,
        metavar="K",
        help="use the discounted preset, in which K frames count as one",
    )
    parser.add_argument(
        "--frames",
        type=whole_number(1),
        metavar="N",
        help="give a separate result for every N frames of speech (a second has 100)",
    )
    parser.add_argument(
        "--raw", action="store_true", help="give the methods' probabilities without calibration or discount"
    )
    parser.add_argument(
        "--sensitivity",
        type=float,
        default=DEFAULT_SENSITIVITY,
        metavar="X",
        help="how readily a voice is taken for someone new, from 0 (never) to 1 (default: 0.5)",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    check_microphone_options(args)
    if bool(args.audio) == args.mic:
        raise InputError("Give audio files, or --mic --seconds S.")
    preset, options = checked_options(args.preset, args.discount, args.sensitivity)
    with progress_line("Training") as progress:
        trained = Speakers.of(ClassFile.open(args.class_file)).trained(preset, progress)
    for note in trained.notes:
        warn(note)
    problems = []
    for source in expanded(args.audio) or ["microphone"]:
        try:
            _judge(source, trained, options, args)
        except InputError as error:
            problems.append(str(error))
    finish(problems)


def _judge(source: str, trained: TrainedClass, options: EvidenceOptions, args: argparse.Namespace) -> None:
    blocks = microphone_blocks(args) if args.mic else audio_blocks(Path(source))
    result = None
    for result in trained.results(blocks, options, args.frames, raw=args.raw):
        if args.json:
            print_json({"source": source} | {key: getattr(result, key) for key in _JSON_KEYS})
        else:
            print_sheet(_sheet(source, result, trained.models.preset.titles))
    if not result and args.frames:
        warn(f"{source} holds fewer than {args.frames} frames of speech, so it gives no result.")
    elif not result:
        raise no_speech(source)


def _sheet(source: str, result: Identification, titles: dict[str, str]) -> Sheet:
    is_withheld = result.speaker is None and result.someone_new is None
    if is_withheld:
        who = "no name"
    elif result.sure:
        who = result.speaker or "someone new"
    else:
        who = f"probably {result.speaker or 'someone new'}"
    shares = list(result.methods.values())
    names = sorted(shares[0], key=lambda name: (name != result.likeliest, -max(p[name] for p in shares)))
    rows: list[list[Cell]] = [[name, *(100 * p[name] for p in shares)] for name in names[:_MOST_ROWS]]
    notes = []
    if len(names) > _MOST_ROWS:
        notes.append(f"{len(names) - _MOST_ROWS} less likely speakers are not shown.")
    if is_withheld:
        notes.append(
            "This preset can only rank the enrolled speakers, and HNB+ doubts that this is "
            f"{result.likeliest}. Use --preset tuned for its verdict."
        )
    if result.someone_new is not None:
        notes.append(
            f"The probability of someone new is {100 * result.someone_new:.1f} %. "
            "The table assumes that the speaker is in the class."
        )
    columns = ["Speaker", *(f"{titles[key]} %" for key in result.methods)]
    return Sheet(f"{source}: {who}, after {result.frames} frames", columns, rows, ".1f", " ".join(notes))
