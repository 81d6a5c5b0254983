"""HNB+: a model of each speaker that keeps correlations, with one unknown microphone for the whole set.

``cells.py`` sorts a speaker's frames into cells. Here those become a density for each speaker, to which
``anyone.py`` adds two for a voice that is not enrolled. ``shared_microphone.py`` scores a set with them all.
"""

from collections.abc import Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import Cells, StudentMixture, average_covariances, regularised
from hnbapp.bayes.shared_offset import OffsetMixture
from hnbapp.progress import Progress
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.anyone import anyone_in_public, anyone_like_the_class, traits_of
from hnbapp.speech.models.cells import AS_ENROLLED, cell_changes, cell_moments
from hnbapp.speech.models.constants import Population, population_for
from hnbapp.speech.models.shared_microphone import SPEAKERS, SharedMicrophone
from hnbapp.speech.models.speaker_model import SpeakerModel

_DEGREES_OF_FREEDOM = 12
_FRAME_WEIGHT = 0.035
# A speaker's covariance borrows from the class's, and the class's from the population's.
_BORROWED_FRAMES = 80
_POPULATION_FRAMES = 1000
_RIDGE = 0.03


def _speakers_cells(
    voices: Sequence[Voice], population: Population | None = None
) -> tuple[Cells, Population]:
    """Each speaker's cells, and the population that they borrow from: the fitted one, unless one is given."""
    moments = [cell_moments(voice) for voice in voices]
    population = population or population_for(voices[0].features) or Population.of_class(moments)
    usual = average_covariances(moments, population.within, _POPULATION_FRAMES)
    return Cells.estimated(moments, usual, borrowed_rows=_BORROWED_FRAMES, ridge=_RIDGE), population


def _speakers_alone(voices: Sequence[Voice], progress: Progress) -> StudentMixture:
    """HNB+'s model of one frame, without anyone or the microphone."""
    cells, population = _speakers_cells(voices)
    cells.covariances[:] += population.missing_band
    return StudentMixture(cells, nu=_DEGREES_OF_FREEDOM)


class HnbPlus:
    def __init__(self, voices: Sequence[Voice], population: Population | None = None) -> None:
        cells, population = _speakers_cells(voices, population)
        self._changes = cell_changes(voices[0])

        within = regularised(population.within.copy(), population.within, _RIDGE)
        anyone = anyone_like_the_class(cells, population, within)
        public = anyone_in_public(population, within)
        self._traits = traits_of(cells, population, within, self._changes == AS_ENROLLED)

        # Rebinding frees the first copy of the covariances before the mixture is built.
        cells = Cells.joined([cells, anyone.cells, public.cells])
        cells.covariances[:] += population.missing_band
        axes = np.array([population.microphone_axes] * len(voices) + [anyone.axes, public.axes], np.float32)
        self._mixture = OffsetMixture(cells, axes, nu=_DEGREES_OF_FREEDOM, weight=_FRAME_WEIGHT)

    def log_likelihood(self, rows: Floats) -> Floats:
        """log p(frame | speaker) on the enrolment's own microphone, ``[frame, speaker]``."""
        return self._mixture.log_likelihood(rows)[:, SPEAKERS]

    def over_sets(self) -> SharedMicrophone:
        return SharedMicrophone(self._mixture, self._changes, self._traits)


HNB_PLUS = SpeakerModel(
    "hnb_plus",
    "HNB+",
    lambda voices, progress: HnbPlus(voices),
    "HNB with a better model of one frame. It keeps correlations between features, and allows for noise, "
    "echo and another microphone.",
    quick=True,
    train_rows_only=_speakers_alone,
    over_sets=HnbPlus.over_sets,
    knows_anyone=True,
)
