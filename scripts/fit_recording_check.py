"""Choose the thresholds of the recording warnings: python -m scripts.fit_recording_check CORPORA

It writes assets/fitted/recording_check.json from every other speaker of each corpus. It then prints how
many of the other speakers get each warning, in other rooms, from up to 25 s of each.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks import channels, classroom, hall, scenes
from benchmarks.hall import Sounds, unit
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.classes.recording_check import FAULTS, THRESHOLDS_FILE, frames_of, measures

_CORPORA = "one_microphone", "learners", "readers"
_SECONDS, _SPEAKERS_IN_A_HALL = 25, 10
_FIT_SEED, _REPORT_SEED = 0, 11

Measured = dict[tuple[str, str], list[dict[str, float]]]
"""Each speaker's measures, by the kind of recording and the fault that it has, if any."""


def measure(sounds: Sounds, seed: int) -> Measured:
    rng, measured = np.random.default_rng(seed), defaultdict(list)
    for place, (name, sound) in enumerate(sounds.items()):
        if place % _SPEAKERS_IN_A_HALL == 0:
            room, laptop = hall.draw_room(rng, hall.HALL), hall.microphone(rng)
        played = hall.conditions(rng, room, laptop, sound, sound, hall.others(rng, sounds, name))
        for kind, recording in _recordings(sound, played).items():
            samples = (0.7 * recording / np.abs(recording).max()).astype(np.float32)
            measured[kind].append(measures(samples, frames_of(samples)))
    return measured


def _recordings(sound: Floats, played: dict[str, Floats]) -> dict[tuple[str, str], Floats]:
    clipped_at_home = _clipped(played["enrol_home"], 5)
    return {
        ("As it was recorded", ""): sound,
        ("Compressed to AAC", ""): _through_aac(sound),
        ("With loud syllables turned down, as phones do", ""): _levelled(sound),
        ("In a lecture hall, at 0.5 m", ""): played["lectern"],
        ("The same, with other people talking", ""): played["chatter"],
        ("In a small room, at 0.3 to 0.5 m", ""): played["enrol_home"],
        ("In a lecture hall, at 1.5 m", "echo"): played["step_back"],
        ("In a lecture hall, at 4 m", "echo"): played["back_row"],
        ("Through a telephone's band", "narrow"): played["telephone"],
        ("Recorded at 8 kHz", "narrow"): classroom.through_8k(sound),
        ("With 1 % of the samples clipped", "clipped"): _clipped(sound, 1),
        ("In a small room, with 5 % clipped", "clipped"): clipped_at_home,
        ("The same, then compressed to AAC", "clipped"): _through_aac(clipped_at_home),
    }


def _clipped(sound: Floats, per_cent: float) -> Floats:
    limit = np.percentile(np.abs(sound), 100 - per_cent)
    return np.asarray(np.clip(sound, -limit, limit))


def _through_aac(sound: Floats) -> Floats:
    return channels.coded(sound, "aac", "adts", 48_000)


def _levelled(sound: Floats) -> Floats:
    """Above the average level, a rise of 3 dB becomes one of 1 dB."""
    power = ndimage.uniform_filter1d(sound**2, RATE // 20)
    return np.asarray(sound * np.maximum(power, 1) ** (-1 / 3))


def threshold(measured: Measured, fault: str) -> float:
    """The middle of the values that make the fewest mistakes."""
    faulty, sound = (
        np.array(
            [each[fault] for (_, own), found in measured.items() for each in found if (own == fault) == has]
        )
        for has in (True, False)
    )
    tried = np.linspace(np.median(sound), np.median(faulty), 2000)[:, None]
    mistakes = (faulty <= tried).sum(axis=1) + (sound > tried).sum(axis=1)
    return round(float(np.median(tried[mistakes == mistakes.min()])), 2)


def main(corpora: str) -> None:
    fitting: Sounds = {}
    reporting: Sounds = {}
    for corpus in _CORPORA:
        recordings = classroom.load(Path(corpora) / "speech" / corpus)
        sounds = {name: unit(np.concatenate(own)[: _SECONDS * RATE]) for name, own in recordings.items()}
        for name, sound in sounds.items():
            (fitting if name in scenes.for_fitting(sounds) else reporting)[f"{corpus}/{name}"] = sound
    measured = measure(fitting, _FIT_SEED)
    thresholds = {fault: threshold(measured, fault) for fault in FAULTS}
    THRESHOLDS_FILE.write_text(json.dumps(thresholds, indent=2) + "\n", "utf-8")
    for (title, fault), found in measure(reporting, _REPORT_SEED).items():
        counts = [sum(each[key] > limit for each in found) for key, limit in thresholds.items()]
        print("", title, FAULTS[fault].label if fault else "No warning", *counts, "", sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
