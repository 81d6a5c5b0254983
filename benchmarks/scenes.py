"""The corpora as they sound in each condition, and which speakers the constants may be fitted on."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import classroom
from benchmarks.devices import Device
from benchmarks.hall import Scene, Sounds
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.signal.distort import with_noise
from hnbapp.speech.signal.frames import FrameStream

CACHE = Path(tempfile.gettempdir()) / "hnbapp-scenes"
"""Rooms are slow to simulate, so their sound is kept here. Delete it after changing a simulation."""

IN_HALL = {
    "lectern": ("enrol_hall", "lectern"),
    "step_back": ("enrol_hall", "step_back"),
    "back_row": ("enrol_hall", "back_row"),
    "chatter": ("enrol_hall", "chatter"),
    "from_home": ("enrol_home", "lectern"),
    "telephone": ("enrol", "telephone"),
}
AS_RECORDED = {"as_recorded": ("enrol", "test"), "other_chapter": ("enrol", "other_chapter")}
SPOILT = {title: ("enrol", title) for title in ("noise", "8_khz", "another_day")}
ELSEWHERE = {
    "bad_day": ("enrol", "bad_day"),
    "home_and_another_day": ("enrol_home", "another_day"),
}
ON_DEVICE = {
    "shared_device": ("enrol_device", "device"),
    "shared_device_step_back": ("enrol_device", "device_step_back"),
    "device_put_away": ("enrol_device", "no_device"),
}
CONDITIONS = IN_HALL | AS_RECORDED | SPOILT | ELSEWHERE | ON_DEVICE
"""For each condition, the sound that enrols and the sound that tests."""

_TEST_SECONDS = 20


@dataclass(frozen=True)
class Condition:
    title: str
    voices: dict[str, Voice]
    tests: dict[str, Floats]
    """Each speaker's ``[speech frame, feature]``."""


def for_fitting(names: Sounds | dict[str, Voice]) -> list[str]:
    """Every other speaker. The rest are kept for reporting."""
    return sorted(names)[::2]


def held_out(scene: Scene) -> Scene:
    """The scene with only the speakers that no fit has heard. It must hold the whole corpus."""
    fitted = for_fitting(scene["enrol"])
    return {part: {name: own[name] for name in own if name not in fitted} for part, own in scene.items()}


def recorded(corpora: Path, corpus: str, *, fitting: bool = False) -> Scene:
    """The corpus itself: all its speakers, or only those for ``fitting``."""
    recordings = classroom.load(corpora / "speech" / corpus)
    scene = {
        part: {name: np.concatenate(own[files]) for name, own in recordings.items()}
        for part, files in (("enrol", slice(classroom.ENROLLED)), ("test", slice(classroom.ENROLLED, None)))
    }
    if (later := corpora / "speech" / f"{corpus}_other_chapter").exists():
        scene["other_chapter"] = {name: own[0] for name, own in classroom.load(later).items()}
    wanted = for_fitting(scene["enrol"]) if fitting else scene["enrol"]
    return {part: {name: own[name] for name in wanted if name in own} for part, own in scene.items()}


def spoilt(tests: Sounds, seed: int) -> Scene:
    """As the app's Break it would: in noise, and through 8 kHz."""
    decibels, colour = 10 + 5 * (seed % 3), ("white", "pink")[seed % 2]
    return {
        "noise": {
            name: with_noise(sound, decibels, colour=colour, seed=seed) for name, sound in tests.items()
        },
        "8_khz": {name: classroom.through_8k(sound) for name, sound in tests.items()},
    }


def on_device(device: Device, enrolments: Sounds, tests: Sounds) -> Scene:
    """The condition ``shared_device``: everyone enrols and is heard through the one device."""
    return {
        "enrol_device": {name: device(sound) for name, sound in enrolments.items()},
        "device": heard_through(device, tests),
    }


def heard_through(device: Device, tests: Sounds) -> Sounds:
    return {name: device(sound[: _TEST_SECONDS * RATE]) for name, sound in tests.items()}


def played(corpus: str, source: Scene, play: Callable[[Sounds, Sounds, int], Scene], seed: int) -> Scene:
    """The ``recorded`` source in simulated rooms, as 16-bit files would hold it."""
    path = CACHE / f"{play.__name__}-{corpus}-{len(source['enrol'])}-{seed}.npz"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        files = {
            f"{part}/{name}": np.rint(0.7 * 32767 * sound / np.abs(sound).max()).astype(np.int16)
            for part, sounds in play(source["enrol"], source["test"], seed).items()
            for name, sound in sounds.items()
        }
        np.savez(unfinished := path.with_suffix(".part.npz"), allow_pickle=False, **files)
        unfinished.replace(path)
    scene = {"enrol": source["enrol"]}
    with np.load(path) as kept:
        for key, sound in kept.items():
            part, name = key.split("/")
            scene.setdefault(part, {})[name] = sound / np.float32(32768)
    return scene


def conditions(scene: Scene, features: FeatureSet) -> list[Condition]:
    """Every condition that the scene has the sounds for."""
    found = {title: parts for title, parts in CONDITIONS.items() if set(parts) <= set(scene)}
    voices = {
        part: {name: Voice.from_samples(sound, features) for name, sound in scene[part].items()}
        for part in {enrolment for enrolment, _ in found.values()}
    }
    tests = {
        part: {
            name: features.of_samples(FrameStream(), sound[: _TEST_SECONDS * RATE])
            for name, sound in scene[part].items()
        }
        for part in {test for _, test in found.values()}
    }
    return [Condition(title, voices[enrolment], tests[test]) for title, (enrolment, test) in found.items()]
