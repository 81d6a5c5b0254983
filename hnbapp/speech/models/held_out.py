"""Testing an enrolment on itself: long stretches are held out, with a gap around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.hnb_plus import HnbPlus
from hnbapp.speech.models.presets import TUNED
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

    def confusions(self) -> Floats:
        """How often HNB+ took a second of each speaker (row) for each speaker (column)."""
        counts = np.zeros((len(self.own_lead),) * 2)
        for trials in self.trials:
            if trials.size == FRAMES_PER_SECOND:
                named = trials.sums["hnb_plus"].argmax(axis=1)
                np.add.at(counts, (trials.panel[trials.truth], trials.panel[named]), 1)
        return counts


def stretch(length: int, fold: int, folds: int) -> tuple[Bools, Bools]:
    """The frames to train on and the frames to hold out, which a gap keeps apart."""
    frames, start, end = np.arange(length), length * fold // folds, length * (fold + 1) // folds
    gap = min(_GAP_FRAMES, length // (4 * folds))
    return (frames < start - gap) | (frames >= end + gap), (frames >= start) & (frames < end)


def hold_out(voices: Sequence[Voice], whole: HnbPlus, progress: Progress = silent) -> HeldOutTest:
    pitch = [voice.tuned[:, TUNED.feature_names.index("pitch")].mean() for voice in voices]
    panels = np.array_split(np.argsort(pitch), -(-len(voices) // _PANEL))
    own_lead, trials = np.zeros(len(voices)), list[Trials]()
    for (panel, fold), _ in steps([(panel, fold) for panel in panels for fold in range(_FOLDS)], progress):
        leads, scores = _test_fold([voices[index] for index in panel], fold, whole)
        own_lead[panel] += np.divide(leads, _FOLDS)
        trials += _trials(panel, scores)
    return HeldOutTest(own_lead, trials)


def _test_fold(voices: list[Voice], fold: int, whole: HnbPlus) -> tuple[list[float], list[dict[str, Floats]]]:
    """For each held-out stretch: its own model's mean lead over "anyone", and every model's scores."""
    masks = [stretch(len(voice), fold, _FOLDS) for voice in voices]
    training = [voice.only(train) for voice, (train, _) in zip(voices, masks, strict=True)]
    plus, naive = HnbPlus(training, whole.anyone), TUNED.naive_bayes(training)
    leads, scores = [], []
    for place, (voice, (_, held)) in enumerate(zip(voices, masks, strict=True)):
        rows = voice.tuned[held][:_MOST_HELD_FRAMES:_STRIDE]
        answers = plus.answer(rows)
        leads.append(float(np.mean(answers.speakers[:, place] - answers.anyone)))
        scores.append({"hnb_plus": answers.speakers, "hnb": naive.log_likelihood(rows)})
    return leads, scores


def run_sums(scores: Floats, size: int) -> Floats:
    """The sum over each whole run of ``size`` rows."""
    runs = len(scores) // size
    sums: Floats = scores[: runs * size].reshape(runs, size, *scores.shape[1:]).sum(axis=1)
    return sums


def _trials(panel: Ints, scores: list[dict[str, Floats]]) -> Iterator[Trials]:
    for size in TRIAL_FRAMES:
        sums = {key: [run_sums(each[key], size // _STRIDE) * _STRIDE for each in scores] for key in scores[0]}
        truth = np.repeat(np.arange(len(panel)), [len(runs) for runs in sums["hnb"]])
        yield Trials(size, panel, truth, {key: np.concatenate(runs) for key, runs in sums.items()})
