"""A part of scripts/fit_speech.py: what voices and microphones are like in general."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import linalg

from benchmarks.scenes import Condition
from hnbapp.arrays import Floats
from hnbapp.bayes.correlated import CellMoments, average_cells, average_covariances
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.features.warped_lpc import IN_BAND, TUNED_ORDER, WARPED_ANGLES
from hnbapp.speech.models.cells import cell_changes, cell_moments
from hnbapp.speech.models.constants import Population
from hnbapp.speech.signal.windowing import FREQUENCIES

AXES = 16
_ENROLMENTS = "as_recorded", "lectern", "from_home"
_LINES_HZ = (0, 3600), (250, 3400)
"""The band that each narrow copy keeps."""
_MISSING_VARIANCE, _MISSING_SMOOTHNESS = 1.0, 0.1
"""Of the log envelope outside a line's band, and over how many radians it varies together."""


def fit_population(conditions: Sequence[Condition]) -> Population:
    voices = list(
        dict.fromkeys(
            voice for each in conditions if each.title in _ENROLMENTS for voice in each.voices.values()
        )
    )
    moments, changes = [cell_moments(voice) for voice in voices], cell_changes(voices[0])
    within = average_covariances(moments)
    weights, means = average_cells(moments)
    rooms = _shifts(conditions, "from_home", lambda voice: voice.rows)
    lines = _shifts(conditions, "telephone", _over_telephone)
    as_enrolled = within[changes == ""].mean(axis=0)
    narrow = changes == "narrow"
    # A narrow line has a microphone at its far end too.
    axes = np.where(
        narrow[:, None, None], _axes(2 * lines + 0.2 * rooms, as_enrolled), _axes(rooms, as_enrolled)
    )
    voice_axes, between = _voice_axes(moments, means, within)
    missing = np.zeros_like(within)
    missing[narrow] = np.repeat([_missing_band(band, len(as_enrolled)) for band in _LINES_HZ], 2, axis=0)
    return Population(weights, means, within, missing, axes, voice_axes, between)


def _voice_axes(voices: Sequence[CellMoments], means: Floats, within: Floats) -> tuple[Floats, Floats]:
    """The principal axes of the voices' means, all the cells at once, and the covariance left over."""
    apart = np.array([voice.means for voice in voices]) - means
    root = np.linalg.cholesky(within)
    whitened = np.linalg.solve(root, apart[..., None]).reshape(len(voices), -1)
    _, sizes, directions = np.linalg.svd(whitened / np.sqrt(len(voices)), full_matrices=False)
    axes = root @ (directions[:AXES].T * sizes[:AXES]).reshape(*means.shape, AXES)
    return axes, np.einsum("kcf,kcg->cfg", apart, apart) / len(voices) - axes @ axes.mT


def _over_telephone(voice: Voice) -> Floats:
    return [copy.features for copy in voice.copies if copy.change == "narrow"][-1]


def _shifts(conditions: Sequence[Condition], title: str, enrolled: Callable[[Voice], Floats]) -> Floats:
    """The mean of s s', where s is how far a speaker's mean frame moves from the enrolment to the test."""
    shifts = np.array(
        [
            rows.mean(axis=0) - enrolled(each.voices[name]).mean(axis=0)
            for each in conditions
            if each.title == title
            for name, rows in each.tests.items()
        ],
        float,
    )
    return np.asarray(shifts.T @ shifts / len(shifts))


def _axes(shifts: Floats, within: Floats) -> Floats:
    """U, such that U U' is the part of ``shifts`` that is largest beside a speaker's own scatter."""
    sizes, directions = linalg.eigh(shifts, within, subset_by_index=(len(within) - AXES, len(within) - 1))
    return np.asarray(within @ directions * np.sqrt(sizes))


def _missing_band(kept_hz: tuple[int, int], features: int) -> Floats:
    """Cepstra are the cosine transform of the log envelope, so doubt about a part of it is a covariance."""
    angles = np.linspace(0, np.pi, 400)
    hertz = np.interp(angles, WARPED_ANGLES, FREQUENCIES[IN_BAND])
    outside = (hertz < kept_hz[0]) | (hertz > kept_hz[1])
    cosines = np.cos(np.outer(np.arange(1, TUNED_ORDER + 1), angles)) * outside / len(angles)
    doubt = _MISSING_VARIANCE * np.exp(-((np.subtract.outer(angles, angles) / _MISSING_SMOOTHNESS) ** 2) / 2)
    return np.pad(cosines @ doubt @ cosines.T, (0, features - TUNED_ORDER))
