"""Whether two stretches of speech are one person's, with no enrolled class to go by.

A microphone or a room shifts a voice's cepstra, but changes little how they vary together. So speech is
described by the logarithm of its covariance matrix, without the directions in which that differs between
recordings of one person. ``scripts/fit_same_voice.py`` fits the constants.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.resources import ASSETS
from hnbapp.speech.features.tuned import TUNED_FEATURES
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

CONSTANTS_FILE = ASSETS / "fitted" / "same_voice.npz"
LEAST_FRAMES = 2 * FRAMES_PER_SECOND
"""Less speech than this cannot be compared."""

_NAMES = [name for name in TUNED_FEATURES.names if name.startswith("c")] + ["pitch", "voicing"]
COLUMNS = [TUNED_FEATURES.names.index(name) for name in _NAMES]
_PITCH = _NAMES.index("pitch")
_VOICING = _NAMES.index("voicing")
# The covariance of a short stretch is pulled towards everyone's, as if by so many frames.
_PRIOR_FRAMES = 30


@dataclass(frozen=True)
class Constants:
    whitening: Floats
    """``[feature, feature]``: gives the frames of a typical recording unit covariance."""
    steady: Floats
    """``[feature, feature]``: then gives unit covariance to the means of one speaker's seconds of speech."""
    centre: Floats
    spread: Floats
    """``[pair of features]``, as is the centre: how much one person's recordings differ."""
    nuisance: Floats
    """``[pair of features, direction]``: the main directions in which they differ."""
    weights: Floats
    """Of the logistic regression on ``clues``, for two recordings that may come from different rooms."""
    weights_within: Floats
    """The same for two parts of one recording, where a shift in the mean is not the microphone's."""
    plainly_two: float = 0
    """Log-odds above this mean two people: few pairs of one person's recordings reach it."""
    plainly_one: float = 0
    """Log-odds below this mean one person: few pairs of two people's recordings are so low."""
    plainly_two_within: float = 0
    """As ``plainly_two``, for two parts of one recording."""
    turn_penalty: float = 0
    joining_log_odds: float = -np.inf
    """These two are explained in ``speaker_turns.py``."""


@cache
def fitted() -> Constants:
    with np.load(CONSTANTS_FILE) as arrays:
        return Constants(**{name: array[()] for name, array in arrays.items()})


@dataclass(frozen=True)
class Voiceprint:
    """A summary of a stretch of speech. ``shape`` is the logarithm of its covariance."""

    shape: Floats
    """``[pair of features]``."""
    mean: Floats
    log_pitch: float
    frames: int

    @staticmethod
    def of(rows: Floats, constants: Constants) -> "Voiceprint":
        whitened = rows @ constants.whitening
        shape = (log_covariance(whitened) - constants.centre) / constants.spread
        shape -= constants.nuisance @ (shape @ constants.nuisance)
        voiced = rows[:, _VOICING] >= np.median(rows[:, _VOICING])
        log_pitch = float(np.median(rows[voiced, _PITCH]))
        return Voiceprint(shape, whitened.mean(axis=0) @ constants.steady, log_pitch, len(rows))


def rows_of(frames: Frames) -> Floats:
    """``[speech frame, feature]``: the cepstra, pitch and voicing."""
    return TUNED_FEATURES.extract(frames)[:, COLUMNS].astype(float)


def log_covariance(rows: Floats) -> Floats:
    """The upper triangle of the matrix logarithm of the rows' covariance."""
    count, features = rows.shape
    covariance = (count * np.cov(rows.T) + _PRIOR_FRAMES * np.eye(features)) / (count + _PRIOR_FRAMES)
    values, vectors = np.linalg.eigh(covariance)
    logarithm: Floats = (vectors * np.log(values)) @ vectors.T
    return logarithm[np.triu_indices(features)]


def clues(one: Voiceprint, other: Voiceprint) -> Floats:
    """The inputs of the regressions. Their product with the weights is the log-odds of two voices."""
    cosine = one.shape @ other.shape / np.linalg.norm(one.shape) / np.linalg.norm(other.shape)
    shape_distance = np.log1p(np.sum((one.shape - other.shape) ** 2))
    mean_distance = np.log1p(np.sum((one.mean - other.mean) ** 2))
    pitch_distance = abs(one.log_pitch - other.log_pitch)
    shortness = np.log(FRAMES_PER_SECOND / one.frames + FRAMES_PER_SECOND / other.frames)
    return np.array([cosine, shape_distance, mean_distance, pitch_distance, shortness, 1])
