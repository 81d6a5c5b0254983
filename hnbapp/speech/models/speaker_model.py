"""What a speaker model is, and how any of them scores a set of frames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import Model
from hnbapp.bayes.rules import Fold, RowByRow
from hnbapp.progress import Progress
from hnbapp.speech.features.voice import Voice


@dataclass(frozen=True, eq=False)
class SpeakerModel:
    """A way to model speakers. A new one needs only the first three fields. Name it in a ``Preset``.

    What ``train`` returns has ``log_likelihood(rows)``, from ``[frame, feature]`` to ``[frame, speaker]``.
    A set's score is the sum of that, unless it also has ``set_scorer`` (see the function of that name).
    """

    key: str
    title: str
    train: Callable[[Sequence[Voice], Progress], Model]
    summary: str = ""
    prepare: Callable[[Voice], object] | None = None
    """Slow work on one voice that ``train`` then finds done. The study times it once for each voice."""
    retrain: Callable[[Model, Sequence[Voice]], Model] | None = None
    """From the whole model and parts of the voices to a model of those parts, for the held-out test.

    Leave it out if training is slow."""


@dataclass(frozen=True)
class SetScores:
    """Where a growing set stands after each of some frames."""

    speakers: Floats
    """log p(the set so far | speaker), ``[frame, speaker]``."""
    totals: Mapping[str, Floats] = field(default_factory=dict)
    """Any other running sums, ``[frame, ...]``, from which to tell whether the voice is enrolled at all."""


class SetScorer(Protocol):
    def __call__(self, rows: Floats) -> SetScores:
        """Add ``[frame, feature]`` to the set. The scores must not depend on how the set is cut up."""
        ...


def set_scorer(model: Model, new_fold: Callable[[], Fold] = RowByRow) -> SetScorer:
    """A scorer for one new set: Σ_t log p(x_t | speaker), or the model's own ``set_scorer(new_fold)``.

    A scorer takes one fold for each running sum. In follow mode, a fold forgets the older frames.
    """
    if hasattr(model, "set_scorer"):
        own: SetScorer = model.set_scorer(new_fold)
        return own
    fold = new_fold()
    return lambda rows: SetScores(fold(np.add, model.log_likelihood(rows)))


def score_sets(model: Model, rows: Floats, sizes: Sequence[int]) -> list[Floats]:
    """For each size, the scores ``[set, speaker]`` of the whole sets of that size, cut from ``rows``.

    A model with its own ``set_scorer`` may also have ``score_sets(rows, sizes)``, to do this faster.
    """
    if hasattr(model, "score_sets"):
        own: list[Floats] = model.score_sets(rows, sizes)
        return own
    by_frame = model.log_likelihood(rows)
    scores = [cut_into_sets(by_frame, size).sum(axis=1) for size in sizes]
    if hasattr(model, "set_scorer"):
        for size, of_size in zip(sizes, scores, strict=True):
            for index, one_set in enumerate(cut_into_sets(rows, size)):
                of_size[index] = set_scorer(model)(one_set).speakers[-1]
    return scores


def cut_into_sets(rows: Floats, size: int) -> Floats:
    """From ``[frame, ...]`` to ``[set, size, ...]``. The frames left over are dropped."""
    sets = len(rows) // size
    return rows[: sets * size].reshape(sets, size, *rows.shape[1:])
