"""What the models learn from: the features of one recording, or of all of a speaker's recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.audio import RATE
from hnbapp.progress import Progress, silent
from hnbapp.speech.features.feature_set import Copy, FeatureSet
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import EMPHASIS_GAIN, FRAMES_PER_SECOND, FREQUENCIES, WINDOW

_BLOCK_SAMPLES = 20 * RATE
_LOWEST_HZ = 60


@dataclass(frozen=True, eq=False)
class Voice:
    """Speech under one feature set."""

    features: FeatureSet
    rows: Floats
    """``[speech frame, feature]``."""
    copies: tuple[Copy, ...]
    """The same speech in each of the other conditions that the feature set makes, if any."""
    total_power: Floats
    """``[bin]``: the pre-emphasised spectra of the speech frames, summed."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def seconds(self) -> float:
        return len(self) / FRAMES_PER_SECOND

    def average_spectrum(self) -> tuple[Floats, Floats]:
        """Frequencies in Hz, and the mean power of the speech at each, in dB below its peak."""
        shown = FREQUENCIES >= _LOWEST_HZ
        power = (self.total_power / EMPHASIS_GAIN)[shown] + 1e-20
        return FREQUENCIES[shown], 10 * np.log10(power / power.max())

    @classmethod
    def from_samples(cls, samples: Floats, features: FeatureSet, progress: Progress = silent) -> Self:
        """The voice in these 16 kHz samples. Silence and noise are left out."""
        stream, blocks = FrameStream(), []
        for start in range(0, max(1, len(samples)), _BLOCK_SAMPLES):
            progress(start / max(1, len(samples)))
            block = samples[start : start + _BLOCK_SAMPLES]
            frames = Frames.joined(list(stream.feed(np.pad(block, (0, max(0, WINDOW - len(block)))))))
            power = frames.spectra[:, 0].sum(axis=0)
            blocks.append(cls(features, features.extract(frames), features.copies(frames), power))
        voice = cls.joined(blocks)
        return replace(voice, rows=features.finish(voice.rows)) if features.finish else voice

    @classmethod
    def joined(cls, voices: Sequence[Self]) -> Self:
        if len(voices) == 1:
            return voices[0]
        starts = np.cumsum([0, *map(len, voices[:-1])])
        copies = tuple(
            Copy(
                np.concatenate([copy.frames + start for copy, start in zip(room, starts, strict=True)]),
                np.concatenate([copy.features for copy in room]),
                room[0].change,
            )
            for room in zip(*(voice.copies for voice in voices), strict=True)
        )
        power = np.sum([voice.total_power for voice in voices], axis=0)
        return cls(voices[0].features, np.concatenate([voice.rows for voice in voices]), copies, power)

    def only(self, wanted: Bools) -> Self:
        """The voice with just the frames that are ``wanted``. Its average spectrum stays the whole's."""
        renumbered = np.cumsum(wanted) - 1
        copies = tuple(
            Copy(
                renumbered[copy.frames[wanted[copy.frames]]], copy.features[wanted[copy.frames]], copy.change
            )
            for copy in self.copies
        )
        return replace(self, rows=self.rows[wanted], copies=copies)
