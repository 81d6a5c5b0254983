"""HNB+ as a set model: all the frames of a set share one unknown microphone, which is integrated out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.growing_sets import STEP_ROWS, GrowingSets, RunningSums
from hnbapp.bayes.shared_offset import OffsetMixture, Quadratic
from hnbapp.speech.models.set_model import (
    RECENT_FRAMES,
    ClassTraits,
    GrowingSet,
    OffsetFit,
    SetScores,
    VoiceMatch,
    cut_into_sets,
)

SPEAKERS = slice(-2)
ANYONE = -2
PUBLIC = -1
"""Where the enrolled speakers and the two models of anyone stand among the mixture's classes."""

_RECENT_STEPS = RECENT_FRAMES // STEP_ROWS
# So many distances at a time fit in the processor's cache.
_PIECE_VALUES = 200_000


class SharedMicrophone:
    def __init__(self, mixture: OffsetMixture, changes: np.ndarray, traits: ClassTraits) -> None:
        """``changes`` is ``cell_changes``: what has happened to the frames in each cell."""
        self.mixture = mixture
        self._traits = traits
        self._changed_cells = np.equal.outer(changes, ("noise", "echo", "narrow")).astype(float)

    def new_set(self, follow: bool = False) -> GrowingSet:
        return _LiveSet(self, follow)

    def score_set(self, rows: Floats) -> Floats:
        (scores,) = self.score_sets(rows, [len(rows)])
        return np.asarray(scores[0])

    def score_sets(self, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
        mixture = self.mixture
        extended = mixture.extended(rows)
        by_frame = np.moveaxis(mixture.distances(rows), -1, 0)
        without_offset = mixture.log_likelihood(rows)[:, SPEAKERS]
        scores = []
        for size in sizes:
            if STEP_ROWS <= size <= len(rows):
                sets = GrowingSets(mixture, len(rows) // size)
                sets.add(cut_into_sets(extended, size), cut_into_sets(by_frame, size).transpose(2, 0, 3, 1))
                scores.append(sets.scores()[SPEAKERS].T)
            else:
                # Until the first step ends, the microphone is taken to be the enrolment's.
                scores.append(cut_into_sets(without_offset, size).sum(axis=1))
        return scores

    def fit(self, sums: Quadratic, offsets: Floats) -> OffsetFit:
        """How each speaker, and anyone, explains the sets that have these sums and likeliest offsets."""
        shares = sums.cell_rows / np.maximum(1, sums.cell_rows.sum(axis=-1, keepdims=True))
        noisy, echoing, narrow = (shares @ self._changed_cells).T
        return OffsetFit(
            score=self.mixture.score(sums, offsets).T,
            offset=np.vecdot(offsets, offsets).T,
            gain=np.vecdot(sums.b, offsets).T / 2,
            noisy=noisy,
            echoing=echoing,
            narrow=narrow,
        )

    def scores(self, fit: OffsetFit, since_step: Floats, frames: Ints) -> SetScores:
        """From the ``fit`` at each set's last whole step, and the log-likelihood of its frames since then."""
        fit = replace(fit, score=fit.score + since_step)
        speakers = fit.of_hypotheses(SPEAKERS)
        match = VoiceMatch(
            frames, speakers, fit.of_hypotheses(ANYONE), fit.of_hypotheses(PUBLIC), self._traits
        )
        return SetScores(speakers.score, match)


class _LiveSet:
    """One set, with its scores after every frame: for the whole set, and for its recent frames alone."""

    def __init__(self, model: SharedMicrophone, follow: bool) -> None:
        self._model = model
        self._follow = follow
        self._set = GrowingSets(model.mixture, latest_steps=_RECENT_STEPS if follow else None)
        empty = self._set.last_step
        self._recent_sums = RunningSums(empty.total, _RECENT_STEPS)
        self._whole = model.fit(empty.total, empty.offsets)
        self._recent = self._whole

    def add(self, rows: Floats) -> SetScores:
        mixture = self._model.mixture
        # How many frames the set holds after each of these.
        counts = self._set.rows + 1 + np.arange(len(rows))
        # Each frame takes the fit at the latest whole step, and adds the frames since then.
        latest_step = counts // STEP_ROWS - self._set.rows // STEP_ROWS
        whole = [self._whole]
        recent = [self._recent]
        since_step = []
        piece_frames = max(STEP_ROWS, _PIECE_VALUES // mixture.log_heights.size)
        for start in range(0, len(rows), piece_frames):
            piece = rows[start : start + piece_frames]
            steps, sums = self._set.add(mixture.extended(piece)[None], mixture.distances(piece)[:, None])
            since_step.append(sums[:, 0].T)
            if steps:
                totals = Quadratic.side_by_side([step.total for step in steps])
                whole.append(self._model.fit(totals, np.hstack([step.offsets for step in steps])))
                recent.append(whole[-1] if self._follow else self._recent_fit([step.own for step in steps]))
        at_steps = OffsetFit.joined(whole)
        recent_at_steps = OffsetFit.joined(recent)
        if latest_step[-1]:
            self._whole = at_steps.of_sets(latest_step[-1:])
            self._recent = recent_at_steps.of_sets(latest_step[-1:])

        added = np.concatenate(since_step)
        recent_counts = np.minimum(counts, RECENT_FRAMES + counts % STEP_ROWS)
        recent_scores = self._model.scores(recent_at_steps.of_sets(latest_step), added, recent_counts)
        if self._follow:
            return recent_scores
        return replace(self._model.scores(at_steps.of_sets(latest_step), added, counts), recent=recent_scores)

    def _recent_fit(self, steps: list[Quadratic]) -> OffsetFit:
        totals = []
        for step in steps:
            self._recent_sums.add(step)
            totals.append(self._recent_sums.total)
        sums = Quadratic.side_by_side(totals)
        return self._model.fit(sums, self._model.mixture.likeliest(sums))
