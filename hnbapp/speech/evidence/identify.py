"""Judging a stream of samples without keeping it, for the command line and the benchmarks."""

from collections.abc import Iterable, Iterator

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.tally import Beliefs, Tally
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream


def identify(
    blocks: Iterable[Floats], models: Models, options: EvidenceOptions, size: int | None
) -> Iterator[Beliefs]:
    """The beliefs at the end of the stream, or at the end of each whole run of ``size`` speech frames."""
    stream = FrameStream()
    return judge_runs(
        (models.preset.features.of_samples(stream, block) for block in blocks), models, options, size
    )


def judge_runs(
    features: Iterable[Floats], models: Models, options: EvidenceOptions, size: int | None
) -> Iterator[Beliefs]:
    tally, latest = Tally(models, options), None
    for rows in features:
        cuts = range(size - tally.count, len(rows), size) if size else []
        for piece in filter(len, np.split(rows, list(cuts))):
            latest = tally.add(piece)
            if tally.count == size:
                yield latest
                tally = Tally(models, options)
    if latest and not size:
        yield latest
