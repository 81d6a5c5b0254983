"""hnbapp identify: say who is speaking."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from hnbapp.arrays import Floats
from hnbapp.audio.files import audio_blocks
from hnbapp.cli.options import add_json, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.speech_options import (
    add_microphone,
    add_preset,
    check_microphone_options,
    finish,
    microphone_blocks,
)
from hnbapp.errors import InputError
from hnbapp.progress import part
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.evidence.identify import identify
from hnbapp.speech.evidence.tally import DEFAULT_SENSITIVITY, Beliefs, EvidenceOptions, prior_from_sensitivity
from hnbapp.speech.models.presets import PRESETS
from hnbapp.speech.models.trained import Models

_MOST_ROWS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("class_file", type=Path, metavar="CLASS.hnb")
    parser.add_argument("audio", nargs="*", metavar="AUDIO")
    add_microphone(parser)
    add_preset(parser)
    parser.add_argument(
        "--frames", type=whole_number(1), metavar="N", help="judge each run of N speech frames"
    )
    parser.add_argument("--raw", action="store_true", help="give the raw product, not calibrated posteriors")
    parser.add_argument(
        "--sensitivity",
        type=float,
        default=DEFAULT_SENSITIVITY,
        metavar="X",
        help="to strangers, 0 to 1 (0.5)",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    check_microphone_options(args)
    if bool(args.audio) == args.mic:
        raise InputError("Give audio files, or --mic --seconds S.")
    if not 0 <= args.sensitivity <= 1:
        raise InputError("--sensitivity must be from 0 to 1.")
    roster = ClassFile.open(args.class_file)
    if not (speakers := roster.speakers()):
        raise InputError(f"{args.class_file.name} has no speakers. Add some with 'hnbapp enroll'.")
    with progress_line("Training") as progress:
        voices = VoiceCache().voices(roster, speakers, PRESETS[args.preset].features, part(progress, 0, 0.4))
        models = Models.complete(voices, PRESETS[args.preset], part(progress, 0.4, 1))
    names, problems = [speaker.name for speaker in speakers], []
    for source in args.audio or ["microphone"]:
        try:
            blocks = microphone_blocks(args) if args.mic else audio_blocks(Path(source))
            _judge(source, blocks, models, names, args)
        except InputError as error:
            problems.append(str(error))
    finish(problems)


def _judge(
    source: str, blocks: Iterable[Floats], models: Models, names: list[str], args: argparse.Namespace
) -> None:
    results = 0
    options = EvidenceOptions(someone_new=prior_from_sensitivity(args.sensitivity))
    for beliefs in identify(blocks, models, options, args.frames):
        results += 1
        if args.json:
            print_json(_record(source, beliefs, names, args))
        else:
            print_sheet(_sheet(source, beliefs, names, args))
    if not results and args.frames:
        warn(f"{source} holds fewer than {args.frames} frames of speech, so it gives no result.")
    elif not results:
        raise InputError(
            f"No speech was found in {source}. Speak closer to the microphone, or try another file."
        )


def _record(source: str, beliefs: Beliefs, names: list[str], args: argparse.Namespace) -> dict[str, object]:
    verdict = beliefs.verdict()
    return {
        "source": source,
        "frames": verdict.frames,
        "speaker": None if verdict.stranger else names[verdict.leader],
        "sure": verdict.sure,
        "methods": {
            key: dict(zip(names, p.tolist(), strict=True)) for key, p in beliefs.shares(raw=args.raw).items()
        },
    }


def _sheet(source: str, beliefs: Beliefs, names: list[str], args: argparse.Namespace) -> Sheet:
    verdict, shares = beliefs.verdict(), beliefs.shares(raw=args.raw)
    who = ("" if verdict.sure else "probably ") + (
        "nobody enrolled" if verdict.stranger else names[verdict.leader]
    )
    order = sorted(
        range(len(names)), key=lambda i: (i != verdict.leader, -max(p[i] for p in shares.values()))
    )
    rows: list[list[Cell]] = [[names[i], *(100 * float(p[i]) for p in shares.values())] for i in order]
    note = f"and {len(rows) - _MOST_ROWS} less likely" if len(rows) > _MOST_ROWS else ""
    columns = ["Speaker", *(f"{PRESETS[args.preset].titles[key]} %" for key in shares)]
    return Sheet(f"{source}: {who}, after {verdict.frames} frames", columns, rows[:_MOST_ROWS], ".1f", note)
