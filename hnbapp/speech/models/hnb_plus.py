"""HNB+'s frame model: each speaker's kinds of sound, in several rooms, with their correlations kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import CellMoments, Cells, StudentMixture
from hnbapp.bayes.model import log_sum
from hnbapp.bayes.rules import Fold
from hnbapp.speech.classes.sample_class import ENROLLED, sample_voice
from hnbapp.speech.features.rooms import NOISES
from hnbapp.speech.features.tuned import TUNED_FEATURES
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.features.warped_lpc import TUNED_ORDER
from hnbapp.speech.models.speaker_model import SetScorer, SetScores, SpeakerModel, cut_into_sets
from hnbapp.speech.models.strangers import frame_leads

_TILT, _PITCH, _VOICING = map(TUNED_FEATURES.names.index, ("c1", "pitch", "voicing"))
_NOISY_CELLS = 2 * len(NOISES)
_FREEDOM = 12
_BORROWED_FRAMES = 80
_RIDGE = 0.01
_PIECE_FRAMES = 256


@dataclass(frozen=True)
class PlusAnswers:
    speakers: Floats
    """log p(frame | speaker), ``[frame, speaker]``."""
    anyone: Floats
    """log p(frame | some voice or other)."""
    noisy: Floats
    """The probability that the frame was spoken in more noise than the enrolment."""


class HnbPlus:
    def __init__(self, voices: Sequence[Voice], anyone: Cells | None = None) -> None:
        """``anyone`` defaults to a pool of these voices and the sample ones, so it serves a class of one."""
        cells = _cells(voices)
        self.anyone: Cells = anyone or cells.joined(_sample_cells()).pooled(_unheard_variance())
        # Rebinding frees the first copy of the covariances before the mixture is built.
        cells = cells.joined(self.anyone)
        self._mixture = StudentMixture(cells, freedom=_FREEDOM)

    def answer(self, rows: Floats) -> PlusAnswers:
        totals, noisy = [], []
        for start in range(0, max(1, len(rows)), _PIECE_FRAMES):
            cells = self._mixture.cell_log_likelihood(rows[start : start + _PIECE_FRAMES])
            totals.append(log_sum(cells))
            best = np.arange(len(cells)), totals[-1][:, :-1].argmax(axis=1)
            noisy.append(np.exp(cells[best][:, -_NOISY_CELLS:] - totals[-1][best][:, None]).sum(axis=1))
        total = np.concatenate(totals)
        return PlusAnswers(total[:, :-1], total[:, -1], np.concatenate(noisy))

    def log_likelihood(self, rows: Floats) -> Floats:
        return self.answer(rows).speakers

    def set_scorer(self, new_fold: Callable[[], Fold]) -> SetScorer:
        """The sum over frames, with the sums that the test for strangers needs."""
        folds = {key: new_fold() for key in ("speakers", "noisy", "anyone", "leads")}

        def add(rows: Floats) -> SetScores:
            answers = self.answer(rows)
            terms = vars(answers) | {"leads": frame_leads(answers.speakers, answers.anyone)}
            totals = {key: fold(np.add, terms[key]) for key, fold in folds.items()}
            return SetScores(totals.pop("speakers"), totals)

        return add

    def score_sets(self, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
        by_frame = self.log_likelihood(rows)
        return [cut_into_sets(by_frame, size).sum(axis=1) for size in sizes]


HNB_PLUS = SpeakerModel(
    "hnb_plus",
    "HNB+",
    lambda voices, progress: HnbPlus(voices),
    "HNB with a better model of one frame, which keeps correlations between features and allows for noise.",
    retrain=lambda whole, voices: HnbPlus(voices, cast(HnbPlus, whole).anyone),
)


def _cells(voices: Sequence[Voice]) -> Cells:
    moments = [CellMoments.of(_sounds(voice)) for voice in voices]
    return Cells.estimated(moments, borrowed_rows=_BORROWED_FRAMES, ridge=_RIDGE)


def _sounds(voice: Voice) -> list[Floats]:
    """Sort the frames into dark and bright sounds; those as enrolled, also into voiced and breathy."""
    as_enrolled = [part for half in _halves(voice.rows, _TILT) for part in _halves(half, _VOICING)]
    return as_enrolled + [half for copy in voice.copies for half in _halves(copy.features, _TILT)]


def _halves(rows: Floats, feature: int) -> tuple[Floats, Floats]:
    above = rows[:, feature] * len(rows) > rows[:, feature].sum()
    return rows.compress(above, axis=0), rows.compress(~above, axis=0)


@cache
def _sample_cells() -> Cells:
    return _cells([sample_voice(key, TUNED_FEATURES) for key in ENROLLED])


def _unheard_variance() -> Floats:
    """How much further than the pooled voices an unknown voice and microphone may stray."""
    variance = np.zeros(len(TUNED_FEATURES.names))
    variance[:TUNED_ORDER] = 0.04 / np.arange(1, TUNED_ORDER + 1) ** 1.5
    variance[_PITCH] = 0.01
    return variance
