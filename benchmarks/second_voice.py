"""Noticing a second voice under one name: python -m benchmarks.second_voice CORPORA

The speakers and the hall are ones that scripts/fit_same_voice.py has not heard. That script uses the trials
below on its own speakers. The hall and the homes are simulated, for 15 of the speakers.

The warning compares how the features of two stretches of speech vary together, which a microphone hardly
changes. It needs 2 s of speech on each side, and does not compare narrow-band sound with full-band sound.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import hall, scenes
from benchmarks.hall import Scene
from benchmarks.measure import show
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.classes.recording_check import frames_of
from hnbapp.speech.classes.same_voice import Constants, Voiceprint, clues, fitted, rows_of
from hnbapp.speech.classes.speaker_turns import BLOCK_FRAMES, oddest_turn, turn_around

Speech = dict[str, Floats]
"""Each speaker's ``[speech frame, feature]``."""

SECONDS = 25
_SEED = 11
_PAIRS = {
    "as recorded": ("enrol", "test"),
    "another chapter": ("enrol", "other_chapter"),
    "both in a hall": ("enrol_hall", "lectern"),
    "at home, then in a hall": ("enrol_home", "lectern"),
}
_ROUNDS = 4


def analysed(scene: Scene, part: str) -> Speech:
    return {
        name: rows_of(frames_of(sound[: SECONDS * RATE].astype(np.float32)))
        for name, sound in scene[part].items()
    }


def conversations(speech: Speech, rng: np.random.Generator) -> Iterator[tuple[Floats, slice]]:
    """Each speaker has 3 to 8 s between two other people's 1.5 to 8 s. With where their own frames lie."""
    for name, rows in speech.items():
        first, last = rng.choice([other for other in speech if other != name], 2)
        before = speech[first][: rng.integers(150, 800)]
        own = rows[: rng.integers(300, 800)]
        after = speech[last][-rng.integers(150, 800) :]
        yield np.concatenate([before, own, after]), slice(len(before), len(before) + len(own))


def offers(speech: Speech, constants: Constants, rng: np.random.Generator) -> Iterator[tuple[int, float]]:
    """For a correction inside each conversation: the frames of other people, and the share of the turn."""
    for rows, own in conversations(speech, rng):
        cursor = int(rng.integers(own.start + 2 * BLOCK_FRAMES, own.stop - 2 * BLOCK_FRAMES))
        offer = turn_around(cursor, rows, np.arange(len(rows)), constants)
        right = max(0, min(offer.stop, own.stop) - max(offer.start, own.start))
        yield offer.stop - offer.start - right, right / (own.stop - own.start)


def log_odds_within(rows: Floats, constants: Constants) -> float:
    oddest = oddest_turn(rows, constants)
    return oddest[1] if oddest else -np.inf


def _per_cent(title: str, outcomes: list[bool]) -> None:
    show(f"{title} (of {len(outcomes)}), %", 100 * float(np.mean(outcomes)), "")


def _show_pairs(heard: list[dict[str, Speech]], constants: Constants) -> None:
    for title, (first, second) in _PAIRS.items():
        warned: dict[bool, list[bool]] = {True: [], False: []}
        for parts in (each for each in heard if second in each and first in each):
            ones, others = (
                {name: Voiceprint.of(rows, constants) for name, rows in parts[part].items()}
                for part in (first, second)
            )
            for name, one in ones.items():
                for other_name, other in others.items():
                    log_odds = float(clues(one, other) @ constants.weights)
                    warned[name == other_name].append(log_odds > constants.plainly_two)
        _per_cent(f"{title}: two people's recordings get a warning", warned[False])
        _per_cent(f"{title}: one person's do", warned[True])


def _show_turns(rooms: list[Speech], constants: Constants) -> None:
    rng, limit = np.random.default_rng(_SEED), constants.plainly_two_within
    mixed = [rows for speech in rooms for rows, _ in conversations(speech, rng)]
    single = [rows for speech in rooms for rows in speech.values()]
    _per_cent("a conversation gets a warning", [log_odds_within(rows, constants) > limit for rows in mixed])
    _per_cent("one person's recording does", [log_odds_within(rows, constants) > limit for rows in single])
    found = [each for speech in rooms for _ in range(_ROUNDS) for each in offers(speech, constants, rng)]
    _per_cent("a correction offers over 0.25 s of others", [wrong > BLOCK_FRAMES for wrong, _ in found])
    show("share of the turn that it offers, %", 100 * float(np.mean([share for _, share in found])), "")
    alone = [turn_around(250, rows[:500], np.arange(500), constants) for rows in single if len(rows) >= 500]
    shares = [(turn.stop - turn.start) / 500 for turn in alone]
    show("share that it offers of 5 s by one person alone, %", 100 * float(np.mean(shares)), "")


def main(corpora: str) -> None:
    heard = {}
    for corpus in ("one_microphone", "learners", "readers", "studio"):
        scene = scenes.recorded(Path(corpora), corpus)
        names = set(scene["enrol"])
        if corpus != "studio":
            names -= set(scenes.for_fitting(scene["enrol"]))
        if corpus == "one_microphone":
            scene |= scenes.played(corpus, scene, hall.scene, _SEED)
        parts = {part for pair in _PAIRS.values() for part in pair} & set(scene)
        scene = {
            part: {name: scene[part][name] for name in sorted(names & set(scene[part]))} for part in parts
        }
        heard[corpus] = {part: analysed(scene, part) for part in parts}
    _show_pairs(list(heard.values()), fitted())
    # In each of these, all the speakers share a microphone.
    rooms = [heard["one_microphone"]["test"], heard["one_microphone"]["lectern"], heard["studio"]["test"]]
    _show_turns(rooms, fitted())


if __name__ == "__main__":
    main(*sys.argv[1:])
