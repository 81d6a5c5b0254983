"""One device for everyone: python -m benchmarks.speech_devices CORPORA

Enrolment and test go through the same device. No fit has heard these devices, or any of these speakers.
The classes are those of speech_hall.py, from the three corpora and from ``one_microphone`` at a lectern.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import devices, hall, scenes
from benchmarks.classroom import Class
from benchmarks.measure import show
from benchmarks.scenes import Condition
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.models.presets import TUNED

SOURCES = ("one_microphone", False), ("learners", False), ("readers", False), ("one_microphone", True)
"""A corpus, and whether it is played at a lectern before it reaches the device."""
_HALL_SEED = 11
_CLASSES = {1: 6, 3: 4, 5: 3, 10: 2}
"""How many classes of each size are drawn."""
_FRAMES = 300
_RUNS = 3


def on_device(corpora: Path, device: str, corpus: str, at_lectern: bool) -> Condition:
    """The corpus's held-out speakers, all through one of the ``UNHEARD`` devices."""
    scene = scenes.recorded(corpora, corpus)
    if at_lectern:
        scene = scenes.held_out(scenes.played(corpus, scene, hall.scene, _HALL_SEED))
        sounds = scene["enrol_hall"], scene["lectern"]
    else:
        scene = scenes.held_out(scene)
        sounds = scene["enrol"], scene["test"]
    (condition,) = scenes.conditions(scenes.on_device(devices.UNHEARD[device], *sounds), TUNED.features)
    return condition


def outcomes(condition: Condition, seed: int) -> Iterator[tuple[str, bool]]:
    """Each class hears its own members, and as many strangers as there are, up to its own size."""
    rng = np.random.default_rng(seed)
    for size, count in _CLASSES.items():
        group = "alone" if size == 1 else "classes"
        for _ in range(count):
            names = rng.permutation(list(condition.voices)).tolist()
            members = names[:size]
            pupils = Class.of(condition.voices, TUNED, members)
            for name in names[: 2 * size]:
                truth = members.index(name) if name in members else NOBODY
                who = "enrolled" if name in members else "strangers"
                for beliefs in pupils.runs([condition.tests[name][: _RUNS * _FRAMES]], _FRAMES):
                    verdict = beliefs.verdict()
                    yield f"{group}: {who} right", verdict.speaker == truth
                    yield f"{group}: {who} sure and wrong", verdict.sure and verdict.speaker != truth
                    yield f"{group}: sure", verdict.sure


def measure(corpora: Path, device: str) -> dict[str, float]:
    """Each figure in per cent, as the mean over the sources."""
    means = defaultdict(list)
    for seed, source in enumerate(SOURCES):
        found = defaultdict(list)
        for name, happened in outcomes(on_device(corpora, device, *source), seed):
            found[name].append(happened)
        for name, values in found.items():
            means[name].append(np.mean(values))
    return {name: 100 * float(np.mean(values)) for name, values in means.items()}


def report(title: str, figures: dict[str, float], *, least: float | None) -> None:
    show(f"{title}: enrolled named", figures["enrolled right"], "%", least=least)
    show(f"{title}: strangers refused", figures["strangers right"], "%", least=least)
    show(f"{title}: sure", figures["sure"], "%")
    for who in ("enrolled", "strangers"):
        show(f"{title}: sure and wrong about {who}", figures[f"{who} sure and wrong"], "%", most=3)


def main(corpora: str) -> None:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        found = list(pool.map(partial(measure, Path(corpora)), devices.UNHEARD))
    for device, figures in zip(devices.UNHEARD, found, strict=True):
        report(device, _of_group(figures, "classes"), least=90)
    pooled = {name: float(np.mean([figures[name] for figures in found])) for name in found[0]}
    report("a class of one, over all the devices", _of_group(pooled, "alone"), least=None)


def _of_group(figures: dict[str, float], group: str) -> dict[str, float]:
    return {
        name.removeprefix(f"{group}: "): value for name, value in figures.items() if name.startswith(group)
    }


if __name__ == "__main__":
    main(*sys.argv[1:])
