"""Who is named, with 30 speakers and 100 frames: python -m benchmarks.speech_accuracy CORPORA"""

import sys
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks import classroom as room
from benchmarks.measure import show
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.signal.distort import with_noise
from hnbapp.speech.signal.windowing import HOP
from hnbapp.speech.study.corpus import load_corpus
from hnbapp.speech.study.experiment import run_study


def report(title: str, pupils: room.Class, tests: room.Recordings, **targets: float) -> dict[str, float]:
    accuracy = pupils.accuracy(room.features(tests, pupils.models.preset))
    for method, value in accuracy.items():
        show(f"{title}: {method}", value, "%", least=targets.get(method))
    return accuracy


def noise(colour: str) -> room.Change:
    seeds = count(1)
    return lambda samples: with_noise(samples, 15, colour=colour, seed=next(seeds))


def main(corpora: str) -> None:
    folder = Path(corpora) / "speech"
    readers, close = room.load(folder / "readers"), room.load(folder / "one_microphone")
    voices, tests = room.enrol(readers), room.held_back(readers)
    frames = sum(len(samples) // HOP for own in readers.values() for samples in own[: room.ENROLLED])
    show("readers: frames that the gate keeps", 100 * sum(map(len, voices.values())) / frames, "%", least=50)
    report("readers, paper", room.Class.of(room.enrol(readers, PAPER), PAPER), tests)
    tuned = room.Class.of(voices, TUNED)
    clean = report("readers", tuned, tests, hnb=93, hnb_plus=99)
    floors = {method: round(clean[method] - 2, 1) for method in ("hnb", "hnb_plus")}
    for title, change in (
        ("30 dB quieter", room.quieter),
        ("44.1 kHz stereo", room.through_stereo_44k),
        ("low-passed at 7.2 kHz", room.low_passed),
    ):
        report(f"readers, test {title}", tuned, room.changed(tests, change), **floors)
    for colour in ("white", "pink"):
        report(
            f"readers, test in {colour} noise at 15 dB",
            tuned,
            room.changed(tests, noise(colour)),
            hnb_plus=90,
        )
    report("readers_other_chapter", tuned, room.load(folder / "readers_other_chapter"), hnb_plus=90)
    narrow = room.changed(readers, room.through_8k)
    report("readers, test through 8 kHz", tuned, room.held_back(narrow))
    report(
        "readers, all through 8 kHz",
        room.Class.of(room.enrol(narrow), TUNED),
        room.held_back(narrow),
        hnb_plus=96,
    )
    brief = {name: voice.only(np.arange(len(voice)) < 500) for name, voice in voices.items()}
    report("readers, 5 s of enrolment", room.Class.of(brief, TUNED), tests)
    voices = room.enrol(close)
    report("one_microphone, paper", room.Class.of(room.enrol(close, PAPER), PAPER), room.held_back(close))
    report("one_microphone", room.Class.of(voices, TUNED), room.held_back(close), hnb=86, hnb_plus=98)

    targets = {20: 94.4, 100: 99.5}
    for result in run_study(load_corpus(folder / "readers", TUNED.features), TUNED, seed=0).accuracies:
        if (result.protocol, result.speakers, result.method) == (
            "random",
            30,
            "hnb",
        ) and result.size in targets:
            title = f"readers, the paper's protocol, {result.size} frames: hnb"
            show(title, 100 * result.accuracy, "%", least=targets[result.size])


if __name__ == "__main__":
    main(*sys.argv[1:])
