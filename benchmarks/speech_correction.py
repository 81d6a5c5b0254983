"""Putting a verdict right, and noticing a new speaker: python -m benchmarks.speech_correction CORPORA

The speakers and rooms are those of speech_hall.py, which no fit has heard. Each class has five speakers.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks import hall, scenes
from benchmarks.classroom import Class
from benchmarks.measure import show
from benchmarks.speech_hall import CORPORA, SEEDS
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.tally import Tally
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

_CLASS, _ADDED_SAMPLES, _FRAMES = 5, 6 * RATE, 300

Outcomes = Iterator[tuple[str, float]]


def corrections(voices: dict[str, Voice], added: dict[str, Voice], tests: dict[str, Floats]) -> Outcomes:
    """Each speaker in turn is Ada. ``tests`` holds the class's later speech, and that of some strangers."""

    def verdicts(enrolled: dict[str, Voice]) -> dict[str, list[int]]:
        pupils = Class.of(enrolled, TUNED)
        return {
            name: [each.verdict().speaker for each in pupils.runs([rows[: 2 * _FRAMES]], _FRAMES)]
            for name, rows in tests.items()
        }

    before = verdicts(voices)
    for place, ada in enumerate(voices):
        after = verdicts(voices | {ada: Voice.joined([voices[ada], added[ada]])})
        for when, said in (("before", before), ("after", after)):
            for name, speakers in said.items():
                who = "Ada" if name == ada else "a classmate" if name in voices else "a stranger"
                yield from (
                    (f"{who} is taken for Ada, {when}, %", 100 * (each == place)) for each in speakers
                )


def changes(voices: dict[str, Voice], tests: dict[str, Floats]) -> Outcomes:
    models = Class.of(voices, TUNED).models
    for first, second in pairwise(voices):
        alone = Tally(models, EvidenceOptions()).add(tests[first][:1000]).verdicts["speaker_changed"]
        yield "one speaker for up to 10 s: a change is announced, %", 100 * float(alone.any())
        both = np.concatenate([tests[first][:_FRAMES], tests[second][:_FRAMES]])
        changed = Tally(models, EvidenceOptions()).add(both).verdicts["speaker_changed"][_FRAMES:]
        yield "two speakers: the change is announced within 3 s, %", 100 * float(changed.any())
        if changed.any():
            yield "two speakers: seconds of speech until then", int(changed.argmax()) / FRAMES_PER_SECOND


def trials(corpora: Path, corpus: str, seed: int) -> Outcomes:
    scene = scenes.played(corpus, scenes.recorded(corpora, corpus), hall.scene, seed)
    heard, features = scene["lectern"], TUNED.features
    names = np.random.default_rng(seed).permutation(sorted(heard.keys() - scenes.for_fitting(heard))).tolist()
    added = {name: Voice.from_samples(heard[name][:_ADDED_SAMPLES], features) for name in names}
    tests = {name: features.of_samples(FrameStream(), heard[name][_ADDED_SAMPLES:]) for name in names}
    for group in np.reshape(names, (-1, _CLASS)).tolist():
        at_home, in_hall = (
            {name: Voice.from_samples(scene[part][name], features) for name in group}
            for part in ("enrol_home", "enrol_hall")
        )
        strangers = [name for name in names if name not in group][:_CLASS]
        yield from corrections(at_home, added, {name: tests[name] for name in group + strangers})
        yield from changes(in_hall, tests)


def main(corpora: str) -> None:
    found = defaultdict(list)
    for corpus in CORPORA:
        for seed in SEEDS:
            for title, value in trials(Path(corpora), corpus, seed):
                found[title].append(value)
    for title, values in sorted(found.items()):
        show(title, float(np.mean(values)), "")


if __name__ == "__main__":
    main(*sys.argv[1:])
