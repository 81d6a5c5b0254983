"""A table with its roles settled, as the numbers that models take."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.learner import Learner, Trained
from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_CLASSES, require_within
from hnbapp.progress import Progress, silent
from hnbapp.tables.preparing.grouping import Grouping, merge_names, similar_groups
from hnbapp.tables.preparing.roles import Role, holds_measurements
from hnbapp.tables.reading.cells import counted, listed, loosely, quoted
from hnbapp.tables.reading.table import UNTICKED, Categories, Column, Table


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

    @classmethod
    def of(cls, column: Column, role: Role) -> Self:
        discrete = role is Role.DISCRETE
        worded = discrete and (not column.numeric or len(column.word_rows) > 0)
        return cls(column.name, discrete, column.categories.names if worded else None)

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

    def named(self, role: Role) -> list[str]:
        return [
            column.name for column, its in zip(self.table.columns, self.roles, strict=True) if its is role
        ]

    def rows(self, which: Ints) -> Floats:
        """``[row, feature]``, with each feature's values side by side in memory."""
        return self.values.take(which, axis=1).T

    def train(self, recipe: Recipe, which: Ints, progress: Progress = silent) -> Trained:
        learner = Learner(recipe, self.discrete, len(self.classes))
        return learner.add(self.rows(which), self.labels[which], progress)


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

    kept = np.flatnonzero(label.labels.codes >= 0)
    notes = _label_notes(label, table)
    values = np.empty((len(used), len(kept)))
    for place, (column, feature) in enumerate(used):
        if not feature.discrete and len(column.word_rows) > column.number_count:
            raise InputError(
                f"{stray_word(column, table)}, so the column cannot be continuous. Make it discrete."
            )
        values[place] = feature.values(column)[kept]
        if feature.categories is None and len(kept) == len(table):
            column.numbers = values[place]  # The same numbers, which a large table need not hold twice.
        notes += _feature_notes(column, feature, table)
    features, found = [feature for _, feature in used], label.labels
    labels = found.codes[kept].astype(np.int16)
    groups, grouping = None, grouping or Grouping()
    if Role.GROUP in roles:
        groups = find_groups(table.columns[roles.index(Role.GROUP)], table, notes, grouping.parts).codes[kept]
        grouping = Grouping(grouping.parts)
    elif (grouping := Grouping(similar=grouping.similar)).similar:
        groups = similar_groups(values, np.array([feature.discrete for feature in features]), labels)
    rows = table.row_numbers[kept]
    return Dataset(table, list(roles), features, values, found.names, labels, groups, rows, notes, grouping)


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


def _label_notes(label: Column, table: Table) -> list[str]:
    found, notes = label.labels, []
    if len(unlabelled := np.flatnonzero(found.codes < 0)):
        notes.append(f"{_rows(unlabelled, table)} no label. Such rows were left out.")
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
    if strays and not feature.discrete:
        return [f"{stray_word(column, table)}. {counted(strays, 'such cell')} counted as missing."]
    if 0 < strays < column.number_count and not column.nominal:
        return [f"{stray_word(column, table)}, so the column's values count as categories."]
    return _near_twins(feature.categories or [], f"Categories in {quoted(column.name)}")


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
