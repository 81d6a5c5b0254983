"""Pairwise classifiers for the enrolled speakers, and their matrix for the speech just heard."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.plane import discriminant_plane
from hnbapp.coupling.heldout import PLANE_AXES, HeldOut
from hnbapp.coupling.learners import train_pairs
from hnbapp.errors import InputError
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.progress import Progress, silent

_STRETCH_FRAMES = 20
_MOST_STRETCHES = 25
_MOST_TRAINING_FRAMES = 1000
_LEAST_FRAMES = 5 * _STRETCH_FRAMES


def held_out_voices(
    names: Sequence[str],
    enrolment: Sequence[Floats],
    heard: Floats,
    learner: str,
    progress: Progress = silent,
) -> HeldOut:
    """Stretches from the last quarter of each enrolment and, as the last item, the speech just heard.

    An item's logits are the mean over its frames: the sum would put nearly every pair at 0 or 1.
    """
    if not len(heard):
        raise InputError("No speech has been heard yet. Listen or play a sample on the Speakers tab first.")
    kept = _candidates(enrolment, heard)
    training, stretches = zip(*(_split(enrolment[speaker]) for speaker in kept), strict=True)
    classifiers = train_pairs(training, learner, progress)

    def mean(frames: Floats) -> Floats:
        return np.asarray(np.where(np.isnan(frames), classifiers.centre, frames).mean(axis=-2))

    items = np.vstack([*map(mean, stretches), mean(heard)])
    truth = np.append(np.repeat(np.arange(len(kept)), [len(each) for each in stretches]), -1)
    logits = classifiers.logits(items)
    chosen = f"the {len(kept)} likeliest of {len(names)}" if len(kept) < len(names) else str(len(kept))
    return HeldOut(
        names=tuple(names[speaker] for speaker in kept),
        logits=logits,
        truth=truth,
        places=discriminant_plane(training).project(items),
        axes=PLANE_AXES,
        captions=["a held-out piece of an enrolment"] * (len(truth) - 1) + ["the speech just heard"],
        protocol=f"{len(truth) - 1} pieces of speech from {chosen} speakers were held out of training. "
        f"Each piece's matrix holds the mean log-odds of its {_STRETCH_FRAMES} frames.",
        trained=np.full(len(kept), 1 / len(kept)),
    )


def _candidates(enrolment: Sequence[Floats], heard: Floats) -> Ints:
    """The speakers with enough speech; of too many, those whose diagonal Gaussians fit ``heard`` best."""
    able = np.flatnonzero([len(frames) >= _LEAST_FRAMES for frames in enrolment])
    if len(able) < 2:
        raise InputError(
            "This needs two speakers with a few seconds of speech each. Enrol more on the Speakers tab."
        )
    speech = np.ma.masked_invalid(heard)
    centre = speech.mean(axis=0)
    spread = speech.var(axis=0)

    def misfit(speaker: int) -> float:
        frames = np.ma.masked_invalid(enrolment[speaker])
        variance = frames.var(axis=0) + 1e-9
        return float((np.ma.log(variance) + (spread + (centre - frames.mean(axis=0)) ** 2) / variance).sum())

    return np.sort(sorted(able.tolist(), key=misfit)[:MAX_MATRIX_CLASSES])


def _split(frames: Floats) -> tuple[Floats, Floats]:
    """Training frames, then a gap, then test stretches ``[stretch, frame, feature]``."""
    tested = min(len(frames) // 4 // _STRETCH_FRAMES, _MOST_STRETCHES) * _STRETCH_FRAMES
    training = frames[: -tested - _STRETCH_FRAMES]
    stride = ceil(len(training) / _MOST_TRAINING_FRAMES)
    return training[::stride], frames[-tested:].reshape(-1, _STRETCH_FRAMES, frames.shape[1])
