"""Judging a stream of samples without keeping it."""

from collections.abc import Iterable, Iterator

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.tally import Beliefs, Tally
from hnbapp.speech.features.speech_rows import speech_rows
from hnbapp.speech.models.trained import Models


def identify(
    blocks: Iterable[Floats], models: Models, options: EvidenceOptions, size: int | None
) -> Iterator[Beliefs]:
    """The beliefs at the end of the stream, or at the end of each whole run of ``size`` speech frames."""
    features = (speech.values for speech in speech_rows(blocks, models.preset.features))
    return judge_runs(features, models, options, size)


def judge_runs(
    features: Iterable[Floats], models: Models, options: EvidenceOptions, size: int | None
) -> Iterator[Beliefs]:
    """The same, from the frames' features."""
    latest = None
    for latest in weigh_runs(features, models, options, size):
        if latest.verdict().frames == size:
            yield latest
    if latest and not size:
        yield latest


def weigh_runs(
    features: Iterable[Floats], models: Models, options: EvidenceOptions, size: int | None
) -> Iterator[Beliefs]:
    """The beliefs after every frame, piece by piece. They start afresh after each ``size`` frames."""
    tally = Tally(models, options)
    for rows in features:
        cuts = range(size - tally.count, len(rows), size) if size else []
        for piece in filter(len, np.split(rows, list(cuts))):
            yield tally.add(piece)
            if tally.count == size:
                tally = Tally(models, options)
