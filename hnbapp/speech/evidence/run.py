"""A run keeps what went through the path: samples, features and beliefs. Views draw it at a cursor.

A cursor is a count of speech frames: at cursor n, n frames have been weighed.
"""

from collections import defaultdict
from typing import Self

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats, Ints
from hnbapp.audio import RATE
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.speech.evidence.tally import EvidenceOptions, Tally
from hnbapp.speech.evidence.verdict import Verdict
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND, HOP, WINDOW, centred

_KEPT_FRAMES = limits.HISTORY_SECONDS * FRAMES_PER_SECOND
_PIECE_FRAMES = 256


class Run:
    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        self.models, self.options = models, options
        self.samples = StreamBuffer(limits.HISTORY_SECONDS * RATE)
        self.spectrogram = StreamBuffer(_KEPT_FRAMES)
        """Decibels, ``[frame, band]``, of every frame."""
        self.positions, self.features, self.verdicts = (StreamBuffer(_KEPT_FRAMES) for _ in range(3))
        """For each speech frame, in the order in which they were weighed."""
        self.shuffled = False
        self._scores: dict[tuple[str, bool], StreamBuffer] = defaultdict(lambda: StreamBuffer(_KEPT_FRAMES))
        self._stream, self._tally = FrameStream(), Tally(models, options)

    @classmethod
    def of(
        cls,
        samples: Floats,
        models: Models,
        options: EvidenceOptions,
        *,
        shuffle: bool = False,
        progress: Progress = silent,
    ) -> Self:
        """A run over finished audio, its speech frames in order or shuffled."""
        run = cls(models, options)
        blocks = np.array_split(samples, 1 + len(samples) // (_PIECE_FRAMES * HOP))
        if not shuffle:
            for block, _ in steps(blocks, progress):
                run.feed(block)
            return run
        run.shuffled = True
        if heard := [piece for block in blocks for piece in run._hear(block)]:
            positions, features = map(np.concatenate, zip(*heard, strict=True))
            order = np.random.default_rng(0).permutation(len(positions))
            for some, _ in steps(np.array_split(order, 1 + len(order) // _PIECE_FRAMES), progress):
                run._weigh(positions[some], features[some])
        return run

    def feed(self, samples: Floats) -> None:
        for positions, features in self._hear(samples):
            self._weigh(positions, features)

    @property
    def count(self) -> int:
        return self.positions.end

    @property
    def first(self) -> int:
        """The earliest cursor that the history still reaches."""
        if self.samples.start == 0 or self.shuffled:
            return 0
        gone = np.searchsorted(self.positions.kept(), (self.samples.start + WINDOW) // HOP)
        return min(self.count, self.positions.start + int(gone) + 1)

    @property
    def methods(self) -> list[str]:
        """The methods to show, including any that are still training."""
        return self.models.preset.methods(self.options.rival)

    def title(self, method: str) -> str:
        return self.models.preset.titles[method]

    def has(self, method: str) -> bool:
        """Whether the method has been trained."""
        return method == self.options.rival or method in self.models.trained

    def calibrates(self, method: str) -> bool:
        """Whether the method has calibrated scores beside its raw ones."""
        return self.models.preset.calibrated and method != self.options.rival

    def scores(self, method: str, cursors: Ints, *, raw: bool = False) -> Floats:
        """The method's log scores at each cursor, ``[cursor, speaker]``. At cursor 0 they are the prior."""
        result = np.tile(self._tally.log_prior, (len(cursors), 1))
        if (begun := cursors > 0).any():
            result[begun] = self._scores[method, raw or not self.calibrates(method)].at(cursors[begun] - 1)
        return result

    def verdict(self, cursor: int) -> Verdict | None:
        return Verdict.of(self.verdicts.at(cursor - 1)) if cursor else None

    def someone_new(self, cursors: Ints) -> Floats | None:
        """The probability of someone new at each cursor, the prior at 0. None without that hypothesis."""
        if not self.models.knows_strangers:
            return None
        result = np.full(len(cursors), float(self.options.someone_new))
        if (begun := cursors > 0).any():
            result[begun] = self.verdicts.at(cursors[begun] - 1)["someone_new"]
        return result

    def position(self, cursor: int) -> int:
        """Where the frame just weighed stands among all the frames."""
        return int(self.positions.at(cursor - 1)) if cursor else 0

    def window(self, position: int) -> Floats:
        """The samples of a frame with those just before it."""
        end = position * HOP + FRAME
        samples = self.samples.between(end - WINDOW, end)
        return centred(np.pad(samples, (WINDOW - len(samples), 0)))

    def _hear(self, samples: Floats) -> list[tuple[Ints, Floats]]:
        self.samples.add(samples.astype(np.float32, copy=False))
        return [self._describe(frames) for frames in self._stream.feed(samples)]

    def _describe(self, frames: Frames) -> tuple[Ints, Floats]:
        bands = frames.power[:, 1::2] + frames.power[:, 2::2]
        self.spectrogram.add((10 * np.log10(bands + 1e-12)).astype(np.float32))
        return frames.positions, self.models.preset.features.extract(frames)

    def _weigh(self, positions: Ints, features: Floats) -> None:
        if not len(positions):
            return
        beliefs = self._tally.add(features)
        for raw, by_method in ((True, beliefs.raw), (False, beliefs.calibrated)):
            for method, scores in by_method.items():
                # Only differences matter, and float32 keeps those near the leader exact enough.
                self._scores[method, raw].add((scores - scores.max(axis=1, keepdims=True)).astype(np.float32))
        self.features.add(features)
        self.verdicts.add(beliefs.verdicts)
        self.positions.add(positions)
