"""Cross-validation of the set rules, as in Huang and Hsu's section IV."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.model import posterior
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.bayes.sets import score_runs, winners
from hnbapp.errors import InputError
from hnbapp.limits import MAX_REPEATS, MAX_SET_SIZES, require_within
from hnbapp.plurals import counted
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.reading.cells import listed
from hnbapp.tables.reading.table import Table
from hnbapp.tables.validation import measures
from hnbapp.tables.validation.folds import FOLDS, WHOLE_GROUP, Split, deal, with_intruders
from hnbapp.tables.validation.intervals import Comparison, Spread, unit_moments

USUAL_SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100)
MOST_USUAL_REPEATS = 10
_MOST_ANSWERS_KEPT = 4000
_MOST_SIZES_KEPT = 7


class Contender(Protocol):
    """A model that is tested beside the rules."""

    def __call__(self, train: Ints, test: Ints, starts: Ints, sizes: Ints) -> Floats:
        """Learn from the rows ``train``, and give log scores ``[set, class]`` for runs of ``test``."""
        ...


@dataclass(frozen=True)
class Options:
    recipe: Recipe = field(default_factory=Recipe)
    sizes: tuple[int, ...] | None = None
    """None takes the usual sizes, and whole groups if there are groups."""
    rules: tuple[str, ...] | None = None
    """None takes all that the model can serve."""
    repeats: int | None = None
    """None takes the table's ``usual_repeats``."""
    seed: int = 0
    wrong_share: float = 0.0

    def __post_init__(self) -> None:
        require_within(self.repeats or 1, MAX_REPEATS, "repeats", "Ask for fewer.")
        require_within(len(self.sizes or ()), MAX_SET_SIZES, "set sizes in one run", "Ask for fewer.")
        if not 0 <= self.wrong_share <= 1:
            raise InputError("The share of wrong-class rows must be from 0 to 1, such as 0.2 for 20 %.")
        if any(rule not in self.possible_rules for rule in self.rules or ()):
            raise InputError(
                f"The methods for this model are {', '.join(self.possible_rules)}. Choose from those."
            )

    def repeats_for(self, table: Table) -> int:
        return self.repeats or usual_repeats(table)

    @property
    def possible_rules(self) -> tuple[str, ...]:
        return tuple(
            key for key, rule in RULES.items() if self.recipe.model == "naive" or not rule.needs_features
        )


@dataclass(frozen=True)
class Score:
    accuracy: float
    """The share of all sets that were labelled correctly."""
    std: float
    """The standard deviation between test folds, which the paper's tables give."""
    low: float
    high: float
    sets: int
    classes: int
    """How many classes had the rows to fill a set."""
    baseline: float
    """The accuracy of always naming the class that has the most sets."""
    balanced_accuracy: float


@dataclass(frozen=True)
class Evaluation:
    data: Dataset
    options: Options
    sizes: list[int]
    """Those that the data could fill."""
    rules: list[str]
    """Followed by the names of any other models."""
    correct: Ints
    """``[size, rule, fold]``."""
    judged: Ints
    """``[size, fold]``."""
    confusions: Ints
    """``[size, rule, true class, predicted class]``."""
    moments: Floats
    """For each size, the ``unit_moments`` of all the repeats."""
    answers: dict[int, tuple[Floats, Bools]]
    """For the smaller sizes, some of HNB's answers: its choice's posterior, and whether it was right."""
    notes: list[str]

    @property
    def repeats(self) -> int:
        return self.options.repeats_for(self.data.table)

    def confusion(self, size: int, rule: str) -> Ints:
        counts: Ints = self.confusions[self.sizes.index(size), self.rules.index(rule)]
        return counts

    def score(self, size: int, rule: str) -> Score:
        judged, confusion = self.judged[self.sizes.index(size)], self.confusion(size, rule)
        correct = self.correct[self.sizes.index(size), self.rules.index(rule)]
        by_fold: Floats = correct[judged > 0] / judged[judged > 0]
        accuracy = measures.accuracy(confusion)
        low, high = self._spread(size, rule).interval(0)
        return Score(
            accuracy,
            float(by_fold.std(ddof=1)) if len(by_fold) > 1 else 0.0,
            min(low, accuracy),
            max(high, accuracy),
            int(judged.sum()),
            int(confusion.any(axis=1).sum()),
            measures.baseline(confusion),
            measures.balanced_accuracy(confusion),
        )

    def one_row_beside(self, size: int, rule: str) -> float:
        """The accuracy on single rows of those classes that fill sets of ``size``, to compare with it."""
        tested = self.confusion(size, rule).any(axis=1)
        single = self.confusion(1, rule)
        return int(single.diagonal()[tested].sum()) / int(single[tested].sum())

    def compare(self, size: int, rule: str, other: str) -> Comparison:
        """How much better ``rule`` is than ``other``, on the same sets."""
        return self._spread(size, rule, other).compare(0, 1)

    def _spread(self, size: int, *rules: str) -> Spread:
        """Of these rules alone, so that not even the last digit depends on which others were run."""
        kept = [*map(self.rules.index, rules), -2, -1]
        moments = self.moments[self.sizes.index(size)][np.ix_(kept, kept)]
        return Spread(moments / self.repeats, self.data.groups is not None)


@dataclass(frozen=True)
class _Verdicts:
    """The sets of one test fold, and what each rule made of them."""

    places: Ints
    """Each set's place among the sizes."""
    truths: Ints
    groups: Ints | None
    choices: Ints
    """``[set, rule]``."""
    confidence: Floats
    """HNB's posterior for its choice, or NaN where it was not kept."""


def usual_repeats(table: Table) -> int:
    """Up to ten repeats, as many as take about a second."""
    return max(1, min(MOST_USUAL_REPEATS, 600_000 // (len(table) * len(table.columns))))


def evaluate(
    data: Dataset,
    options: Options,
    progress: Progress = silent,
    models: Mapping[str, Contender] | None = None,
) -> Evaluation:
    """The one cross-validation that the command, the window and ``hnbapp.evaluate`` all run."""
    models = models or {}
    sizes = _sizes(data, options)
    rules = [*(options.rules or options.possible_rules), *models]
    classes, repeats = len(data.classes), options.repeats_for(data.table)
    correct = np.zeros((len(sizes), len(rules), repeats * FOLDS), dtype=np.int64)
    judged = np.zeros((len(sizes), repeats * FOLDS), dtype=np.int64)
    confusions = np.zeros((len(sizes), len(rules), classes, classes), dtype=np.int64)
    moments = np.zeros((len(sizes), len(rules) + 2, len(rules) + 2))
    answers: list[tuple[Ints, Floats, Bools]] = []
    hnb_place = rules.index("hnb") if "hnb" in rules else 0
    largest = np.zeros(classes, dtype=np.int64)
    for repeat, repeat_progress in steps(range(repeats), progress):
        rng = np.random.default_rng([options.seed, repeat])
        splits = deal(data, rng)
        for (fold, split), fold_progress in steps(list(enumerate(splits, repeat * FOLDS)), repeat_progress):
            found = _test_fold(data, options, split, sizes, models, rng, fold_progress)
            right = found.choices == found.truths[:, None]
            for rule, choices in enumerate(found.choices.T):
                cells = ((found.places * len(rules) + rule) * classes + found.truths) * classes + choices
                np.add.at(confusions.reshape(-1), cells, 1)
            sums = unit_moments(right, found.groups, found.places, len(sizes))
            moments += sums
            correct[:, :, fold], judged[:, fold] = sums[:, :-2, -1], sums[:, -2, -1]
            kept = np.flatnonzero(~np.isnan(found.confidence))
            answers.append((found.places[kept], found.confidence[kept], right[kept, hnb_place]))
            np.maximum.at(largest, data.labels[split.test[split.block_starts]], split.block_sizes)

    filled = np.flatnonzero(judged.any(axis=1))
    notes = _size_notes(data, sizes, largest)
    if not len(filled):
        raise InputError(f"{notes[-1]} Ask for smaller sets.")
    places, stated, were_right = map(np.concatenate, zip(*answers, strict=True))
    sampled = {sizes[at]: (stated[places == at], were_right[places == at]) for at in np.unique(places)}
    counts = correct[filled], judged[filled], confusions[filled], moments[filled]
    return Evaluation(data, options, [sizes[place] for place in filled], rules, *counts, sampled, notes)


def _sizes(data: Dataset, options: Options) -> list[int]:
    sizes = set(options.sizes or USUAL_SIZES)
    if data.groups is None:
        if WHOLE_GROUP in sizes:
            raise InputError("Sets of whole groups need a group column. Name one.")
    elif options.sizes is None:
        group_sizes = np.unique(_blocks(data, data.groups))
        sizes.add(int(group_sizes[0]) if len(group_sizes) == 1 else WHOLE_GROUP)
    return sorted(sizes, key=lambda size: (size == WHOLE_GROUP, size))


def _blocks(data: Dataset, groups: Ints) -> Ints:
    """The number of rows that each group has of each of its classes."""
    return np.unique(groups.astype(np.int64) * len(data.classes) + data.labels, return_counts=True)[1]


def _test_fold(
    data: Dataset,
    options: Options,
    split: Split,
    sizes: list[int],
    models: Mapping[str, Contender],
    rng: np.random.Generator,
    progress: Progress,
) -> _Verdicts:
    rules = options.rules or options.possible_rules
    model = data.train(options.recipe, split.train, part(progress, 0, 0.3))
    # Luck goes with the rows, so that no result depends on which other sizes and rules were asked for.
    tie_breakers = rng.random(len(split.test))
    members = with_intruders(split.test, data.labels, options.wrong_share, rng)
    rows = data.rows(members)
    starts, lengths, places = split.sets(sizes)
    choices = np.empty((len(starts), len(rules) + len(models)), dtype=np.int16)
    confidence = np.full(len(starts), np.nan)
    sampled = (
        tie_breakers[starts] * len(data.labels) * options.repeats_for(data.table)
        < _MOST_ANSWERS_KEPT * lengths
    )
    sampled &= (places < _MOST_SIZES_KEPT) | (np.array(sizes)[places] == WHOLE_GROUP)
    for sets, rule, scores in score_runs(model, rows, starts, lengths, rules, part(progress, 0.3, 1)):
        choices[sets, rules.index(rule)] = winners(scores, tie_breakers[starts[sets]])
        if rule == "hnb" and (kept := sampled[sets]).any():
            confidence[sets[kept]] = posterior(scores[kept]).max(axis=1)
    if len(starts):
        for place, contender in enumerate(models.values(), len(rules)):
            choices[:, place] = winners(
                contender(split.train, members, starts, lengths), tie_breakers[starts]
            )
    firsts = split.test[starts]
    groups = None if data.groups is None else data.groups[firsts]
    return _Verdicts(places, data.labels[firsts], groups, choices, confidence)


def _size_notes(data: Dataset, sizes: list[int], largest: Ints) -> list[str]:
    """Explain the sizes that some or all classes cannot fill; ``largest`` is each class's largest block."""
    notes = []
    if data.groups is not None and len(_blocks(data, data.groups)) > len(np.unique(data.groups)):
        notes.append(
            "Some groups hold several classes, so a set is the rows of one group that share a class."
        )
    holder = "a test fold" if data.groups is None else "a group"
    if partial := [size for size in sizes if largest.min() < size <= largest.max()]:
        size = partial[0]
        names = [name for name, most in zip(data.classes, largest, strict=True) if most < size]
        more = ", and larger sets lose more classes" if (largest < partial[-1]).sum() > len(names) else ""
        short = f"class {listed(names)}, which has"
        if len(names) > 1:
            short = f"the classes {listed(names)}, which have"
        notes.append(
            f"Sets of {size} or more leave out {short} too few rows in {holder}"
            f"{more}. Those accuracies cover only the classes that remain."
        )
    if unfilled := [size for size in sizes if size > largest.max()]:
        which = f"{unfilled[0]}" if len(unfilled) == 1 else f"{unfilled[0]} to {unfilled[-1]}"
        notes.append(
            f"Sets of {which} cannot be filled: {holder} holds at most "
            f"{counted(int(largest.max()), 'row')} of one class, and no row is used twice."
        )
    return notes
