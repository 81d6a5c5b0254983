"""A run keeps what went through the path: samples, features and beliefs. Views draw it at a cursor.

A cursor is a count of speech frames: at cursor n, n frames have been weighed.
"""

import copy
from collections import defaultdict
from dataclasses import replace
from typing import Self

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats, Ints
from hnbapp.audio import RATE
from hnbapp.bayes.model import Answers
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.speech.evidence.tally import Tally
from hnbapp.speech.evidence.verdict import Verdict
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND, HOP, WINDOW, centred

_KEPT_FRAMES = limits.HISTORY_SECONDS * FRAMES_PER_SECOND
_PIECE_FRAMES = 256


def _frame_buffer() -> StreamBuffer:
    return StreamBuffer(_KEPT_FRAMES)


class Run:
    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        self.models = models
        self.options = options
        self.samples = StreamBuffer(limits.HISTORY_SECONDS * RATE)
        self.spectrogram = _frame_buffer()
        """Decibels, ``[frame, band]``, of every frame."""
        self.shuffled = False
        self._stream = FrameStream()
        self._tally = Tally(models, options)

        # The other buffers have a row for each speech frame, in the order in which they were weighed.
        self.positions = _frame_buffer()
        self.features = _frame_buffer()
        self.frame_likelihoods = _frame_buffer()
        """The first model's log p(frame | speaker)."""
        self._set_likelihoods: dict[str, StreamBuffer] = defaultdict(_frame_buffer)
        """Each model's log p(the set so far | speaker)."""
        self._opinions = _frame_buffer()
        """Those of the watch, if one is kept."""
        self._scores: dict[str, StreamBuffer] = defaultdict(_frame_buffer)
        """The log scores that do not follow from ``_set_likelihoods``: the rival's, and calibrated ones."""
        self.verdicts = _frame_buffer()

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

    def can_reweigh(self, options: EvidenceOptions) -> bool:
        """Whether ``reweighed`` can do it: only the prior and k differ, and no frame has been dropped."""
        if self.models.preset.calibrated or self.positions.start:
            return False
        return replace(options, priors=self.options.priors, discount=self.options.discount) == self.options

    def reweighed(self, options: EvidenceOptions) -> Self:
        """This run with another prior or k, quickly. The new run takes over, so feed this one no more."""
        run = copy.copy(self)
        run.options = options
        run._tally = Tally(self.models, options, earlier=self._tally)
        run.verdicts = _frame_buffer()
        if not run._tally.keeps_rival_scores:
            run._scores = defaultdict(_frame_buffer)
        if self.count:
            run._weigh_again()
        return run

    @property
    def count(self) -> int:
        return self.verdicts.end

    @property
    def log_prior(self) -> Floats:
        return self._tally.log_prior

    @property
    def discount(self) -> float:
        return self._tally.discount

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

    def shows(self, method: str) -> bool:
        return method in self.methods and self.has(method)

    def calibrates(self, method: str) -> bool:
        """Whether the method has calibrated scores beside its raw ones."""
        return self.models.preset.calibrated and method != self.options.rival

    def scores(self, method: str, cursors: Ints, *, raw: bool = False) -> Floats:
        """The method's log scores at each cursor, ``[cursor, speaker]``. At cursor 0 they are the prior."""
        result = np.tile(self.log_prior, (len(cursors), 1))
        begun = cursors > 0
        if not begun.any():
            return result
        frames = cursors[begun] - 1
        if method == self.options.rival or (self.calibrates(method) and not raw):
            result[begun] = self._scores[method].at(frames)
        else:
            result[begun] += self._set_likelihoods[method].at(frames) / (1 if raw else self.discount)
            result[begun] -= result[begun].max(axis=1, keepdims=True)
        return result

    def verdict(self, cursor: int) -> Verdict | None:
        return Verdict.of(self.verdicts.at(cursor - 1)) if cursor else None

    def someone_new(self, cursors: Ints) -> Floats | None:
        """The probability of someone new at each cursor, the prior at 0. None without that hypothesis."""
        if not self.models.detects_someone_new or not self.options.someone_new:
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
        """The positions and the features of the speech frames that these samples complete, in pieces."""
        self.samples.add(samples.astype(np.float32, copy=False))
        pieces = []
        for frames in self._stream.feed(samples):
            bands = frames.power[:, 1::2] + frames.power[:, 2::2]
            self.spectrogram.add((10 * np.log10(bands + 1e-12)).astype(np.float32))
            if len(frames.positions):
                pieces.append((frames.positions, self.models.preset.features.extract(frames)))
        return pieces

    def _weigh(self, positions: Ints, features: Floats) -> None:
        evidence = self._tally.listener.add(features)
        self.positions.add(positions)
        self.features.add(features)
        self.frame_likelihoods.add(evidence.answers.by_row)
        for model, scores in evidence.sets.items():
            self._set_likelihoods[model].add(scores.speakers)
        if evidence.opinions is not None:
            self._opinions.add(evidence.opinions)
        beliefs = self._tally.weigh(evidence)
        for method, log_scores in beliefs.scores().items():
            if method == self.options.rival or self.calibrates(method):
                self._keep_scores(method, log_scores)
        self.verdicts.add(beliefs.verdicts)

    def _weigh_again(self) -> None:
        """Give a new tally all that the models have said so far."""
        tally = self._tally
        if not tally.keeps_rival_scores:
            by_feature = tally.listener.by_feature(self.features.kept())
            answers = Answers(self.frame_likelihoods.kept(), by_feature)
            self._keep_scores(self.options.rival, tally.rival_scores(answers))
        scores = tally.discounted(self._set_likelihoods[self.models.judge].kept())
        opinions = self._opinions.kept() if self._opinions.end else None
        self.verdicts.add(tally.verdicts(1 + np.arange(len(scores)), scores, opinions))

    def _keep_scores(self, method: str, scores: Floats) -> None:
        # Only differences matter, and float32 keeps those near the leader exact enough.
        self._scores[method].add((scores - scores.max(axis=1, keepdims=True)).astype(np.float32))
