"""Fit the constants of the speaker models: python -m scripts.fit_speech CORPORA [PRESET ...]

It hears every other speaker of each corpus, as recorded and in the rooms of benchmarks/channels.py. It
writes assets/fitted. It then reports on the other speakers, in other rooms. The sample voices take no part.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import channels, scenes, speech_hall
from benchmarks.scenes import Condition
from hnbapp.arrays import Floats
from hnbapp.bayes.growing_sets import STEP_ROWS
from hnbapp.progress import silent
from hnbapp.speech.features.fingerprint import Fingerprint
from hnbapp.speech.models.clues import clues_from
from hnbapp.speech.models.constants import WEIGHTS_FILE, Population
from hnbapp.speech.models.hnb_plus import HNB_PLUS, HnbPlus
from hnbapp.speech.models.presets import PRESETS, Preset
from hnbapp.speech.models.set_model import SetScores
from scripts.fit_population import fit_population
from scripts.fit_regressions import Trials, fit_another_microphone, fit_someone_new, fit_temperature

_CORPORA = "one_microphone", "learners", "readers"
_SEEDS = range(4)
# The clues about the microphone begin with HNB+'s first step, so one size stands on each side of it.
_SIZES = 1, 3, STEP_ROWS - 1, STEP_ROWS, 30, 100, 300, 600
_CLASSES = {1: 4, 2: 3, 3: 4, 5: 3, 10: 2, 14: 1}
"""How many classes of each size are drawn in each condition."""
_MOST_HEARD, _LEAST_FRAMES = 5, 100
_BRIEF_FRAMES = 400, 900
_IMPORTANCE = {
    "as_recorded": 2,
    "lectern": 2,
    "from_home": 2,
    "other_chapter": 0.5,
    "noise": 0.5,
    "8_khz": 0.3,
}
_MOVED = {
    "as_recorded": 0,
    "lectern": 0,
    "brief": 0,
    "from_home": 1,
    "telephone": 1,
    "8_khz": 1,
    "noise": 1,
    "another_day": 1,
}
_FAR_BEHIND = -1e6


def hear(corpora: Path, preset: str, corpus: str, seed: int) -> list[Condition]:
    source, features = scenes.recorded(corpora, corpus, fitting=True), PRESETS[preset].features
    found = scenes.conditions(scenes.played(corpus, source, channels.varied, seed), features)
    later = scenes.played(corpus, source, channels.another_day, seed)
    found += scenes.conditions(source | later | scenes.spoilt(source["test"], seed), features)
    matched = next(each for each in found if each.title == ("lectern", "as_recorded")[seed % 2])
    frames = _BRIEF_FRAMES[seed // 2 % 2]
    brief = {name: voice.only(np.arange(len(voice)) < frames) for name, voice in matched.voices.items()}
    return [*found, Condition("brief", brief, matched.tests)]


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


def try_classes(
    key: str, conditions: list[Condition], population: Population | None, tested: set[str], seed: int
) -> list[tuple[str, int, Trials]]:
    """Each class is trained alone, as in the app, so that its models learn nothing from the strangers."""
    preset, rng, found = PRESETS[key], np.random.default_rng(seed), []
    for each in conditions:
        speaking = [name for name, rows in each.tests.items() if name in tested and len(rows) > _LEAST_FRAMES]
        for members, heard in _classes(rng, list(each.voices), speaking):
            voices = [each.voices[name] for name in members]
            trained = {
                model.key: HnbPlus(voices, population) if model is HNB_PLUS else model.train(voices, silent)
                for model in preset.models
            }
            enrolled, moved = (
                np.array([len(voice) for voice in voices], float),
                _MOVED.get(each.title, np.nan),
            )
            for name in heard:
                start = rng.integers(max(1, len(each.tests[name]) - _SIZES[-1]))
                rows = each.tests[name][start : start + _SIZES[-1]]
                scores = {m.key: m.over_sets(trained[m.key]).new_set().add(rows) for m in preset.models}
                trials = _trials(
                    preset, scores, members.index(name) if name in members else -1, enrolled, moved
                )
                found.append((each.title, len(trials.truth), trials))
    return found


def _classes(
    rng: np.random.Generator, everyone: list[str], speaking: list[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """A class, and whom it hears: some of its members, and as many strangers."""
    for size, count in _CLASSES.items():
        pairs = min(size, _MOST_HEARD, len(speaking) // 2)
        for _ in range(count):
            heard = rng.permutation(speaking)[: 2 * pairs].tolist()
            others = rng.permutation([name for name in everyone if name not in heard]).tolist()
            yield [*heard[:pairs], *others][:size], heard


def _trials(
    preset: Preset, scores: dict[str, SetScores], truth: int, enrolled: Floats, moved: float
) -> Trials:
    """One trial for each of the sizes that the set reaches."""
    judge = scores[preset.verdict.key]
    at = np.array([size - 1 for size in _SIZES if size <= len(judge.speakers)])
    sums = {key: np.full((len(at), max(_CLASSES)), _FAR_BEHIND) for key in scores}
    for key, each in scores.items():
        sums[key][:, : len(enrolled)] = each.speakers[at] / (at[:, None] + 1)
    clues, ones = {name: each[at] for name, each in clues_from(judge, enrolled).items()}, np.ones(len(at))
    return Trials(ones, clues, np.full(len(at), truth), sums, moved * ones)


def by_size(found: list[tuple[str, int, Trials]]) -> dict[int, Trials]:
    """Each condition counts as much as its importance, however many trials it has."""
    counts = Counter(title for title, _, _ in found)
    trials = Trials.joined(
        [
            replace(each, weights=each.weights * _IMPORTANCE.get(title, 1) / counts[title])
            for title, _, each in found
        ]
    )
    places = np.concatenate([np.arange(sizes) for _, sizes, _ in found])
    return {size: trials.only(places == place) for place, size in enumerate(_SIZES)}


def fit(corpora: Path, preset: Preset, pool: ProcessPoolExecutor) -> dict[str, Any]:
    keys = [(corpus, seed) for corpus in _CORPORA for seed in _SEEDS]
    heard = dict(
        zip(keys, pool.map(partial(hear, corpora, preset.key), *zip(*keys, strict=True)), strict=True)
    )
    tells_microphones, jobs = preset.verdict is HNB_PLUS, []
    if HNB_PLUS in preset.models:
        fit_population([each for conditions in heard.values() for each in conditions]).save(
            preset.features.key
        )
    for seed, (key, conditions) in enumerate(heard.items()):
        population, tested = (
            left_out(heard, *key) if HNB_PLUS in preset.models else (None, set(conditions[0].voices))
        )
        # A preset that cannot notice another microphone is calibrated for the enrolment's own.
        wanted = [each for each in conditions if tells_microphones or _MOVED.get(each.title) != 1]
        jobs.append(pool.submit(try_classes, preset.key, wanted, population, tested, seed))
    trials = by_size([each for job in jobs for each in job.result()])
    fitted: dict[str, Any] = {
        "fitted_for": vars(Fingerprint.of(preset.features)),
        "temperatures": {each.key: fit_temperature(trials, each.key) for each in preset.models},
    }
    if tells_microphones:
        fitted |= {
            "someone_new": fit_someone_new(trials),
            "another_microphone": fit_another_microphone(trials),
        }
    return fitted


def main(corpora: str, *presets: str) -> None:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        for key in presets or [key for key, preset in PRESETS.items() if preset.calibrated]:
            weights[key] = fit(Path(corpora), PRESETS[key], pool)
            WEIGHTS_FILE.write_text(json.dumps(weights).replace("]}, ", "]},\n") + "\n", "utf-8")
    speech_hall.main(corpora)


if __name__ == "__main__":
    main(*sys.argv[1:])
