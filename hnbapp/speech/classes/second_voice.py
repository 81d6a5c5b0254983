"""Noticing that the speech under one name is not all one person's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.classes.same_voice import LEAST_FRAMES, Voiceprint, clues, fitted
from hnbapp.speech.classes.speaker_turns import oddest_turn
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

T = TypeVar("T")
_MOST_COMPARED = 6


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The speech frames of a recording, or of its beginning."""

    label: str
    rows: Floats
    positions: Ints
    is_narrow: bool

    @cached_property
    def voiceprint(self) -> Voiceprint:
        return Voiceprint.of(self.rows, fitted())

    def log_odds_against(self, other: "Excerpt") -> float | None:
        """The log-odds of two different people. None if one is too short, or only one is narrow-band."""
        if min(len(self.rows), len(other.rows)) < LEAST_FRAMES or self.is_narrow != other.is_narrow:
            return None
        return float(clues(self.voiceprint, other.voiceprint) @ fitted().weights)

    def is_plainly_not(self, other: "Excerpt") -> bool:
        log_odds = self.log_odds_against(other)
        return log_odds is not None and log_odds > fitted().plainly_two


def spread_over(items: Sequence[T]) -> list[T]:
    """A few of the items, evenly spaced, which include the first and the last."""
    count = min(len(items), _MOST_COMPARED)
    return [items[round(place)] for place in np.linspace(0, len(items) - 1, count)]


def between_recordings(excerpts: Sequence[Excerpt]) -> str:
    """A sentence on the latest recording that is plainly unlike half or more of the others, if one is."""
    doubts = []
    for excerpt in excerpts:
        judged = [
            each for each in excerpts if each is not excerpt and excerpt.log_odds_against(each) is not None
        ]
        unlike = [each for each in judged if excerpt.is_plainly_not(each)]
        if unlike and 2 * len(unlike) >= len(judged):
            doubts.append((len(unlike), excerpt, unlike[0]))
    if not doubts:
        return ""
    _, odd, usual = max(reversed(doubts), key=lambda doubt: doubt[0])
    if odd.label != usual.label:
        return f"“{odd.label}” sounds like a different person from “{usual.label}”."
    if odd is excerpts[-1]:
        return "The latest recording sounds like a different person from an earlier one."
    return "Two of the recordings sound like different people."


def within_recording(excerpt: Excerpt) -> str:
    """A sentence on where a second voice is heard, if one plainly is."""
    oddest = oddest_turn(excerpt.rows, fitted())
    if oddest is None:
        return ""
    turn, log_odds = oddest
    if log_odds <= fitted().plainly_two_within:
        return ""
    start = excerpt.positions[turn][0] / FRAMES_PER_SECOND
    end = excerpt.positions[turn][-1] / FRAMES_PER_SECOND
    return (
        f"“{excerpt.label}” seems to hold two voices. One of them speaks from {start:.0f} s to {end:.0f} s."
    )
