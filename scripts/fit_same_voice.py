"""Fit the constants that tell one voice from two: python -m scripts.fit_same_voice CORPORA

It writes assets/fitted/same_voice.npz from every other speaker of each corpus, in simulated rooms.
``benchmarks/second_voice.py`` counts the mistakes on the other speakers.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import channels, scenes
from benchmarks.second_voice import Speech, analysed, log_odds_within, offers
from hnbapp.arrays import Floats
from hnbapp.speech.classes.same_voice import CONSTANTS_FILE, Constants, Voiceprint, clues, log_covariance
from hnbapp.speech.classes.speaker_turns import BLOCK_FRAMES
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

Session = dict[str, Speech]
"""One corpus under one seed: the speech in each condition."""
Trial = tuple[Floats, bool]
"""The clues for two stretches of speech, and whether they are two voices."""

_CORPORA, _SEEDS = ("one_microphone", "learners", "readers"), (0, 1)
_PAIRS = (
    ("enrol", "test"),
    ("enrol", "other_chapter"),
    ("enrol", "another_day"),
    ("enrol_hall", "lectern"),
    ("enrol_hall", "step_back"),
    ("enrol_hall", "chatter"),
    ("enrol_home", "lectern"),
)
_LEAST_FRAMES, _MOST_FRAMES = 250, 2000
_FOLDS, _NUISANCE_DIRECTIONS = 5, 30
_FALSE_WARNINGS, _FALSE_WARNINGS_WITHIN, _FALSE_JOINS, _MIXED_OFFERS = 0.02, 0.01, 0.005, 0.015
"""The mistakes that each threshold may make on the speakers that it is fitted on."""
_PENALTIES = 20, 30, 45, 60
_JOINING_LOG_ODDS = -4, -3
_ONE_ROOM = "lectern", "step_back", "chatter", "enrol_hall"


def sessions(corpora: Path) -> list[Session]:
    found = []
    for corpus, seed in product(_CORPORA, _SEEDS):
        source = scenes.recorded(corpora, corpus, fitting=True)
        scene = source | scenes.played(corpus, source, channels.varied, seed)
        scene |= scenes.played(corpus, source, channels.another_day, seed)
        parts = {part for pair in _PAIRS for part in pair} & set(scene)
        found.append({part: analysed(scene, part) for part in parts})
    return found


def fit(heard: list[Session]) -> Constants:
    rng = np.random.default_rng(0)
    heard = [{part: _long_enough(session[part]) for part in sorted(session)} for session in heard]
    whole = [rows for session in heard for speech in session.values() for rows in speech.values()]
    whitening = _inverse_root(np.mean([np.cov(rows.T) for rows in whole], axis=0))
    steady = _inverse_root(np.cov(np.concatenate([_drift(rows @ whitening) for rows in whole]).T))
    cropped = [
        {part: {name: _cropped(rows, rng) for name, rows in speech.items()} for part, speech in each.items()}
        for each in heard
    ]
    shapes = defaultdict(list)
    for session in cropped:
        for speech in session.values():
            for name, rows in speech.items():
                shapes[name].append(log_covariance(rows @ whitening))
    nothing = np.zeros(0)
    constants = Constants(whitening, steady, nothing, nothing, nothing, nothing, nothing)

    # The regressions must meet speakers that the directions were not fitted on, as they will in use.
    between: list[Trial] = []
    within: list[Trial] = []
    for fold in range(_FOLDS):
        held_out = sorted(shapes)[fold::_FOLDS]
        others = [np.array(own) for name, own in shapes.items() if name not in held_out]
        without_them = _with_directions(constants, others)
        between += _trials_between(cropped, held_out, without_them)
        within += _trials_within(heard, held_out, without_them, rng)
    weights = _regression(between)
    log_odds, two_voices = np.array([(inputs @ weights, two) for inputs, two in between]).T
    constants = replace(
        _with_directions(constants, [np.array(own) for own in shapes.values()]),
        weights=weights,
        weights_within=_regression(within),
        plainly_two=float(np.quantile(log_odds[two_voices == 0], 1 - _FALSE_WARNINGS)),
        plainly_one=float(np.quantile(log_odds[two_voices == 1], _FALSE_JOINS)),
    )

    return with_joining(with_turns(constants, heard), heard)


def _regression(trials: list[Trial]) -> Floats:
    inputs, two_voices = map(np.array, zip(*trials, strict=True))
    model = LogisticRegression(C=100, fit_intercept=False, class_weight="balanced", solver="newton-cholesky")
    return np.asarray(model.fit(inputs, two_voices).coef_[0])


def _long_enough(speech: Speech) -> Speech:
    return {name: rows for name, rows in speech.items() if len(rows) >= _LEAST_FRAMES}


def _cropped(rows: Floats, rng: np.random.Generator) -> Floats:
    count = min(len(rows), int(rng.integers(_LEAST_FRAMES, _MOST_FRAMES)))
    start = int(rng.integers(len(rows) - count + 1))
    return rows[start : start + count]


def _inverse_root(covariance: Floats) -> Floats:
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors / np.sqrt(values))


def _drift(rows: Floats) -> Floats:
    """How the mean of each second differs from the mean of the recording."""
    seconds = len(rows) // FRAMES_PER_SECOND
    means = rows[: seconds * FRAMES_PER_SECOND].reshape(seconds, FRAMES_PER_SECOND, -1).mean(axis=1)
    return np.asarray((means - means.mean(axis=0)) * np.sqrt(seconds / (seconds - 1)))


def _with_directions(constants: Constants, shapes: list[Floats]) -> Constants:
    """``shapes`` holds each speaker's ``[recording, pair of features]``."""
    differences = np.concatenate([own - own.mean(axis=0) for own in shapes])
    spread = differences.std(axis=0)
    nuisance = np.linalg.eigh(np.cov((differences / spread).T))[1][:, -_NUISANCE_DIRECTIONS:]
    return replace(constants, centre=np.concatenate(shapes).mean(axis=0), spread=spread, nuisance=nuisance)


def _trials_between(heard: list[Session], names: list[str], constants: Constants) -> Iterator[Trial]:
    for session in heard:
        prints = {
            part: {name: Voiceprint.of(speech[name], constants) for name in names if name in speech}
            for part, speech in session.items()
        }
        for first, second in _PAIRS:
            for one, other in product(prints[first], prints.get(second, ())):
                yield clues(prints[first][one], prints[second][other]), one != other


def _trials_within(
    heard: list[Session], names: list[str], constants: Constants, rng: np.random.Generator
) -> Iterator[Trial]:
    """The beginning of one recording against the end of the same one, or of another in the same room."""
    for session, part in product(heard, _ONE_ROOM):
        beginnings, ends = {}, {}
        for name in (name for name in names if name in session[part]):
            rows = session[part][name]
            first, last = np.exp(rng.uniform(np.log(_LEAST_FRAMES / 2), np.log(len(rows) / 2), 2)).astype(int)
            beginnings[name] = Voiceprint.of(rows[:first], constants)
            ends[name] = Voiceprint.of(rows[-last:], constants)
        for one, other in product(beginnings, ends):
            yield clues(beginnings[one], ends[other]), one != other


def with_turns(constants: Constants, heard: list[Session]) -> Constants:
    """The highest penalty at which a correction rarely offers anyone else's speech, and then the warning."""
    for penalty in reversed(_PENALTIES):
        constants = replace(constants, turn_penalty=penalty)
        if _mixed_offers(constants, heard) <= _MIXED_OFFERS:
            break
    single = [rows for each in heard for part in ("lectern", "enrol_home") for rows in each[part].values()]
    oddest = [log_odds_within(rows, constants) for rows in single]
    plain = float(np.quantile(oddest, 1 - _FALSE_WARNINGS_WITHIN, method="higher"))
    return replace(constants, plainly_two_within=max(0, plain))


def with_joining(constants: Constants, heard: list[Session]) -> Constants:
    """Likewise, the highest log-odds under which turns may be joined again."""
    for log_odds in reversed(_JOINING_LOG_ODDS):
        constants = replace(constants, joining_log_odds=log_odds)
        if _mixed_offers(constants, heard) <= _MIXED_OFFERS:
            break
    return constants


def _mixed_offers(constants: Constants, heard: list[Session]) -> float:
    rng = np.random.default_rng(0)
    wrong = [frames for session in heard * 2 for frames, _ in offers(session["lectern"], constants, rng)]
    return float(np.mean(np.array(wrong) > BLOCK_FRAMES))


def save(constants: Constants) -> None:
    arrays = {name: np.asarray(value, np.float32) for name, value in asdict(constants).items()}
    np.savez_compressed(CONSTANTS_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    save(fit(sessions(Path(sys.argv[1]))))
