"""The figures that the lessons draw and quote, measured on speech that the models were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.audio import RATE
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes.roster import Roster, Speaker
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.evidence.identify import judge_runs
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.study.unseen import can_spare, held_out_sound, training_voice

CERTAIN = 0.99
_MOST_SETS = 600
_EXAMPLE_SAMPLES = 6 * RATE
_EXAMPLE_FRAMES = 12
"""The example is the run that settles nearest to here, so that it has a contest to show."""


@dataclass(frozen=True)
class Record:
    """How a method did on sets of one size. Each field is ``[set]``."""

    confidence: Floats
    """The probability that it gave to its answer."""
    right: Bools
    for_truth: Floats
    """The probability that it gave to the true speaker."""

    @property
    def percent_right(self) -> float:
        return 100 * float(self.right.mean())

    @property
    def certain(self) -> int:
        """The sets on which it showed ``CERTAIN`` or more."""
        return int((self.confidence >= CERTAIN).sum())

    @property
    def certain_and_wrong(self) -> int:
        return int(((self.confidence >= CERTAIN) & ~self.right).sum())


@dataclass(frozen=True, eq=False)
class ClassTrial:
    """A class under one preset, trained on part of its speech and tested on the rest."""

    speakers: list[Speaker]
    records: dict[tuple[str, int, bool], Record]
    """By method, frames in a set, and whether the product is raw."""
    example: Run
    example_speaker: int

    @classmethod
    def of(cls, roster: Roster, preset: Preset, sizes: Sequence[int], progress: Progress = silent) -> Self:
        heard = VoiceCache().usable(roster, roster.speakers(), preset.features, part(progress, 0, 0.2))
        able = [pair for pair in zip(heard.speakers, heard.voices, strict=True) if can_spare(pair[1])]
        if len(able) < 2:
            raise InputError(
                "The lessons need two speakers or more, each with at least 4 s of speech. Use the sample "
                "class, or enrol more."
            )
        unseen = [held_out_sound(roster, speaker, voice) for speaker, voice in able]
        models = Models.complete([training_voice(*pair) for pair in able], preset, part(progress, 0.2, 0.5))
        clips = [preset.features.of_samples(FrameStream(), each) for each in unseen]
        records = _measure(clips, models, sizes, part(progress, 0.5, 1))
        runs = [Run.of(each[:_EXAMPLE_SAMPLES], models, EvidenceOptions()) for each in unseen]
        example = min(range(len(runs)), key=lambda each: abs(_settles_at(runs[each], each) - _EXAMPLE_FRAMES))
        return cls([speaker for speaker, _ in able], records, runs[example], example)


def _settles_at(run: Run, truth: int) -> int:
    """The last frame at which HNB names another speaker."""
    frames = np.arange(run.count + 1)
    return int(frames[run.scores("hnb", frames).argmax(axis=1) != truth].max(initial=0))


def _measure(
    clips: list[Floats], models: Models, sizes: Sequence[int], progress: Progress
) -> dict[tuple[str, int, bool], Record]:
    found: dict[tuple[str, int, bool], list[tuple[float, bool, float]]] = {}
    for (truth, rows), _ in steps(list(enumerate(clips)), progress):
        for size in (size for size in sizes if size <= len(rows)):
            # Sets overlap where a clip is short, which smooths the figures and does not bias them.
            starts = np.unique(np.linspace(0, len(rows) - size, _MOST_SETS // len(clips) + 1).astype(int))
            for beliefs in judge_runs(
                (rows[start : start + size] for start in starts), models, EvidenceOptions(), size
            ):
                for raw in (False, True):
                    for method, shares in beliefs.shares(raw=raw).items():
                        found.setdefault((method, size, raw), []).append(
                            (shares.max(), shares.argmax() == truth, shares[truth])
                        )
    return {key: Record(*map(np.array, zip(*values, strict=True))) for key, values in found.items()}
