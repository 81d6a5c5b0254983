"""Calibration, strangers and follow mode: python -m benchmarks.speech_honesty CORPORA"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import classroom as room
from benchmarks.measure import calibration_error, show
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

TURN_SAMPLES = 5 * 16_000


def classes(voices: dict[str, Voice], size: int, rounds: int) -> list[room.Class]:
    """Disjoint random classes that cover the speakers, ``rounds`` times over."""
    rng = np.random.default_rng(2)
    groups = [
        group for _ in range(rounds) for group in rng.permutation(list(voices)).reshape(-1, size).tolist()
    ]
    return [room.Class.of(voices, TUNED, group) for group in groups]


def calibration(title: str, groups: list[room.Class], tests: room.Recordings) -> None:
    everything: dict[str, list[float]] = defaultdict(list)
    for size in (20, 100, 300):
        results = defaultdict(list)
        for pupils in groups:
            for truth, name in enumerate(pupils.names):
                for beliefs in pupils.runs(tests.get(name, []), size):
                    for method, shares in beliefs.shares().items():
                        results[method].append((shares.max(), shares.argmax() == truth))
        for method in ("hnb_plus", "hnb", "gmm"):
            confidence, right = np.array(results[method]).T
            error = calibration_error(confidence, right > 0)
            show(f"{title}, {size} frames: calibration error of {method}", error, "", most=0.03)
            everything[method] += list(right[confidence >= 0.99])
    for method, right_when_sure in everything.items():
        show(
            f"{title}: {method} wrong at 99 % or more",
            100 * (1 - float(np.mean(right_when_sure))),
            "%",
            most=1,
        )


def strangers(title: str, groups: list[room.Class], tests: room.Recordings) -> None:
    refused, named = [], []
    for pupils in groups:
        for name, own in tests.items():
            enrolled = name in pupils.names
            said = [beliefs.verdict().speaker for beliefs in pupils.runs(own if enrolled else own[:1], 300)]
            if enrolled:
                named += [speaker == pupils.names.index(name) for speaker in said]
            else:
                refused += [speaker == NOBODY for speaker in said]
    if refused:
        show(f"{title}: strangers refused", 100 * float(np.mean(refused)), "%", least=90)
    show(f"{title}: enrolled named", 100 * float(np.mean(named)), "%", least=90)


def following(title: str, groups: list[room.Class], audio: room.Recordings) -> None:
    delays, refused = [], []
    for pupils in groups:
        run = Run(pupils.models, EvidenceOptions(follow=True))
        for turn in range(2 * len(pupils.names)):
            lap, speaker = divmod(turn, len(pupils.names))
            start = run.count
            run.feed(audio[pupils.names[speaker]][lap][:TURN_SAMPLES])
            verdicts = run.verdicts.between(start, run.count)
            leads = np.flatnonzero(verdicts["leader"] == speaker)
            if turn:
                refused.append(verdicts["sure_at"][verdicts["stranger"]].any())
                delays.append((leads[0] + 1) / FRAMES_PER_SECOND if len(leads) else np.inf)
    show(f"{title}: median speech until a new speaker leads", float(np.median(delays)), "s", most=1)
    show(f"{title}: turns with a false “Someone new”", 100 * float(np.mean(refused)), "%")


def main(corpora: str) -> None:
    for corpus in ("readers", "one_microphone"):
        recordings = room.load(Path(corpora) / "speech" / corpus)
        voices, audio = room.enrol(recordings), room.held_back(recordings)
        tests = room.features(audio, TUNED)
        fives, whole = classes(voices, 5, 3), classes(voices, 30, 1)
        calibration(f"{corpus}, 5 speakers", fives, tests)
        calibration(f"{corpus}, 30 speakers", whole, tests)
        for size, rounds in ((1, 1), (3, 2), (10, 3)):
            strangers(f"{corpus}, {size} enrolled", classes(voices, size, rounds), tests)
        nearly_all = [
            room.Class.of(voices, TUNED, [n for n in voices if n not in out.names]) for out in fives[:6]
        ]
        strangers(f"{corpus}, 25 enrolled", nearly_all, tests)
        following(f"{corpus}, follow mode", fives, audio)
        if corpus == "readers":
            later = room.features(room.load(Path(corpora) / "speech" / "readers_other_chapter"), TUNED)
            strangers("readers, another chapter, 10 enrolled", classes(voices, 10, 3), later)
            calibration("readers, another chapter, 30 speakers", whole, later)


if __name__ == "__main__":
    main(*sys.argv[1:])
