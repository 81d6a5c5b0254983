"""hnbapp identify: say who is speaking."""

import argparse
from pathlib import Path

from hnbapp.audio.files import AudioFile
from hnbapp.cli.options import add_json, whole_number
from hnbapp.cli.output import print_json, print_sheet, progress_line, warn
from hnbapp.cli.speech_options import (
    add_channel,
    add_microphone,
    add_preset,
    check_microphone_options,
    expanded,
    finish,
    microphone_blocks,
)
from hnbapp.errors import InputError
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.classes.sample_names import SAMPLE_CLASS, recording_path
from hnbapp.speech.evidence.options import DEFAULT_SENSITIVITY, EvidenceOptions
from hnbapp.speech.given_audio import no_speech
from hnbapp.speech.identification import Identification, RecordingJudge, TrainedClass
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.speakers import Speakers, checked_options

_JSON_KEYS = ("start", "end", "frames", "speaker", "sure", "someone_new", "methods")
_MOST_ROWS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "class_file", type=Path, metavar="CLASS.hnb", help=f"the class file of speakers, or {SAMPLE_CLASS}"
    )
    parser.add_argument("audio", nargs="*", metavar="AUDIO", help="the recordings to identify")
    add_channel(parser)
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
        trained = Speakers.existing(args.class_file).trained(preset, progress)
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
    file = None if args.mic else AudioFile(recording_path(Path(source)), args.channel)
    blocks = file.blocks() if file else microphone_blocks(args)
    judge = RecordingJudge(trained, options, raw=args.raw)
    result = None
    for result in judge.results(blocks, args.frames, whole_curves=False):
        if args.json:
            print_json({"source": source} | {key: getattr(result, key) for key in _JSON_KEYS})
        else:
            heading = f"{source}, {result.start:.2f} to {result.end:.2f} s" if args.frames else source
            print_sheet(_sheet(heading, result, trained.models.preset, raw=args.raw))
    for note in file.notes("--channel ") if file else []:
        warn(note)
    if not result and args.frames:
        warn(f"{source} holds fewer than {args.frames} frames of speech, so it gives no result.")
    elif not result:
        raise no_speech(source)
    else:
        for note in judge.notes(source):
            warn(note)


def _sheet(heading: str, result: Identification, preset: Preset, *, raw: bool) -> Sheet:
    shares = dict(result.methods)
    notes = []
    last_rows: list[list[Cell]] = []
    if result.someone_new is not None and raw:
        notes.append(
            f"The probability of someone new is {100 * result.someone_new:.1f} %. "
            "The table assumes that the speaker is in the class."
        )
    elif result.someone_new is not None:
        # The column that decides shows all its hypotheses, so that its largest number is the verdict.
        judge = preset.verdict.key
        shares[judge] = {name: (1 - result.someone_new) * p for name, p in shares[judge].items()}
        last_rows.append(
            ["Someone new", *(100 * result.someone_new if key == judge else None for key in shares)]
        )
        notes.append(
            f"{preset.verdict.title} gives the verdict. The others can only rank the enrolled speakers."
        )
    elif result.speaker is None:
        notes.append(
            "This preset can only rank the enrolled speakers, and HNB+ doubts that this is "
            f"{result.likeliest}. Use --preset tuned for its verdict."
        )

    methods = list(shares.values())
    names = sorted(methods[0], key=lambda name: (name != result.likeliest, -max(p[name] for p in methods)))
    rows: list[list[Cell]] = [[name, *(100 * p[name] for p in methods)] for name in names[:_MOST_ROWS]]
    if len(names) > _MOST_ROWS:
        notes.append(f"{len(names) - _MOST_ROWS} less likely speakers are not shown.")
    title = f"{heading}: {_verdict(result, shares[preset.verdict.key])}, after {result.frames} frames"
    columns = ["Speaker", *(f"{preset.titles[key]} %" for key in shares)]
    return Sheet(title, columns, rows + last_rows, ".1f", " ".join(notes))


def _verdict(result: Identification, deciding: dict[str, float]) -> str:
    if result.speaker is None and result.someone_new is None:
        return "no name"
    who = result.speaker or "someone new"
    if result.sure:
        return who
    probability = deciding[result.speaker] if result.speaker else result.someone_new or 0
    return f"probably {who}" if probability >= 0.5 else f"perhaps {who}"
