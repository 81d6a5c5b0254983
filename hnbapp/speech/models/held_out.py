"""Testing an enrolment on itself: long stretches are held out, with a gap around them."""

from collections.abc import Sequence
from itertools import product
from math import ceil

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.set_model import cut_into_sets
from hnbapp.speech.models.speaker_model import SpeakerModel
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

_FOLDS = 3
_GAP_FRAMES = 10
_MOST_HELD_FRAMES = 1000
_STRIDE = 4
# Larger classes are tested in panels of similar pitch, so that the work grows in step with the class.
_PANEL = 40


def stretch(length: int, fold: int, folds: int) -> tuple[Bools, Bools]:
    """The frames to train on and the frames to hold out, which a gap keeps apart."""
    frames = np.arange(length)
    start = length * fold // folds
    end = length * (fold + 1) // folds
    gap = min(_GAP_FRAMES, length // (4 * folds))
    training = (frames < start - gap) | (frames >= end + gap)
    held_out = (frames >= start) & (frames < end)
    return training, held_out


def confusions(voices: Sequence[Voice], model: SpeakerModel, progress: Progress = silent) -> Floats:
    """How often the model took a held-out second of each speaker (row) for each speaker (column)."""
    counts = np.zeros((len(voices), len(voices)))
    names = voices[0].features.names
    pitch_column = names.index("pitch") if "pitch" in names else 0
    pitch = [voice.rows[:, pitch_column].mean() for voice in voices]
    train = model.train_rows_only or model.train
    panels = np.array_split(np.argsort(pitch), ceil(len(voices) / _PANEL))
    for (panel, fold), _ in steps(list(product(panels, range(_FOLDS))), progress):
        masks = {index: stretch(len(voices[index]), fold, _FOLDS) for index in panel}
        fold_model = train([voices[index].only(kept) for index, (kept, _) in masks.items()], silent)
        for index, (_, held) in masks.items():
            by_frame = fold_model.log_likelihood(voices[index].rows[held][:_MOST_HELD_FRAMES:_STRIDE])
            named = cut_into_sets(by_frame, FRAMES_PER_SECOND // _STRIDE).sum(axis=1).argmax(axis=1)
            np.add.at(counts[index], panel[named], 1)
    return counts
