"""Shown against right, on another day's speech: python -m benchmarks.speech_days CORPORA

All 30 readers are enrolled. Those whom no fit has heard read another chapter.
"""

import sys
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks import devices, scenes
from benchmarks.classroom import Class
from benchmarks.measure import show
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.signal.frames import FrameStream

_BRIEF_FRAMES = 400


def report(title: str, pupils: Class, tests: list[tuple[str, np.ndarray]]) -> None:
    for size in (100, 300):
        shown = []
        right = []
        for name, rows in tests:
            for beliefs in pupils.runs([rows], size):
                shown.append(beliefs.verdict().confidence)
                right.append(pupils.names[beliefs.verdict().leader] == name)
        show(f"{title}, {size} frames: HNB+ shows", 100 * float(np.mean(shown)), "%")
        show(f"{title}, {size} frames: HNB+ is right", 100 * float(np.mean(right)), "%")


def main(corpora: str) -> None:
    scene = scenes.recorded(Path(corpora), "readers")
    voices = {name: Voice.from_samples(sound, TUNED.features) for name, sound in scene["enrol"].items()}
    brief = {name: voice.only(np.arange(len(voice)) < _BRIEF_FRAMES) for name, voice in voices.items()}
    later = list(scenes.held_out(scene)["other_chapter"].items())
    # Each reader is heard three times, and the devices take turns.
    moved = [
        (name, device(sound)) for (name, sound), device in zip(3 * later, cycle(devices.UNHEARD.values()))
    ]
    classes = {"Full enrolments": Class.of(voices, TUNED), "4 s enrolments": Class.of(brief, TUNED)}
    for heard, sounds in (("another chapter", later), ("another chapter and device", moved)):
        tests = [(name, TUNED.features.of_samples(FrameStream(), sound)) for name, sound in sounds]
        for enrolled, pupils in classes.items():
            report(f"{enrolled}, {heard}", pupils, tests)


if __name__ == "__main__":
    main(*sys.argv[1:])
