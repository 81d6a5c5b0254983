"""Fit the constants of the speaker models: python -m scripts.fit_speech CORPORA [PRESET ...]

It hears every other speaker of each corpus: as recorded, in the rooms of benchmarks/channels.py, and through
the ``FITTED`` devices of benchmarks/devices.py. It writes assets/fitted. The sample voices take no part.
It needs the "rooms" extra, and about half an hour on two cores.
"""

import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import channels, devices, scenes
from benchmarks.scenes import Condition
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.features.fingerprint import Fingerprint
from hnbapp.speech.models.clues import clues_from
from hnbapp.speech.models.constants import WEIGHTS_FILE, Population
from hnbapp.speech.models.hnb_plus import HNB_PLUS
from hnbapp.speech.models.presets import PRESETS, Preset
from scripts.fit_population import fit_population
from scripts.fit_regressions import (
    FAR_BEHIND,
    Trials,
    fit_another_microphone,
    fit_someone_new,
    fit_temperature,
)
from scripts.fit_trials import CLASSES, SIZES, ClassTest, try_classes

_CORPORA = "one_microphone", "learners", "readers"
_SEEDS = range(4)

_SAME_MICROPHONE = "as_recorded", "lectern", "shared_device"
_ANOTHER_MICROPHONE = (
    "from_home",
    "telephone",
    "8_khz",
    "noise",
    "another_day",
    "bad_day",
    "home_and_another_day",
    "device_put_away",
)
"""The other conditions, such as a step back from the laptop, are neither."""

_IMPORTANCE = {
    "as_recorded": 2,
    "lectern": 2,
    "from_home": 2,
    "shared_device": 1.5,
    "back_row": 2,
    "other_chapter": 0.5,
    "noise": 0.5,
    "8_khz": 0.3,
    "shared_device_step_back": 0.2,
    "device_put_away": 0.1,
}
"""How much each condition counts, where it is not 1."""
# On a bad day an enrolled speaker does sound like someone new. Learning that would let every stranger in.
_IMPORTANCE_FOR_SOMEONE_NEW = _IMPORTANCE | {"bad_day": 0.15, "home_and_another_day": 0.15}
_IMPORTANCE_OF_BRIEF = 0.5
# A shared device blurs voices together, and there it is worse to name a stranger than to refuse a member.
# A class of one is given few trials, and has the least to go on.
_IMPORTANCE_OF_STRANGERS = 2.2
_IMPORTANCE_OF_STRANGERS_ALONE = 16


def hear(corpora: Path, preset: str, corpus: str, seed: int) -> list[Condition]:
    features = PRESETS[preset].features
    scene = scenes.recorded(corpora, corpus, fitting=True)
    scene |= scenes.played(corpus, scene, channels.varied, seed)
    if not PRESETS[preset].verdict.knows_anyone:
        # A preset that cannot notice another microphone is calibrated for the enrolment's own.
        del scene["enrol_home"], scene["telephone"]
        return scenes.conditions(scene, features)

    for play in (channels.another_day, channels.bad_day):
        scene |= scenes.played(corpus, scene, play, seed)
    scene |= scenes.spoilt(scene["test"], seed)

    # The devices take turns, so that each meets two corpora as recorded and two in a hall.
    fitted = list(devices.FITTED.values())
    turn = _CORPORA.index(corpus) * len(_SEEDS) + seed
    as_recorded = scenes.on_device(fitted[turn % len(fitted)], scene["enrol"], scene["test"])
    laptop = fitted[(turn + 3) % len(fitted)]
    scene |= scenes.on_device(laptop, scene["enrol_hall"], scene["lectern"])
    scene["device_step_back"] = scenes.heard_through(laptop, scene["step_back"])
    scene["no_device"] = scene["lectern"]
    return scenes.conditions(scene, features) + scenes.conditions(as_recorded, features)


def left_out(
    heard: dict[tuple[str, int], list[Condition]], corpus: str, seed: int
) -> tuple[Population, set[str]]:
    """A population that has not met some of the corpus's speakers, and their names.

    A class may or may not resemble the corpora, so some seeds leave out half the corpus, and some all of it.
    """
    names = list(heard[corpus, seed][0].voices)
    out = set(names[seed::2] if seed < 2 else names)
    others = [
        Condition(each.title, _without(each.voices, out), _without(each.tests, out))
        if own == corpus
        else each
        for (own, _), conditions in heard.items()
        for each in conditions
    ]
    return fit_population(others), out


def _without(by_speaker: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in by_speaker.items() if name not in names}


def by_size(preset: Preset, tests: Sequence[ClassTest], importance: Mapping[str, float]) -> dict[int, Trials]:
    """Each condition counts as much as its importance, however many trials it has."""
    counts = Counter(test.condition for test in tests for _ in test.truth)
    found: dict[int, list[Trials]] = {size: [] for size in SIZES}
    for test in tests:
        weight = importance.get(test.condition, 1) / counts[test.condition]
        for size in test.scores[preset.verdict.key]:
            found[size].append(_trials(preset, test, size, weight))
    return {size: Trials.joined(pieces) for size, pieces in found.items()}


def _trials(preset: Preset, test: ClassTest, size: int, weight: float) -> Trials:
    sets = len(test.truth)
    weights = np.full(sets, weight * _IMPORTANCE_OF_BRIEF if test.is_brief else weight)
    if test.condition == "shared_device":
        is_alone = len(test.enrolled_frames) == 1
        weights[test.truth == NOBODY] *= (
            _IMPORTANCE_OF_STRANGERS_ALONE if is_alone else _IMPORTANCE_OF_STRANGERS
        )
    sums = {key: np.full((sets, max(CLASSES)), FAR_BEHIND) for key in test.scores}
    for key, scores in test.scores.items():
        sums[key][:, : len(test.enrolled_frames)] = scores[size].speakers / size
    clues = clues_from(test.scores[preset.verdict.key][size], test.enrolled_frames)
    return Trials(weights, clues, test.truth, sums, np.full(sets, _has_moved(test.condition)))


def _has_moved(condition: str) -> float:
    if condition in _SAME_MICROPHONE:
        return 0
    return 1 if condition in _ANOTHER_MICROPHONE else np.nan


def regressions(preset: Preset, tests: Sequence[ClassTest]) -> dict[str, Any]:
    trials = by_size(preset, tests, _IMPORTANCE)
    fitted: dict[str, Any] = {
        "fitted_for": vars(Fingerprint.of(preset.features)),
        "temperatures": {model.key: fit_temperature(trials, model.key) for model in preset.models},
    }
    if preset.verdict.knows_anyone:
        fitted["someone_new"] = fit_someone_new(by_size(preset, tests, _IMPORTANCE_FOR_SOMEONE_NEW))
        fitted["another_microphone"] = fit_another_microphone(trials)
    return fitted


def fit(corpora: Path, preset: Preset, pool: ProcessPoolExecutor) -> None:
    keys = [(corpus, seed) for corpus in _CORPORA for seed in _SEEDS]
    found = pool.map(partial(hear, corpora, preset.key), *zip(*keys, strict=True))
    heard = dict(zip(keys, found, strict=True))
    jobs = []
    for seed, (key, conditions) in enumerate(heard.items()):
        if HNB_PLUS in preset.models:
            jobs.append(pool.submit(try_classes, preset.key, conditions, *left_out(heard, *key), seed))
        else:
            jobs.append(
                pool.submit(try_classes, preset.key, conditions, None, set(conditions[0].voices), seed)
            )
    fitted = regressions(preset, [test for job in jobs for test in job.result()])
    if HNB_PLUS in preset.models:
        everything = [each for conditions in heard.values() for each in conditions]
        fit_population(everything).save(preset.features.key)
    save(preset, fitted)


def save(preset: Preset, fitted: dict[str, Any]) -> None:
    weights = json.loads(WEIGHTS_FILE.read_bytes()) | {preset.features.key: fitted}
    WEIGHTS_FILE.write_text(json.dumps(weights).replace("]}, ", "]},\n") + "\n", "utf-8")


def main(corpora: str, *presets: str) -> None:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        for key in presets or [key for key, preset in PRESETS.items() if preset.calibrated]:
            fit(Path(corpora), PRESETS[key], pool)


if __name__ == "__main__":
    main(*sys.argv[1:])
