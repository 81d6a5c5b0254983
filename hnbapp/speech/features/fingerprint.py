"""A record of what a feature set computes, so that constants fitted to it can tell when it has changed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.signal.frames import Frames, FrameStream

# Rounding differs a little from one processor to another.
_TOLERANCE = 2e-3


@dataclass(frozen=True)
class Fingerprint:
    names: list[str]
    copies: list[str]
    """The kind of each changed copy."""
    values: list[float]
    """The features of the last frame of a made-up vowel."""

    @classmethod
    def of(cls, features: FeatureSet) -> Self:
        frames = Frames.joined(list(FrameStream().feed(_vowel())))
        return cls(
            names=list(features.names),
            copies=[copy.change for copy in features.copies(frames)],
            values=features.extract(frames)[-1].astype(float).round(5).tolist(),
        )

    def matches(self, other: Self) -> bool:
        if self.names != other.names or self.copies != other.copies:
            return False
        return bool(np.allclose(self.values, other.values, rtol=0, atol=_TOLERANCE))


def _vowel() -> Floats:
    """A short pause, and then a fading buzz whose pitch rises. It has no random part."""
    seconds = np.arange(RATE // 5) / RATE
    phase = 2 * np.pi * (120 * seconds + 40 * seconds**2)
    harmonics = np.arange(1, 56)
    heights = (1.2 + np.cos(0.7 * harmonics)) / harmonics
    buzz = heights @ np.sin(np.outer(harmonics, phase)) * np.exp(-3 * seconds)
    pause = 1e-3 * buzz[: RATE // 10]
    return np.asarray(0.1 * np.concatenate([pause, buzz]), np.float32)
