"""Weighing a stream of frames without keeping it: as one set, or as runs of a fixed length."""

from collections.abc import Iterable, Iterator

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.tally import Beliefs, Tally
from hnbapp.speech.models.trained import Models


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
