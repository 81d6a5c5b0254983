"""A table with its roles settled, as the numbers that models take."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.learner import Learner, TableModel
from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_CLASSES, require_within
from hnbapp.plurals import counted
from hnbapp.progress import Progress, silent
from hnbapp.tables.preparing.grouping import Grouping, describe_groups, merge_names, similar_groups
from hnbapp.tables.preparing.roles import Role, holds_measurements
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.table import UNTICKED, Categories, Column, Table
from hnbapp.tables.reading.units import CLOCK, DURATION, units_in

_LIMIT = re.compile(r"[<>≤≥][= ]*[-−.,]?\d")


def match_names(names: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Each name's place among those known. Letter case is ignored, unless it tells two known names apart."""
    exact, folded = {name: place for place, name in enumerate(known)}, dict[str, int | None]()
    if exact.keys() >= set(names):
        return [exact[name] for name in names]
    for name, place in exact.items():
        folded[name.casefold()] = None if name.casefold() in folded else place
    return [exact.get(name, folded.get(name.casefold())) for name in names]


@dataclass(frozen=True)
class Feature:
    name: str
    discrete: bool
    categories: list[str] | None
    """The names that the codes stand for, or None where the values are the numbers themselves."""
    unit: str = ""

    @classmethod
    def of(cls, column: Column, role: Role) -> Self:
        discrete = role is Role.DISCRETE
        if discrete and (not column.numeric or len(column.word_rows) > 0 or column.has_codes):
            return cls(column.name, discrete, column.categories.names)
        return cls(column.name, discrete, None, column.unit)

    def values(self, column: Column) -> Floats:
        """A column of this or another table as this feature; NaN where it gives no evidence."""
        if self.categories is None:
            return column.numbers
        found = column.categories
        empty = self.categories.index(UNTICKED) if UNTICKED in self.categories else np.nan
        codes = [np.nan if code is None else code for code in match_names(found.names, self.categories)]
        return np.array([*codes, empty], dtype=float)[found.codes]

    def spell(self, value: float) -> str:
        if np.isnan(value):
            return "?"
        return f"{value:.6g}" if self.categories is None else self.categories[int(value)]


@dataclass(frozen=True)
class Dataset:
    table: Table
    roles: list[Role]
    features: list[Feature]
    values: Floats
    """``[feature, row]``, for the rows that have a label."""
    classes: list[str]
    labels: Ints
    groups: Ints | None
    row_numbers: Ints
    notes: list[str]
    grouping: Grouping = field(default_factory=Grouping)
    weights: Floats | None = None
    """How many cases each row stands for in training, if not one."""
    why_grouped: str | None = None
    """Why a column was found to group the rows; "" if none was found, and None if none was sought."""

    @cached_property
    def group_count(self) -> int:
        return 0 if self.groups is None else int(np.count_nonzero(np.bincount(self.groups)))

    @property
    def feature_columns(self) -> list[int]:
        return [index for index, role in enumerate(self.roles) if role in (Role.CONTINUOUS, Role.DISCRETE)]

    @property
    def discrete(self) -> Bools:
        return np.array([feature.discrete for feature in self.features])

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def class_shares(self) -> Floats:
        """The priors that training gives."""
        totals = np.bincount(self.labels, self.weights)
        shares: Floats = totals / totals.sum()
        return shares

    @property
    def group_source(self) -> str:
        """What names the groups, to go in a sentence."""
        if Role.GROUP not in self.roles:
            return "near copies" if self.grouping.similar else "none"
        return describe_groups(self.table.columns[self.roles.index(Role.GROUP)], self.grouping.parts)

    def layout_sentence(self) -> str:
        """What each column was taken for."""
        parts = {
            "Label": listed(self.named(Role.LABEL)),
            "Groups": "" if self.groups is None else self.group_source,
            "Features": listed([feature.name for feature in self.features]),
            "Not used": listed(self.named(Role.IGNORED)),
        }
        said = [f"{title}: {names}." for title, names in parts.items() if names]
        return " ".join([f"{counted(len(self.labels), 'row')}.", *said])

    def grouping_sentence(self) -> str:
        if self.groups is None:
            return ""
        source = (
            "Near copies of a row form a group"
            if self.grouping.similar
            else f"The groups are named by {self.group_source}"
        )
        return f"{source}, and no group is split between training and test."

    def subset(self, rows: Ints) -> Self:
        return replace(
            self,
            values=self.values[:, rows],
            labels=self.labels[rows],
            groups=None if self.groups is None else self.groups[rows],
            row_numbers=self.row_numbers[rows],
            weights=None if self.weights is None else self.weights[rows],
        )

    def named(self, role: Role) -> list[str]:
        return [
            column.name for column, its in zip(self.table.columns, self.roles, strict=True) if its is role
        ]

    def rows(self, which: Ints) -> Floats:
        """``[row, feature]``, with each feature's values side by side in memory."""
        return self.values.take(which, axis=1).T

    def train(self, recipe: Recipe, which: Ints, progress: Progress = silent) -> TableModel:
        learner = Learner(recipe, self.discrete, len(self.classes))
        weights = None if self.weights is None else self.weights[which]
        return learner.add(self.rows(which), self.labels[which], progress, weights)


def prepare(table: Table, roles: Sequence[Role], grouping: Grouping | None = None) -> Dataset:
    """Check that the roles make a task of classification, and note all that a user should know."""
    if Role.LABEL not in roles:
        raise InputError(f"No column of {table.title} is the label. Choose the one that holds the classes.")
    label = table.columns[roles.index(Role.LABEL)]
    _check_label(label, table)
    used = [
        (column, Feature.of(column, role))
        for column, role in zip(table.columns, roles, strict=True)
        if role in (Role.CONTINUOUS, Role.DISCRETE)
    ]
    if not used:
        raise InputError(
            f"{table.title} has no feature to learn from besides the label {quoted(label.name)}. Make one "
            "continuous or discrete, or check that commas, semicolons or tabs separate the columns."
        )

    notes: list[str] = []
    found = _without_remarks(label.labels, [column for column, _ in used], table, notes)
    kept = np.flatnonzero(found.codes >= 0)
    notes += _label_notes(label, found, table)
    values = np.empty((len(used), len(kept)))
    for place, (column, feature) in enumerate(used):
        if not feature.discrete and len(column.word_rows) > column.number_count and not _has_blanks(column):
            raise InputError(
                f"{stray_word(column, table)}, so the column cannot be continuous. Make it discrete."
            )
        values[place] = feature.values(column)[kept]
        if feature.categories is None and len(kept) == len(table):
            column.numbers = values[place]  # The same numbers, which a large table need not hold twice.
        notes += _feature_notes(column, feature, table)
    features = [feature for _, feature in used]
    labels = found.codes[kept].astype(np.int16)
    groups, grouping = None, grouping or Grouping()
    if Role.GROUP in roles:
        groups = find_groups(table.columns[roles.index(Role.GROUP)], table, notes, grouping.parts).codes[kept]
        grouping = Grouping(grouping.parts)
    elif (grouping := replace(grouping, parts=0)).similar:
        groups = similar_groups(values, np.array([feature.discrete for feature in features]), labels)
    rows = table.row_numbers[kept]
    weights = None if table.weights is None else table.weights[kept]
    if weights is not None:
        notes.append(
            "The rows have weights. Training counts a row as often as its weight says; a test, once."
        )
    return Dataset(
        table, list(roles), features, values, found.names, labels, groups, rows, notes, grouping, weights
    )


def _has_blanks(column: Column) -> bool:
    """Whether all that is not a number is one word, such as "undefined", however many cells hold it."""
    return column.number_count > 0 and column.has_one_word()


def find_groups(column: Column, table: Table, notes: list[str], parts: int = 0) -> Categories:
    """Each row's group. Rows with none get codes past the names, since they are not known to agree."""
    found = merge_names(column.labels, parts)
    codes = found.codes.copy()
    if len(alone := np.flatnonzero(codes < 0)):
        codes[alone] = len(found.names) + np.arange(len(alone))
        notes.append(f"{_rows(alone, table)} no {quoted(column.name)}. Each such row is a group of its own.")
    notes += _near_twins(found.names, f"Groups in {quoted(column.name)}")
    return Categories(found.names, codes)


def stray_word(column: Column, table: Table) -> str:
    row = int(column.word_rows[0])
    word = quoted(column.text(row).strip())
    return f"In row {table.row_numbers[row]}, {quoted(column.name)} holds {word}, which is not a number"


def _check_label(label: Column, table: Table) -> None:
    name = quoted(label.name)
    if holds_measurements(label):
        raise InputError(
            f"The label column {name} holds measurements ({label.distinct:,} different numbers in "
            f"{len(table):,} rows), not classes. Choose another label, or group the numbers into classes."
        )
    remedy = f"The label column {name} has {label.distinct:,}. Choose another label, or merge classes."
    require_within(label.distinct, MAX_TABLE_CLASSES, "classes", remedy)
    classes = label.labels.names
    require_within(len(classes), MAX_TABLE_CLASSES, "classes", remedy)
    if len(classes) < 2:
        held = f"only one class, {quoted(classes[0])}" if classes else "no values"
        raise InputError(f"The label column {name} has {held}. Choose another label, or add a class.")


def _without_remarks(
    labels: Categories, features: list[Column], table: Table, notes: list[str]
) -> Categories:
    """A label that never stands beside a value is a remark among the rows, such as "Page 1 of 2"."""
    if not all(column.missing for column in features):
        return labels
    has_value = np.zeros(len(table), dtype=bool)
    for column in features:
        has_value |= ~np.isnan(column.numbers) if column.numeric else column.categories.codes >= 0
    classes = np.unique(labels.codes[has_value & (labels.codes >= 0)])
    if not 2 <= len(classes) < len(labels.names):
        return labels
    is_class = np.isin(labels.codes, classes)
    remarks = np.flatnonzero(~is_class & (labels.codes >= 0))
    example = quoted(labels.names[labels.codes[remarks[0]]])
    notes.append(
        f"{_rows(remarks, table)} only a remark, such as {example}. Left out {counted(len(remarks), 'row')}."
    )
    return Categories(
        [labels.names[code] for code in classes], np.where(is_class, classes.searchsorted(labels.codes), -1)
    )


def _label_notes(label: Column, found: Categories, table: Table) -> list[str]:
    notes = []
    if len(unlabelled := np.flatnonzero(label.labels.codes < 0)):
        notes.append(f"{_rows(unlabelled, table)} no label. Left out {counted(len(unlabelled), 'row')}.")
        if 2 * len(unlabelled) > len(table):
            notes[-1] += " If a label also holds for the rows under it, copy it into each of them."
    if lone := [name for name, count in zip(found.names, found.counts, strict=True) if count == 1]:
        subject = f"Class {listed(lone)} has" if len(lone) == 1 else f"Classes {listed(lone)} each have"
        notes.append(
            f"{subject} a single row, which cannot be used both to train and to test. Add more rows."
        )
    notes += _near_twins(found.names, "Labels")
    spellings = set(label.texts())
    if padded := sorted(
        text for text in spellings if text != text.strip() != "" and text.strip() in spellings
    ):
        notes.append(
            f"Labels {listed([padded[0], padded[0].strip()])} differ only in the spaces around them, "
            "and count as one class."
        )
    return notes


def _feature_notes(column: Column, feature: Feature, table: Table) -> list[str]:
    if column.ticked:
        return [f"{quoted(column.name)} holds one mark or nothing, so an empty cell is a value, {UNTICKED}."]
    strays = len(column.word_rows)
    if not feature.discrete:
        notes = [f"{quoted(column.name)} {how}." for how in _conversions(column)]
        if strays:
            notes.append(f"{stray_word(column, table)}. {counted(strays, 'such cell')} counted as missing.")
        return notes
    if feature.categories and not strays and not column.nominal and column.has_codes:
        return [
            f"{quoted(column.name)} spells a number in several ways, as in 4.1 and 4.10. Each is a category."
        ]
    if 0 < strays < column.number_count and not column.nominal:
        return [f"{stray_word(column, table)}, so the column's values count as categories."]
    return _near_twins(feature.categories or [], f"Categories in {quoted(column.name)}")


def _conversions(column: Column) -> Iterator[str]:
    """How the cells that were not plain numbers became numbers."""
    if column.unit == CLOCK:
        yield "holds times, which were counted in their last part: 2:12 is 132"
    elif column.unit == DURATION:
        yield "holds durations, which were counted in seconds: 1m 30s is 90"
    elif column.unit and len(units := units_in(column.texts())) > 1:
        yield f"mixes the units {listed(units)}. All its numbers were converted to {quoted(column.unit)}"
    if any(_LIMIT.search(each) for each in column.stretches if any(sign in each for sign in "<>≤≥")):
        yield "holds limits. A cell such as <3 counts as half its limit, and one such as >9 as the limit"


def _near_twins(names: list[str], subject: str) -> list[str]:
    alike = defaultdict(list)
    for name in names:
        alike[loosely(name)].append(name)
    twins = [" and ".join(map(quoted, same[:3])) for same in alike.values() if len(same) > 1]
    if not twins:
        return []
    shown = "; ".join(twins[:4]) + ("; and others" if len(twins) > 4 else "")
    return [f"{subject} that differ only in letter case, spaces or a full stop were kept apart: {shown}."]


def _rows(which: Ints, table: Table) -> str:
    first = f"Row {table.row_numbers[which[0]]}"
    return f"{first} has" if len(which) == 1 else f"{first} and {len(which) - 1:,} more have"
