"""The two ways to hear: as the paper did, and as measures best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import DiscreteNaiveBayes, train_equal_width
from hnbapp.speech.features.lpc_features import PAPER_NAMES, TUNED_NAMES, paper_features, tuned_features
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.signal.frames import Frames, FrameStream


@dataclass(frozen=True)
class Preset:
    key: str
    feature_names: tuple[str, ...]
    of_frames: Callable[[Frames], Floats]
    of_voice: Callable[[Voice], Floats]
    honest: bool
    """Whether it adds HNB+, calibration and the test for strangers to the published method."""

    def naive_bayes(self, voices: Sequence[Voice]) -> DiscreteNaiveBayes:
        return train_equal_width([self.of_voice(voice) for voice in voices])

    def features(self, stream: FrameStream, samples: Floats) -> Floats:
        """The features of the speech frames that these samples complete."""
        none = np.zeros((0, len(self.feature_names)), np.float32)
        return np.concatenate([none, *map(self.of_frames, stream.feed(samples))])


TUNED = Preset("tuned", TUNED_NAMES, tuned_features, lambda voice: voice.tuned, honest=True)
PAPER = Preset("paper", PAPER_NAMES, paper_features, lambda voice: voice.paper, honest=False)
PRESETS = {preset.key: preset for preset in (TUNED, PAPER)}
