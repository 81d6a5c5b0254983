"""The speaker experiment of Huang and Hsu (2002, section V): accuracy and time by speakers and set size."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import TypeVar

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel
from hnbapp.bayes.model import Answers, RowModel
from hnbapp.bayes.rules import voting
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.set_model import SetModel, cut_into_sets
from hnbapp.speech.study import protocols
from hnbapp.speech.study.corpus import Corpus, load_corpus
from hnbapp.speech.study.interval import interval_over_speakers
from hnbapp.speech.study.protocols import SpeakerSplit

T = TypeVar("T")

SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 300, 400, 500, 600)
PROTOCOLS = ("random", "consecutive")
_SPEAKER_COUNTS = (2, 5, 10, 15, 16, 30)
_MOST_GROUPS = 4


@dataclass(frozen=True)
class Accuracy:
    protocol: str
    speakers: int
    size: int
    method: str
    accuracy: float
    low: float
    high: float
    """The 95 % interval of the accuracy, for other speakers like these."""
    std: float | None
    """Between folds; the consecutive protocol has only one."""
    sets: int


@dataclass(frozen=True)
class Timing:
    speakers: int
    method: str
    size: int | None
    """The size of the set that was judged, or None for training."""
    seconds: float


@dataclass(frozen=True)
class Study:
    preset: Preset
    seed: int
    sizes: tuple[int, ...]
    accuracies: list[Accuracy]
    timings: list[Timing]
    notes: list[str]


def study_source(
    source: Path | None,
    preset: Preset,
    seed: int,
    progress: Progress = silent,
    *,
    sizes: Iterable[int] = SIZES,
    channel: Channel = None,
) -> Study:
    """The study of a folder, a class file, or (None) the sample class."""
    sizes = _checked_sizes(sizes)
    corpus = load_corpus(source, preset.features, part(progress, 0, 0.2), channel=channel)
    return run_study(corpus, preset, seed, part(progress, 0.2, 1), sizes=sizes)


def run_study(
    corpus: Corpus, preset: Preset, seed: int, progress: Progress = silent, *, sizes: tuple[int, ...] = SIZES
) -> Study:
    if len(corpus.recordings) < 2:
        raise InputError("The study needs two speakers or more, each with a few seconds of speech. Add some.")
    notes = list(corpus.notes)
    lone = sum(len(voices) == 1 for voices in corpus.recordings.values())
    if lone:
        notes.append(
            f"{lone} of the speakers {'has' if lone == 1 else 'have'} only one recording, "
            "so training and test speech come from the same one. Accuracy will look better than it is."
        )
    speakers = [protocols.as_recordings(voices) for voices in corpus.recordings.values()]
    results = _Results(preset, sizes, np.random.default_rng(seed))
    # Imports and caches are warmed here, so that they are not timed.
    results.warm_up([recordings[0] for recordings in speakers[:2]])
    for fold, step in steps([*range(protocols.FOLDS), None], progress):
        if fold is None:
            results.add_fold("consecutive", [protocols.consecutive(each) for each in speakers], step)
        else:
            splits = [protocols.random_frames(each, fold, results.rng) for each in speakers]
            results.add_fold("random", splits, step)
    accuracies = results.accuracies()
    missed = [size for size in sizes if all(result.size != size for result in accuracies)]
    too_long = f"No test recording holds {min(missed, default=0)} frames of speech"
    if not accuracies:
        raise InputError(f"{too_long}. Choose smaller sizes.")
    if missed:
        notes.append(f"{too_long}, so sets of that size or larger were not tested.")
    return Study(preset, seed, sizes, accuracies, results.timings(), notes)


def _checked_sizes(sizes: Iterable[int]) -> tuple[int, ...]:
    """In order, and each once."""
    # One size past the limit is enough to be refused.
    given = list(islice(sizes, limits.MAX_SET_SIZES + 1)) if isinstance(sizes, Iterable) else []
    if not given or not all(isinstance(size, Integral) and size >= 1 for size in given):
        raise InputError("The sizes must be a list of whole numbers of 1 or more, as in sizes=[1, 10, 100].")
    limits.require_within(len(given), limits.MAX_SET_SIZES, "set sizes", "Give fewer.")
    limits.require_within(max(given), limits.MAX_STUDY_FRAMES, "frames in a set", "Choose smaller sizes.")
    return tuple(sorted(set(map(int, given))))


@dataclass(frozen=True)
class _TimedModel:
    model: RowModel
    training_seconds: float


class _Results:
    """Trains and tests fold after fold, and collects the marks and the times."""

    def __init__(self, preset: Preset, sizes: Sequence[int], rng: np.random.Generator) -> None:
        self.preset = preset
        self.sizes = sizes
        self.rng = rng
        # By protocol, number of speakers, size and method: each fold's marks for each speaker's sets.
        self._folds: dict[tuple[str, int, int, str], list[dict[int, Floats]]] = defaultdict(list)
        self._seconds: dict[tuple[int, str, int | None], list[float]] = defaultdict(list)

    def warm_up(self, voices: list[Voice]) -> None:
        self._train(voices, [self._prepare(voice) for voice in voices])

    def add_fold(self, protocol: str, splits: list[SpeakerSplit], progress: Progress) -> None:
        prepared = [self._prepare(split.enrolment) for split, _ in steps(splits, part(progress, 0, 0.5))]
        counts = [*(count for count in _SPEAKER_COUNTS if count < len(splits)), len(splits)]
        for count, step in steps(counts, part(progress, 0.5, 1)):
            # The speakers are dealt at random into classes of this size.
            group_count = min(_MOST_GROUPS, len(splits) // count)
            order = self.rng.permutation(len(splits))[: group_count * count]
            marks: dict[tuple[int, str], dict[int, Floats]] = defaultdict(dict)
            for group, each in steps(order.reshape(-1, count).tolist(), step):
                trained = self._train([splits[i].enrolment for i in group], [prepared[i] for i in group])
                for (truth, index), _ in steps(list(enumerate(group)), each):
                    for key, own in self._test(trained, splits[index].tests, truth).items():
                        marks[key][index] = own
                if protocol == "random":
                    self._time(count, trained, splits[group[0]].tests[0])
            for (size, method), by_speaker in marks.items():
                self._folds[protocol, count, size, method].append(by_speaker)

    def accuracies(self) -> list[Accuracy]:
        in_order = sorted(self._folds, key=lambda key: (PROTOCOLS.index(key[0]), *key[1:3]))
        return [_accuracy(key, self._folds[key]) for key in in_order]

    def timings(self) -> list[Timing]:
        return [Timing(*key, float(np.median(times))) for key, times in self._seconds.items()]

    def _prepare(self, voice: Voice) -> dict[str, float]:
        """The seconds that each model spends on this voice alone, whichever groups it is then in."""
        seconds = {model.key: 0.0 for model in self.preset.models}
        for model in self.preset.models:
            if model.prepare:
                _, seconds[model.key] = _timed(partial(model.prepare, voice))
        return seconds

    def _train(self, voices: list[Voice], prepared: list[dict[str, float]]) -> dict[str, _TimedModel]:
        trained = {}
        for each in self.preset.models:
            model, seconds = _timed(partial(each.train, voices, silent))
            trained[each.key] = _TimedModel(model, seconds + sum(own[each.key] for own in prepared))
        return trained

    def _set_models(self, trained: dict[str, _TimedModel]) -> dict[str, SetModel]:
        return {each.key: each.over_sets(trained[each.key].model) for each in self.preset.models}

    def _test(
        self, trained: dict[str, _TimedModel], tests: list[Floats], truth: int
    ) -> dict[tuple[int, str], Floats]:
        """By size and method, a mark for each of one speaker's sets: 1 if it is named rightly, or else 0."""
        scores = {
            key: [model.score_sets(rows, self.sizes) for rows in tests]
            for key, model in self._set_models(trained).items()
        }
        voter = trained[self.preset.models[0].key].model
        scores["voting"] = [_votes(voter.log_likelihood(rows), self.sizes) for rows in tests]
        marks = {}
        for method in self.preset.methods():
            for size, by_test in zip(self.sizes, zip(*scores[method], strict=True), strict=True):
                totals = np.concatenate(by_test)
                if len(totals):
                    winners = totals == totals.max(axis=1, keepdims=True)
                    # A tie counts as its chance of being broken the right way.
                    marks[size, method] = winners[:, truth] / winners.sum(axis=1)
        return marks

    def _time(self, speakers: int, trained: dict[str, _TimedModel], rows: Floats) -> None:
        for method, model in self._set_models(trained).items():
            self._seconds[speakers, method, None].append(trained[method].training_seconds)
            for size in self.sizes:
                one_set = np.resize(rows, (size, rows.shape[1]))
                _, seconds = _timed(partial(model.score_set, one_set))
                self._seconds[speakers, method, size].append(seconds)


def _accuracy(key: tuple[str, int, int, str], folds: list[dict[int, Floats]]) -> Accuracy:
    """Within a fold every speaker counts the same, however many sets they have."""
    by_fold = [np.mean([marks.mean() for marks in fold.values()]) for fold in folds]
    by_speaker = [
        float(np.mean([fold[speaker].mean() for fold in folds if speaker in fold]))
        for speaker in sorted(set().union(*folds))
    ]
    accuracy = float(np.mean(by_fold))
    sets = sum(len(marks) for fold in folds for marks in fold.values())
    low, high = interval_over_speakers(accuracy, by_speaker, sets)
    spread = float(np.std(by_fold, ddof=1)) if len(folds) > 1 else None
    return Accuracy(*key, accuracy, low, high, spread, sets)


def _votes(by_frame: Floats, sizes: Sequence[int]) -> list[Floats]:
    return [voting(Answers(cut_into_sets(by_frame, size).swapaxes(0, 1)), np.zeros(1)) for size in sizes]


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start
