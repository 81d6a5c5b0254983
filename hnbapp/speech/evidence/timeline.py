"""Who spoke when, from a run's sure verdicts."""

from dataclasses import dataclass

import numpy as np

from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND

_LONGEST_PAUSE_FRAMES = 150
# At a change of speaker, the mixture of two voices can briefly pass for a third.
_LEAST_TURN_FRAMES = 25


@dataclass(frozen=True)
class Turn:
    speaker: int
    start: float
    end: float
    """Seconds into the run."""


def turns(run: Run, cursor: int) -> list[Turn]:
    if not cursor or run.shuffled:
        return []
    verdicts, positions = run.verdicts.between(0, cursor), run.positions.between(0, cursor)
    speakers, sure = np.where(verdicts["stranger"], NOBODY, verdicts["leader"]), verdicts["sure_at"] > 0
    stretch = np.cumsum(np.diff(speakers, prepend=speakers[:1]) != 0)
    sure_frames = np.bincount(stretch, sure)[stretch]
    # "Nobody" is sure only after a wait, which then belongs to the turn.
    shown = np.where(speakers == NOBODY, sure_frames > 0, sure & (sure_frames >= _LEAST_TURN_FRAMES))
    speakers, positions = speakers[shown], positions[shown]
    cuts = 1 + np.flatnonzero((np.diff(speakers) != 0) | (np.diff(positions) > _LONGEST_PAUSE_FRAMES))
    return [
        Turn(int(who[0]), int(when[0]) / FRAMES_PER_SECOND, int(when[-1] + 1) / FRAMES_PER_SECOND)
        for who, when in zip(np.split(speakers, cuts), np.split(positions, cuts), strict=True)
        if len(who)
    ]
