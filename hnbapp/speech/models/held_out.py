"""Testing an enrolment on itself: long stretches are held out, with a gap around them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.model import Model
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.hnb_plus import HnbPlus
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.speaker_model import SpeakerModel, cut_into_sets
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

_FOLDS = 3
_GAP_FRAMES = 10
_MOST_HELD_FRAMES = 1000
_STRIDE = 4
# Larger classes are tested in panels of similar pitch, so that the work grows in step with the class.
_PANEL = 40
TRIAL_FRAMES = (20, FRAMES_PER_SECOND)


@dataclass(frozen=True)
class Trials:
    """Held-out runs of one length within one panel."""

    size: int
    panel: Ints
    truth: Ints
    """Places in the panel."""
    sums: dict[str, Floats]
    """Each method's summed log-likelihood, ``[run, place in the panel]``."""


@dataclass(frozen=True)
class HeldOutTest:
    own_lead: Floats
    """How much better than "anyone" HNB+ explains each speaker's unseen frames, in nats a frame."""
    trials: list[Trials]
    judge: SpeakerModel
    """The model that gives the verdict or, if that is too slow to test, the first that was tested."""

    def confusions(self) -> Floats:
        """How often the judge took a second of each speaker (row) for each speaker (column)."""
        counts = np.zeros((len(self.own_lead),) * 2)
        for trials in self.trials:
            if trials.size == FRAMES_PER_SECOND:
                named = trials.sums[self.judge.key].argmax(axis=1)
                np.add.at(counts, (trials.panel[trials.truth], trials.panel[named]), 1)
        return counts


def stretch(length: int, fold: int, folds: int) -> tuple[Bools, Bools]:
    """The frames to train on and the frames to hold out, which a gap keeps apart."""
    frames, start, end = np.arange(length), length * fold // folds, length * (fold + 1) // folds
    gap = min(_GAP_FRAMES, length // (4 * folds))
    return (frames < start - gap) | (frames >= end + gap), (frames >= start) & (frames < end)


def hold_out(
    voices: Sequence[Voice], preset: Preset, trained: Mapping[str, Model], progress: Progress = silent
) -> HeldOutTest | None:
    """Test those of the ``trained`` models that are quick to train again; None if none is."""
    tested = [model for model in preset.models if model.retrain and model.key in trained]
    if not tested:
        return None
    names = preset.features.names
    pitch = [voice.rows[:, names.index("pitch") if "pitch" in names else 0].mean() for voice in voices]
    panels = np.array_split(np.argsort(pitch), -(-len(voices) // _PANEL))
    own_lead, trials = np.zeros(len(voices)), list[Trials]()
    for (panel, fold), _ in steps([(panel, fold) for panel in panels for fold in range(_FOLDS)], progress):
        masks = [(voices[index], *stretch(len(voices[index]), fold, _FOLDS)) for index in panel]
        training = [voice.only(train) for voice, train, _ in masks]
        smaller = {m.key: m.retrain(trained[m.key], training) for m in tested if m.retrain}
        leads, scores = _test(
            smaller, [voice.rows[held][:_MOST_HELD_FRAMES:_STRIDE] for voice, _, held in masks]
        )
        own_lead[panel] += leads / _FOLDS
        trials += _trials(panel, scores)
    return HeldOutTest(own_lead, trials, preset.verdict if preset.verdict in tested else tested[0])


def _test(models: Mapping[str, Model], stretches: list[Floats]) -> tuple[Floats, list[dict[str, Floats]]]:
    """For each held-out stretch: its own model's mean lead over "anyone", and every model's scores."""
    leads, scores = np.zeros(len(stretches)), [dict[str, Floats]() for _ in stretches]
    for place, rows in enumerate(stretches):
        for key, model in models.items():
            if isinstance(model, HnbPlus):
                answers = model.answer(rows)
                leads[place] = np.mean(answers.speakers[:, place] - answers.anyone)
                scores[place][key] = answers.speakers
            else:
                scores[place][key] = model.log_likelihood(rows)
    return leads, scores


def _trials(panel: Ints, scores: list[dict[str, Floats]]) -> Iterator[Trials]:
    for size in TRIAL_FRAMES:
        sums = {
            key: [cut_into_sets(each[key], size // _STRIDE).sum(axis=1) * _STRIDE for each in scores]
            for key in scores[0]
        }
        truth = np.repeat(np.arange(len(panel)), [len(runs) for runs in next(iter(sums.values()))])
        yield Trials(size, panel, truth, {key: np.concatenate(runs) for key, runs in sums.items()})
