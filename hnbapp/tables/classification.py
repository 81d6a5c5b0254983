"""Labelling the sets of rows in a second table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import posterior
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.sets import score_groups
from hnbapp.errors import InputError
from hnbapp.limits import MAX_POSTERIORS, require_within
from hnbapp.plurals import counted
from hnbapp.progress import Progress, part, silent
from hnbapp.tables.preparing.dataset import Dataset, Feature, find_groups, match_names, stray_word
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import listed, quoted
from hnbapp.tables.reading.table import Column, Table
from hnbapp.tables.reading.units import conversion


@dataclass(frozen=True)
class Pooling:
    """Which of the second table's rows are judged together. With nothing set, they all are."""

    group: int | None = None
    """Rows that share a value in this column."""
    parts: int = 0
    """As in ``Grouping``."""
    each_row: bool = False
    """None of them, even if there is a group column."""


@dataclass(frozen=True)
class Classification:
    classes: list[str]
    groups: Sequence[str | None]
    """In the order in which the second table first names them. None is the whole file."""
    sizes: Ints
    posteriors: Floats
    """``[group, class]``."""
    truths: Ints | None
    """If the second table has labels: the class that each group's rows share, or -1 if there is none."""
    confusion: Ints | None
    """``[true class, predicted class]``, if any group can be scored."""
    notes: list[str]

    def label(self, group: int) -> str:
        return self.classes[int(self.posteriors[group].argmax())]

    def truth(self, group: int) -> str | None:
        return None if self.truths is None or self.truths[group] < 0 else self.classes[self.truths[group]]


class _RowNames(Sequence[str]):
    """Made on demand, as there may be a million."""

    def __init__(self, numbers: Ints) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, at: Any) -> Any:
        return _RowNames(self._numbers[at]) if isinstance(at, slice) else f"(row {self._numbers[at]})"


def classify(
    data: Dataset,
    recipe: Recipe,
    query: Table,
    pooling: Pooling,
    priors: Sequence[float] | None = None,
    progress: Progress = silent,
) -> Classification:
    """Train on all of ``data``, and judge each set of the query's rows by HNB. ``priors`` is by class."""
    notes = list(query.notes)
    names, codes = _groups(query, pooling, notes)
    remedy = "Classify the second table a part at a time."
    require_within(len(names) * len(data.classes), MAX_POSTERIORS, "groups times classes", remedy)
    rows = np.full((len(query), len(data.features)), np.nan, order="F")
    matched, label = _match_columns(data, query, pooling.group, notes)
    for place, column in matched.items():
        column = _in_trained_unit(data.features[place], column, query, notes)
        rows[:, place] = data.features[place].values(column)
        notes += _value_notes(data.features[place], data.values[place], column, query)

    model = data.train(recipe, np.arange(len(data.labels)), part(progress, 0, 0.5))
    if priors is not None:
        model = model.with_priors(np.array(priors))
    posteriors = posterior(score_groups(model, rows, codes, "hnb", part(progress, 0.5, 1)))
    level = np.isclose(posteriors, posteriors.max(axis=1, keepdims=True), rtol=1e-9, atol=0).sum(axis=1) > 1
    if tied := [names[index] or query.title for index in np.flatnonzero(level).tolist()]:
        notes.append(
            f"For {listed(tied)}, two or more classes are equally probable. The first of them is given."
        )
    truths = None if label is None else _truths(data, label, codes, notes)
    confusion = None
    if truths is not None and (known := truths >= 0).any():
        confusion = np.zeros((len(data.classes),) * 2, dtype=np.int64)
        np.add.at(confusion, (truths[known], posteriors.argmax(axis=1)[known]), 1)
    return Classification(data.classes, names, np.bincount(codes), posteriors, truths, confusion, notes)


def _truths(data: Dataset, label: Column, groups: Ints, notes: list[str]) -> Ints | None:
    found = label.labels
    places = match_names(found.names, data.classes)
    if unseen := [name for name, place in zip(found.names, places, strict=True) if place is None]:
        notes.append(
            f"The training table has no class {listed(unseen)}, so rows with that label are not scored."
        )
    labels = np.array([*(-1 if place is None else place for place in places), -1])[found.codes]
    if not (known := labels >= 0).any():
        return None
    truths = np.full(groups.max() + 1, -1)
    truths[groups[known]] = labels[known]
    if len(mixed := np.unique(groups[known & (truths[groups] != labels)])):
        truths[mixed] = -1
        notes.append(
            f"In {counted(len(mixed), 'set')}, rows with different labels were judged together. Such a set "
            "has no right answer, and is not scored. Judge each row alone instead."
        )
    return truths


def usual_pooling(data: Dataset, query: Table) -> Pooling:
    """By the column that groups the training rows, if the query has it. Otherwise all the rows are one set,
    unless their own labels show that they do not share a class."""
    if not (query.has_header and data.table.has_header):
        return Pooling()
    for name in data.named(Role.GROUP):
        if (group := query.find(name)) is not None:
            return Pooling(group, data.grouping.parts)
    label = query.find(data.named(Role.LABEL)[0])
    return Pooling(each_row=label is not None and query.columns[label].distinct > 1)


def _groups(query: Table, pooling: Pooling, notes: list[str]) -> tuple[Sequence[str | None], Ints]:
    if pooling.each_row:
        return _RowNames(query.row_numbers), np.arange(len(query))
    if pooling.group is None:
        return [None], np.zeros(len(query), dtype=np.intp)
    found = find_groups(query.columns[pooling.group], query, notes, pooling.parts)
    used, first, codes = np.unique(found.codes, return_index=True, return_inverse=True)
    known, order = found.names, np.argsort(first)
    names: list[str | None] = [
        known[used[at]] if used[at] < len(known) else f"(row {query.row_numbers[first[at]]})" for at in order
    ]
    return names, order.argsort()[codes]


def _match_columns(
    data: Dataset, query: Table, group: int | None, notes: list[str]
) -> tuple[dict[int, Column], Column | None]:
    """The query's column for each feature that it has, and its labels if it has them."""
    if data.table.has_header and query.has_header:
        found = [query.find(feature.name) for feature in data.features]
        label = query.find(data.named(Role.LABEL)[0])
    else:
        found, label = _match_by_place(data, query, group)
        notes.append("A file has no header, so the columns were matched by their order.")
    matched = {place: query.columns[index] for place, index in enumerate(found) if index is not None}
    absent = [feature.name for place, feature in enumerate(data.features) if place not in matched]
    if not matched:
        raise InputError(
            f"{query.title} has none of the training columns ({listed(absent)}). "
            "Give its columns the same names."
        )
    if absent:
        notes.append(
            f"{query.title} lacks {listed(absent)}, so that adds no evidence. Check the column names."
        )
    return matched, None if label is None else query.columns[label]


def _match_by_place(data: Dataset, query: Table, group: int | None) -> tuple[list[int | None], int | None]:
    """A query may repeat all the training columns, or all but the label, or only the features."""
    used = (Role.CONTINUOUS, Role.DISCRETE)
    layouts = [[role for role in data.roles if role not in left_out] for left_out in (
        (), (Role.LABEL,), (Role.LABEL, Role.GROUP), (Role.LABEL, Role.GROUP, Role.IGNORED))]  # fmt: skip
    everything = list(range(len(query.columns)))
    for roles in layouts:
        places = everything if Role.GROUP in roles else [index for index in everything if index != group]
        if len(places) == len(roles):
            label = places[roles.index(Role.LABEL)] if Role.LABEL in roles else None
            return [index for index, role in zip(places, roles, strict=True) if role in used], label
    raise InputError(
        f"The columns of {query.title} cannot be matched to those of {data.table.title}: a file has no "
        "header, and the numbers of columns differ. Give both files a header."
    )


def _in_trained_unit(feature: Feature, column: Column, query: Table, notes: list[str]) -> Column:
    if feature.categories is not None or column.unit == feature.unit:
        return column
    ours, theirs = (
        f"is in {quoted(unit)}" if unit else "has no unit" for unit in (feature.unit, column.unit)
    )
    difference = f"{quoted(feature.name)} {ours} in the training table, but {theirs} in {query.title}."
    if not feature.unit:
        notes.append(f"{difference} Its numbers were taken as they stand.")
        return column
    if conversion(column.unit, feature.unit) is None:
        raise InputError(f"{difference} Convert the numbers, so that both tables use one unit.")
    done = "converted to" if column.unit else "taken to be in"
    notes.append(f"{difference} Its numbers were {done} {quoted(feature.unit)}.")
    return column.in_unit(feature.unit)


def _value_notes(feature: Feature, trained: Floats, column: Column, query: Table) -> list[str]:
    notes = []
    if feature.categories is None and len(column.word_rows):
        notes.append(
            f"{stray_word(column, query)}. {counted(len(column.word_rows), 'such cell')} added no evidence."
        )
    if feature.discrete:
        if feature.categories is None:
            unseen = [
                feature.spell(value) for value in np.setdiff1d(column.numbers, trained) if not np.isnan(value)
            ]
        else:
            names = column.categories.names
            places = match_names(names, feature.categories)
            unseen = [name for name, place in zip(names, places, strict=True) if place is None]
        if unseen:
            notes.append(
                f"In {query.title}, the column {quoted(feature.name)} holds {listed(unseen)}, which the "
                "training table never does. Such cells add no evidence for any class."
            )
    elif _lie_apart(column.numbers, trained):
        notes.append(
            f"In {query.title}, most numbers in {quoted(feature.name)} lie far outside the training table's "
            "range. Check that both tables use the same unit."
        )
    return notes


def _lie_apart(numbers: Floats, trained: Floats) -> bool:
    """Whether most numbers are further from the trained ones than those are from each other."""
    low, high = np.fmin.reduce(trained), np.fmax.reduce(trained)
    far = (numbers < 2 * low - high) | (numbers > 2 * high - low)
    return bool(2 * far.sum() > np.isfinite(numbers).sum())
