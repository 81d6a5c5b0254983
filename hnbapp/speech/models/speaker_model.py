"""What a speaker model is: a way to train a model of one frame, and to score a set of frames with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hnbapp.bayes.model import RowModel
from hnbapp.progress import Progress
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.set_model import SetModel, SummedRows


@dataclass(frozen=True, eq=False)
class SpeakerModel:
    """A way to model speakers. A new one needs only the first three fields. Name it in a ``Preset``."""

    key: str
    title: str
    train: Callable[[Sequence[Voice], Progress], RowModel]
    """Gives a row model, whose ``log_likelihood`` goes from ``[frame, feature]`` to ``[frame, speaker]``."""
    summary: str = ""
    prepare: Callable[[Voice], object] | None = None
    """Slow work on one voice that ``train`` then finds done. The study times it once for each voice."""
    quick: bool = False
    """Whether training is quick enough to repeat for the held-out test."""
    train_rows_only: Callable[[Sequence[Voice], Progress], RowModel] | None = None
    """A still quicker ``train`` for that test, whose result need not go through ``over_sets``."""
    over_sets: Callable[[Any], SetModel] = SummedRows
    """Turns what ``train`` gave into a set model."""
    knows_anyone: bool = False
    """Whether its scores come with a ``VoiceMatch``, so that it can tell that a voice is not enrolled."""
    on_feature: Callable[[Any, int], RowModel] | None = None
    """Turns what ``train`` gave into a model of one column of the features."""
