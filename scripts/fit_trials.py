"""A part of scripts/fit_speech.py: classes drawn at random, and how they score what they hear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.scenes import Condition
from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.growing_sets import STEP_ROWS, GrowingSets
from hnbapp.progress import silent
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.constants import Population
from hnbapp.speech.models.hnb_plus import HNB_PLUS, HnbPlus
from hnbapp.speech.models.presets import PRESETS
from hnbapp.speech.models.set_model import SetScores
from hnbapp.speech.models.speaker_model import SpeakerModel

# The clues about the microphone begin with HNB+'s first step, so one size stands on each side of it.
SIZES = 1, 3, STEP_ROWS - 1, STEP_ROWS, 30, 100, 300, 600
CLASSES = {1: 3, 2: 2, 3: 3, 5: 3, 10: 2, 20: 1}
"""How many classes of each size are drawn in each condition."""

_MOST_HEARD = 5
_BRIEF_SHARE = 0.2
_BRIEF_FRAMES = 300, 900
# The longest sets cost as much as all the others together, so only some classes hear them.
_LONGEST_SHARE = 0.35


@dataclass(frozen=True)
class ClassTest:
    """One class, which hears a set of frames from some of its members and from as many strangers."""

    condition: str
    is_brief: bool
    enrolled_frames: Floats
    truth: Ints
    """``[set]``: the speaker's place in the class, or ``NOBODY``."""
    scores: dict[str, dict[int, SetScores]]
    """By model, and then by the number of frames heard."""


def try_classes(
    preset: str, conditions: Sequence[Condition], people: Population | None, tested: set[str], seed: int
) -> list[ClassTest]:
    """Each class is trained alone, as in the app, so that its models learn nothing from the strangers.

    Short enrolments occur in every condition alike, so that shortness cannot stand in for a condition.
    """
    rng = np.random.default_rng(seed)
    enrolments = dict.fromkeys(voice for each in conditions for voice in each.voices.values())
    shortened = {
        voice: voice.only(np.arange(len(voice)) < rng.uniform(*_BRIEF_FRAMES)) for voice in enrolments
    }
    found = []
    for each in conditions:
        speaking = [name for name, rows in each.tests.items() if name in tested and len(rows) >= SIZES[-2]]
        for members, heard in _classes(rng, list(each.voices), speaking):
            is_brief = rng.random() < _BRIEF_SHARE
            voices = [shortened[each.voices[name]] if is_brief else each.voices[name] for name in members]
            sets = _stretches(rng, [each.tests[name] for name in heard])
            found.append(
                ClassTest(
                    condition=each.title,
                    is_brief=is_brief,
                    enrolled_frames=np.array([len(voice) for voice in voices], float),
                    truth=np.array([members.index(name) if name in members else NOBODY for name in heard]),
                    scores={
                        model.key: _scores(model, voices, people, sets) for model in PRESETS[preset].models
                    },
                )
            )
    return found


def _classes(
    rng: np.random.Generator, everyone: list[str], speaking: list[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """A class, and whom it hears: some of its members, and as many strangers."""
    if len(speaking) < 2:
        return
    for size, count in CLASSES.items():
        pairs = min(size, _MOST_HEARD, len(speaking) // 2)
        for _ in range(count):
            heard = rng.permutation(speaking)[: 2 * pairs].tolist()
            others = rng.permutation([name for name in everyone if name not in heard]).tolist()
            # The smallest classes would otherwise count for too little, so they hear everyone twice.
            yield [*heard[:pairs], *others][:size], heard * 2 if size < 3 else heard


def _stretches(rng: np.random.Generator, tests: list[Floats]) -> Floats:
    """``[set, frame, feature]``: an equally long stretch from anywhere in each of the tests."""
    is_longest = rng.random() < _LONGEST_SHARE and min(map(len, tests)) >= SIZES[-1]
    frames = SIZES[-1] if is_longest else SIZES[-2]
    starts = [rng.integers(len(rows) - frames + 1) for rows in tests]
    return np.array([rows[start : start + frames] for rows, start in zip(tests, starts, strict=True)])


def _scores(
    model: SpeakerModel, voices: list[Voice], people: Population | None, sets: Floats
) -> dict[int, SetScores]:
    sizes = [size for size in SIZES if size <= sets.shape[1]]
    if model is HNB_PLUS:
        return _side_by_side(HnbPlus(voices, people), sets, sizes)
    over_sets = model.over_sets(model.train(voices, silent))
    after_each_frame = np.array([over_sets.new_set().add(rows).speakers for rows in sets])
    return {size: SetScores(after_each_frame[:, size - 1].copy()) for size in sizes}


def _side_by_side(trained: HnbPlus, sets: Floats, sizes: list[int]) -> dict[int, SetScores]:
    """The scores that live sets would have, but for all the sets at once, which is three times as fast."""
    model = trained.over_sets()
    extended = model.mixture.extended(sets)
    distances = np.stack([model.mixture.distances(rows) for rows in sets], axis=1)
    growing = GrowingSets(model.mixture, len(sets))
    scores = {}
    for size in sizes:
        more = slice(growing.rows, size)
        growing.add(extended[:, more], distances[..., more])
        fit = model.fit(growing.last_step.total, growing.last_step.offsets)
        scores[size] = model.scores(fit, growing.since_step.T, np.full(len(sets), size))
    return scores
