"""HNB+: a model of each speaker that keeps correlations, with one unknown microphone for the whole set."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.correlated import CellMoments, Cells, average_covariances, regularised
from hnbapp.bayes.shared_offset import OffsetMixture, Quadratic
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.constants import Population, population_of
from hnbapp.speech.models.speaker_model import (
    RECENT_FRAMES,
    Match,
    SetScores,
    SpeakerModel,
    cut_into_sets,
)

STEP_FRAMES = 10
"""The microphone is estimated afresh after every so many frames."""

_FREEDOM = 12
_FRAME_WEIGHT = 0.035
# A speaker's covariance borrows from the class's, and the class's from the population's.
_BORROWED_FRAMES, _POPULATION_FRAMES = 80, 1000
_RIDGE = 0.03
# Under the tuned features these are the tilt, the loudness and c2: dark or bright, loud or soft, and so on.
_HALVED_BY = 0, -3, 1
_CHANGES = "noise", "echo", "narrow"
_PIECE_VALUES = 200_000


def cell_moments(voice: Voice) -> CellMoments:
    """The counting pass. The frames as enrolled are halved three times over, and those of each copy once."""
    cells = [voice.rows]
    for feature in _HALVED_BY:
        cells = [half for rows in cells for half in _halves(rows, feature % rows.shape[1])]
    return CellMoments.of(cells + [half for copy in voice.copies for half in _halves(copy.features, 0)])


def cell_changes(voice: Voice) -> np.ndarray:
    """``[cell]``: the ``Change`` of the copy that each one holds, or "" for the frames as enrolled."""
    return np.array([""] * 2 ** len(_HALVED_BY) + [copy.change for copy in voice.copies for _ in range(2)])


def _halves(rows: Floats, feature: int) -> tuple[Floats, Floats]:
    above = rows[:, feature] * len(rows) > rows[:, feature].sum()
    return rows.compress(above, axis=0), rows.compress(~above, axis=0)


class HnbPlus:
    """A mixture for each speaker, and after them one for "anyone"."""

    def __init__(self, voices: Sequence[Voice], people: Population | None = None) -> None:
        moments, changes = [cell_moments(voice) for voice in voices], cell_changes(voices[0])
        people = people or population_of(voices[0], len(changes)) or Population.of_class(moments)
        usual = average_covariances(moments, people.within, _POPULATION_FRAMES)
        cells = Cells.estimated(moments, usual, borrowed_rows=_BORROWED_FRAMES, ridge=_RIDGE)
        # "Anyone" is the same integral over another unknown that the frames share: the voice itself.
        spread = regularised(people.within + people.between, people.within, _RIDGE)
        # Rebinding frees the first copy of the covariances before the mixture is built.
        cells = cells.joined(Cells(people.weights[None], people.means[None], spread[None]))
        cells.covariances[:] += people.missing_band
        axes = np.array([*[people.microphone_axes] * len(voices), people.voice_axes], np.float32)
        self.mixture = OffsetMixture(cells, axes, freedom=_FREEDOM, weight=_FRAME_WEIGHT)
        self._changed_cells = np.equal.outer(changes, _CHANGES).astype(float)

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(frame | speaker) on the enrolment's own microphone, ``[frame, speaker]``."""
        return self.mixture.log_likelihood(rows)[:, :-1]

    def set_scorer(self, follow: bool) -> "_GrowingSet":
        return _GrowingSet(self, follow)

    def score_sets(self, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
        """For each size, ``[set, speaker]`` for the whole sets cut from ``rows``, all the sets at once."""
        mixture = self.mixture
        extended, distances = mixture.extended(rows), np.moveaxis(mixture.distances(rows), -1, 0)
        plain, scores = self.log_likelihood(rows), []
        for size in sizes:
            if size < STEP_FRAMES or size > len(rows):
                scores.append(cut_into_sets(plain, size).sum(axis=1))
                continue
            sets, apart = cut_into_sets(extended, size), cut_into_sets(distances, size).transpose(2, 0, 3, 1)
            sums, after = mixture.nothing(len(sets)), np.zeros(1)
            offsets = sums.b
            for start in range(0, size, STEP_FRAMES):
                step = slice(start, start + STEP_FRAMES)
                weighed = mixture.weigh(sets[:, step], apart[..., step], mixture.shift(offsets))
                if step.stop > size:
                    after = weighed[0].sum(axis=-1)
                else:
                    sums = sums.plus(mixture.quadratic(sets[:, step], *weighed))
                    offsets = mixture.likeliest(sums)
            scores.append((mixture.score(sums, offsets) + after)[:-1].T)
        return scores

    def standing(self, sums: Quadratic) -> tuple[Floats, Floats]:
        """One set's likeliest offsets, and ``[class, 6]``: its score, then ``Match``'s last five."""
        offsets = self.mixture.likeliest(sums)
        shares = sums.cell_rows[:, 0] / np.maximum(1, sums.cell_rows.sum(axis=-1))
        score, size = self.mixture.score(sums, offsets), np.vecdot(offsets, offsets)
        return offsets, np.column_stack(
            [score, size, np.vecdot(sums.b, offsets) / 2, shares @ self._changed_cells]
        )


class _GrowingSet:
    """Scores each frame at the latest estimate of the microphone. Each whole step renews that estimate."""

    _shift: Floats
    _standings: Floats

    def __init__(self, model: HnbPlus, follow: bool) -> None:
        self._model, self._mixture, self._follow = model, model.mixture, follow
        self._all = self._recent = self._mixture.nothing()
        self._steps: deque[Quadratic] = deque()
        self._count = 0
        self._begin_step()

    def __call__(self, rows: Floats) -> SetScores:
        piece = max(STEP_FRAMES, _PIECE_VALUES // self._mixture.log_heights.size)
        counts = self._count + 1 + np.arange(len(rows))
        parts = [part for at in range(0, len(rows), piece) for part in self._add(rows[at : at + piece])]
        whole, recent = np.concatenate(parts, axis=1)
        in_recent = np.minimum(counts, RECENT_FRAMES + counts % STEP_FRAMES)
        lately = _set_scores(recent, in_recent)
        return lately if self._follow else _set_scores(whole, counts, lately)

    def _add(self, rows: Floats) -> Iterator[Floats]:
        """``[all or recent, frame, class, 6]``, as ``standing`` has it, a step at a time."""
        extended, distances = self._mixture.extended(rows)[None], self._mixture.distances(rows)[:, None]
        start = 0
        while start < len(rows):
            some = slice(start, min(len(rows), start + STEP_FRAMES - self._count % STEP_FRAMES))
            scores, working = self._mixture.weigh(extended[:, some], distances[..., some], self._shift)
            self._pending.append((extended[:, some], scores, working))
            standings = np.repeat(self._standings[:, None], some.stop - start, axis=1)
            standings[..., 0] += scores[:, 0].cumsum(axis=1).T
            self._count, start = self._count + some.stop - start, some.stop
            if self._count % STEP_FRAMES:
                self._standings = standings[:, -1]
            else:
                self._end_step()
                self._begin_step()
                standings[:, -1] = self._standings
            yield standings

    def _end_step(self) -> None:
        extended, scores, working = zip(*self._pending, strict=True)
        joined = np.concatenate(extended, 1), np.concatenate(scores, -1), np.concatenate(working, -1)
        self._steps.append(step := self._mixture.quadratic(*joined))
        self._recent = self._recent.plus(step)
        if len(self._steps) * STEP_FRAMES > RECENT_FRAMES:
            self._recent = self._recent.plus(self._steps.popleft(), -1)
        self._all = self._recent if self._follow or self._count <= RECENT_FRAMES else self._all.plus(step)

    def _begin_step(self) -> None:
        offsets, whole = self._model.standing(self._all)
        recent = whole if self._recent is self._all else self._model.standing(self._recent)[1]
        self._standings, self._shift = np.stack([whole, recent]), self._mixture.shift(offsets)
        self._pending: list[tuple[Floats, Floats, Floats]] = []


def _set_scores(standings: Floats, frames: Ints, recent: SetScores | None = None) -> SetScores:
    scores, *by_speaker = np.moveaxis(standings[:, :-1], -1, 0)
    return SetScores(scores, Match(frames, *standings[:, -1, :3].T, *by_speaker), recent)


HNB_PLUS = SpeakerModel(
    "hnb_plus",
    "HNB+",
    lambda voices, progress: HnbPlus(voices),
    "HNB with a better model of one frame. It keeps correlations between features, and allows for noise, "
    "echo and another microphone.",
    quick=True,
)
