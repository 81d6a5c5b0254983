"""A user's own function as a feature set."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.convert import peak
from hnbapp.bayes.users_code import UsersCode, name_of
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.signal.frames import Frames
from hnbapp.speech.signal.windowing import FRAME

FeatureFunction = Callable[[Floats], object]

_EXPECTED = (
    f"It is given the samples of many frames, as an array [frame, {FRAME}], and must return finite numbers, "
    "[frame, feature], with a row for every frame. A single feature is a column, as in values[:, None]."
)


def at_full_scale(waveforms: Floats) -> Floats:
    """A copy of one recording's frames, whose largest sample is 1 or -1.

    A class does not keep the level at which it was recorded. So a feature such as energy can compare an
    enrolment with other speech only if both are scaled in one way.
    """
    return waveforms / np.float32(peak(waveforms))


def own_feature_set(function: FeatureFunction, example: Floats) -> FeatureSet:
    """The function is tried on the ``example`` frames at once, to learn how many features it gives."""
    code = UsersCode(f"The feature function {name_of(function)}", _EXPECTED)
    answer = code.call(function, at_full_scale(example))
    count = code.numbers(answer, (len(example), None)).shape[1]
    # A data frame brings its own names.
    titles = list(getattr(answer, "columns", ()))
    if len(titles) != count or not all(isinstance(title, str) for title in titles):
        titles = [f"x{number}" for number in range(1, count + 1)]
    return FeatureSet("own", tuple(titles), _waveforms, finish=_CheckedFunction(function, count, code))


def _waveforms(frames: Frames) -> Floats:
    return frames.waveforms


@dataclass(frozen=True)
class _CheckedFunction:
    function: FeatureFunction
    count: int
    code: UsersCode

    def __call__(self, waveforms: Floats) -> Floats:
        if not len(waveforms):
            return np.zeros((0, self.count))
        answer = self.code.call(self.function, at_full_scale(waveforms))
        return self.code.numbers(answer, (len(waveforms), self.count))
