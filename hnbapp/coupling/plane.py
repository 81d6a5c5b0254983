"""A few vowels on the plane of two formants, with one straight boundary for each pair.

A *place* on the plane is ``[log10 F2, log10 F1]``, with the formants in Hz.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, permutations

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.learners import train_pairs
from hnbapp.coupling.logits import mirrored
from hnbapp.coupling.vowels import WORDS, read_vowels
from hnbapp.errors import InputError

FEWEST_VOWELS = 3
MOST_VOWELS = 4
# Of all sets of three, with either learner, these have the largest patch that lies wholly on the plane.
OPENING_VOWELS = ("had", "who'd", "heard")
OPENING_LEARNER = "logistic"
_MARGIN = 0.04
_PLACES_ON_A_BOUNDARY = 400


@dataclass(frozen=True, eq=False)
class Boundary:
    """The line on which one pair's classifier says 0.5."""

    pair: tuple[int, int]
    places: Floats
    """``[place, 2]``, evenly from one edge of the plane to another."""
    matters: Bools
    """For each place, that no other class beats both of the pair."""

    @property
    def solid_ends(self) -> Floats:
        """The start and then the end of each stretch that matters, ``[place, 2]``."""
        changes = np.flatnonzero(np.diff(self.matters, prepend=False, append=False))
        return np.asarray(self.places[changes.clip(max=len(self.places) - 1)])


@dataclass(frozen=True, eq=False)
class VowelPlane:
    clouds: Sequence[Floats]
    """Each class's training places."""
    weights: Floats
    """``[2, class, class]``"""
    offsets: Floats
    low: Floats
    high: Floats
    """Two opposite corners of the part that is shown."""

    def logits(self, places: Floats) -> Floats:
        """From ``[..., 2]`` to ``[..., class, class]``."""
        return np.asarray(np.tensordot(places, self.weights, 1) + self.offsets)

    def middle_of(self, index: int) -> Floats:
        return np.asarray(np.median(self.clouds[index], axis=0))

    @cached_property
    def boundaries(self) -> list[Boundary]:
        found = []
        for i, j in combinations(range(len(self.clouds)), 2):
            ends = self._where_first_wins(self._corners, i, j)
            ends = ends[np.isclose(self.logits(ends)[:, i, j], 0)]
            places = np.linspace(ends[0], ends[-1], _PLACES_ON_A_BOUNDARY)
            beats_both = (self.logits(places)[:, :, [i, j]] > 0).all(axis=-1)
            found.append(Boundary((i, j), places, np.asarray(~beats_both.any(axis=-1))))
        return found

    @cached_property
    def patches(self) -> list[Floats]:
        """The polygons ``[corner, 2]`` in which three pairs form a cycle, the largest first."""
        found = []
        for a, b, c in _cycles(len(self.clouds)):
            polygon = self._corners
            for winner, loser in ((a, b), (b, c), (c, a)):
                polygon = self._where_first_wins(polygon, winner, loser)
            if len(polygon) >= 3:
                found.append(polygon)
        return sorted(found, key=area, reverse=True)

    @property
    def patch_middle(self) -> Floats:
        """The middle of the largest patch, or of the plane if the pairs form no cycle on it."""
        return np.asarray((self.patches[0] if self.patches else self._corners).mean(axis=0))

    @property
    def _corners(self) -> Floats:
        return np.array([self.low, [self.high[0], self.low[1]], self.high, [self.low[0], self.high[1]]])

    def _where_first_wins(self, polygon: Floats, first: int, second: int) -> Floats:
        """Cut a convex polygon along a pair's boundary, as Sutherland and Hodgman do."""
        leads = self.logits(polygon)[:, first, second]
        kept = []
        for end in range(len(polygon)):
            start = end - 1
            if (leads[start] > 0) != (leads[end] > 0):
                share = leads[start] / (leads[start] - leads[end])
                kept.append(polygon[start] + share * (polygon[end] - polygon[start]))
            if leads[end] > 0:
                kept.append(polygon[end])
        return np.reshape(kept, (-1, 2))


@dataclass(frozen=True)
class Spot:
    """A point among some vowels: all that decides a matrix."""

    vowels: tuple[str, ...]
    learner: str
    f1: int
    f2: int

    @staticmethod
    def at(place: Floats, vowels: tuple[str, ...], learner: str) -> "Spot":
        """The spot at a place, in whole hertz. A place that is off the plane is moved to its edge."""
        plane = train_plane(vowels, learner)
        f2, f1 = np.clip(np.round(10**place), np.ceil(10**plane.low), np.floor(10**plane.high))
        return Spot(vowels, learner, int(f1), int(f2))

    @property
    def plane(self) -> VowelPlane:
        return train_plane(self.vowels, self.learner)

    @property
    def place(self) -> Floats:
        return np.log10([self.f2, self.f1])

    @property
    def logits(self) -> Floats:
        return self.plane.logits(self.place)


def check_vowels(vowels: Sequence[str]) -> None:
    are_different = len(set(vowels)) == len(vowels)
    if not are_different or not FEWEST_VOWELS <= len(vowels) <= MOST_VOWELS:
        raise InputError("Choose three or four different vowels.")


@lru_cache(maxsize=16)
def train_plane(vowels: tuple[str, ...], learner: str) -> VowelPlane:
    """``vowels`` are named by their words. No pair's classifier sees a third vowel, not even for scaling."""
    check_vowels(vowels)
    clouds = [_clouds()[word] for word in vowels]
    count = len(clouds)
    weights = np.zeros((2, count, count))
    offsets = np.zeros((count, count))
    for i, j in combinations(range(count), 2):
        pair = train_pairs([clouds[i], clouds[j]], learner)
        weights[:, i, j] = pair.weights[:, 0, 1]
        offsets[i, j] = pair.logits(np.zeros(2))[0, 1]
    places = np.concatenate(clouds)
    margin = _MARGIN * np.ptp(places, axis=0)
    low = places.min(axis=0) - margin
    high = places.max(axis=0) + margin
    return VowelPlane(clouds, mirrored(weights), mirrored(offsets), low, high)


def cycle_in(logits: Floats) -> tuple[int, int, int] | None:
    """Three classes of which each beats the next, and the last beats the first."""
    for a, b, c in _cycles(len(logits)):
        if min(logits[a, b], logits[b, c], logits[c, a]) > 0:
            return a, b, c
    return None


def undefeated_in(logits: Floats) -> int | None:
    """The class that wins all its pairs."""
    wins = (logits > 0).sum(axis=1)
    return int(wins.argmax()) if wins.max() == len(logits) - 1 else None


def area(polygon: Floats) -> float:
    """By the shoelace formula."""
    x, y = polygon.T
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def _cycles(classes: int) -> list[tuple[int, int, int]]:
    """Every three classes, once in each direction."""
    return [(a, b, c) for a, b, c in permutations(range(classes), 3) if a < min(b, c)]


@cache
def _clouds() -> dict[str, Floats]:
    rows = read_vowels()
    return {
        word: np.log10([[float(row["f2"]), float(row["f1"])] for row in rows if row["vowel"] == vowel])
        for vowel, word in WORDS.items()
    }
