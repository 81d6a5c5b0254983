"""The speech frames of a recording, with their features and their times."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND


@dataclass(frozen=True)
class SpeechRows:
    values: Floats
    """``[speech frame, feature]``."""
    times: Floats
    """When each frame begins, in seconds."""
    waveforms: Floats

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([piece.values for piece in pieces]),
            np.concatenate([piece.times for piece in pieces]),
            np.concatenate([piece.waveforms for piece in pieces]),
        )


def speech_rows(blocks: Iterable[Floats], features: FeatureSet) -> Iterator[SpeechRows]:
    """The speech in these 16 kHz blocks, as soon as its features can be known. No piece is empty."""
    stream = FrameStream()
    pieces = (
        SpeechRows(features.extract(frames), frames.positions / FRAMES_PER_SECOND, frames.waveforms)
        for block in blocks
        for frames in stream.feed(block)
        if len(frames.positions)
    )
    if features.finish is None:
        yield from pieces
    elif everything := list(pieces):
        whole = SpeechRows.joined(everything)
        everything.clear()
        yield replace(whole, values=features.finish(whole.values))
