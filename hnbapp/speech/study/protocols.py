"""Dividing speakers' recordings into enrolment and test. No frame's neighbours fall on the other side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.held_out import stretch

FOLDS = 5
_MOST_RANDOM_FRAMES = 1000
_ENROLLED_RECORDINGS = 2


@dataclass(frozen=True)
class SpeakerSplit:
    """One speaker's enrolment, and test rows in the order in which sets are cut from them."""

    enrolment: Voice
    tests: list[Floats]


def as_recordings(recordings: Sequence[Voice]) -> list[Voice]:
    """A lone recording is cut into stretches, with gaps between them."""
    if len(recordings) > 1:
        return list(recordings)
    whole = recordings[0]
    parts = []
    for fold in range(FOLDS):
        _, inside = stretch(len(whole), fold, FOLDS)
        clear_of_previous, _ = stretch(len(whole), (fold - 1) % FOLDS, FOLDS)
        parts.append(whole.only(inside & clear_of_previous))
    return parts


def consecutive(recordings: Sequence[Voice]) -> SpeakerSplit:
    """The classroom: enrol on the first two recordings, and test on the others' frames as they come."""
    count = min(_ENROLLED_RECORDINGS, len(recordings) - 1)
    return SpeakerSplit(Voice.joined(recordings[:count]), [voice.rows for voice in recordings[count:]])


def random_frames(recordings: Sequence[Voice], fold: int, rng: np.random.Generator) -> SpeakerSplit:
    """The paper: up to 1,000 random frames from each of five recordings, one recording held out."""
    drawn = [voice.only(rng.permutation(len(voice)) < _MOST_RANDOM_FRAMES) for voice in recordings[:FOLDS]]
    held = drawn.pop(fold % len(drawn))
    return SpeakerSplit(Voice.joined(drawn), [rng.permutation(held.rows)])
