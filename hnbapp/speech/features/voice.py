"""What the models learn from: the features of one recording, or of all of a speaker's recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.audio import RATE
from hnbapp.progress import Progress, silent
from hnbapp.speech.features.lpc_features import TO_LAGS, features_from_lags, paper_features
from hnbapp.speech.features.rooms import NARROW_BAND, NOISES, STRIDE, Copy, noisy_copy
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND, WINDOW

_BLOCK_SAMPLES = 20 * RATE
_NARROW_TO_LAGS = NARROW_BAND[:, None] * TO_LAGS


@dataclass(frozen=True, eq=False)
class Voice:
    paper: Floats
    tuned: Floats
    """``[speech frame, feature]`` under each preset."""
    copies: tuple[Copy, ...]
    """The tuned features over a narrow line, then in each of ``NOISES``."""

    def __len__(self) -> int:
        return len(self.tuned)

    @property
    def seconds(self) -> float:
        return len(self) / FRAMES_PER_SECOND

    @classmethod
    def from_samples(cls, samples: Floats, progress: Progress = silent) -> Self:
        stream, blocks = FrameStream(), []
        for start in range(0, max(1, len(samples)), _BLOCK_SAMPLES):
            progress(start / max(1, len(samples)))
            block = samples[start : start + _BLOCK_SAMPLES]
            blocks.append(cls._from_block(stream, np.pad(block, (0, max(0, WINDOW - len(block))))))
        return cls.joined(blocks)

    @classmethod
    def joined(cls, voices: Sequence[Self]) -> Self:
        if len(voices) == 1:
            return voices[0]
        starts = np.cumsum([0, *map(len, voices[:-1])])
        copies = tuple(
            Copy(
                np.concatenate([copy.frames + start for copy, start in zip(room, starts, strict=True)]),
                np.concatenate([copy.features for copy in room]),
            )
            for room in zip(*(voice.copies for voice in voices), strict=True)
        )
        return cls(
            np.concatenate([v.paper for v in voices]), np.concatenate([v.tuned for v in voices]), copies
        )

    def only(self, wanted: Bools) -> Self:
        """The voice with just the frames that are ``wanted``."""
        renumbered = np.cumsum(wanted) - 1
        copies = tuple(
            Copy(renumbered[copy.frames[wanted[copy.frames]]], copy.features[wanted[copy.frames]])
            for copy in self.copies
        )
        return type(self)(self.paper[wanted], self.tuned[wanted], copies)

    @classmethod
    def _from_block(cls, stream: FrameStream, samples: Floats) -> Self:
        paper, lags, narrow_lags, source, energy = map(
            np.concatenate, zip(*map(_measures, stream.feed(samples)), strict=True)
        )
        some = np.arange(0, len(energy), STRIDE)
        narrow = Copy(some, features_from_lags(narrow_lags[some], source[some]))
        noisy = [noisy_copy(noise, lags, source, energy) if len(energy) else narrow for noise in NOISES]
        return cls(paper, features_from_lags(lags, source), (narrow, *noisy))


def _measures(frames: Frames) -> tuple[Floats, ...]:
    """What a voice needs of some frames, which is far smaller than their spectra."""
    lags = frames.spectra @ TO_LAGS, frames.spectra @ _NARROW_TO_LAGS
    return paper_features(frames), *lags, frames.source, frames.energy
