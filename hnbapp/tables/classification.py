"""Labelling the sets of rows in a second table."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import posterior
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.sets import score_groups
from hnbapp.errors import InputError
from hnbapp.limits import MAX_POSTERIORS, require_within
from hnbapp.progress import Progress, part, silent
from hnbapp.tables.preparing.dataset import Dataset, Feature, group_codes, stray_word
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import counted, listed, quoted
from hnbapp.tables.reading.table import Column, Table


@dataclass(frozen=True)
class Classification:
    classes: list[str]
    groups: list[str | None]
    """In the order in which the query first names them. None is the whole file."""
    sizes: Ints
    posteriors: Floats
    """``[group, class]``."""
    notes: list[str]

    def label(self, group: int) -> str:
        return self.classes[int(self.posteriors[group].argmax())]


def classify(
    data: Dataset, recipe: Recipe, query: Table, group: int | None, progress: Progress = silent
) -> Classification:
    """Train on all of ``data``, and judge by HNB each set of rows that share a value in column ``group``."""
    notes = list(query.notes)
    names, codes = _groups(query, group, notes)
    remedy = "Classify the query a part at a time."
    require_within(len(names) * len(data.classes), MAX_POSTERIORS, "groups times classes", remedy)
    rows = np.full((len(query), len(data.features)), np.nan, order="F")
    for place, column in _match_columns(data, query, group, notes).items():
        rows[:, place] = data.features[place].values(column)
        notes += _value_notes(data.features[place], data.values[place], column, query)

    model = data.train(recipe, np.arange(len(data.labels)), part(progress, 0, 0.5))
    scores = score_groups(model, rows, codes, "hnb", part(progress, 0.5, 1))
    posteriors = posterior(scores)
    level = np.isclose(posteriors, posteriors.max(axis=1, keepdims=True), rtol=1e-9, atol=0).sum(axis=1) > 1
    if tied := [names[index] or query.title for index in np.flatnonzero(level)]:
        notes.append(f"The evidence does not settle {listed(tied)}: classes tie, and one of them is given.")
    return Classification(data.classes, names, np.bincount(codes), posteriors, notes)


def guess_group(query: Table, data: Dataset) -> int | None:
    """The query column named as the training group is; or else its first that is no feature and recurs."""
    for name in data.named(Role.GROUP):
        if (found := query.find(name)) is not None:
            return found
    taken = {
        query.find(name) for role in (Role.LABEL, Role.CONTINUOUS, Role.DISCRETE) for name in data.named(role)
    }
    spare = [
        i for i, column in enumerate(query.columns) if i not in taken and column.distinct > 1 and column.whole
    ]
    recurring = [index for index in spare if query.columns[index].distinct < len(query)]
    return next(iter(recurring or spare), None) if query.has_header and data.table.has_header else None


def _groups(query: Table, group: int | None, notes: list[str]) -> tuple[list[str | None], Ints]:
    if group is None:
        return [None], np.zeros(len(query), dtype=np.intp)
    column = query.columns[group]
    used, first, codes = np.unique(group_codes(column, query, notes), return_index=True, return_inverse=True)
    known, order = column.labels.names, np.argsort(first)
    names: list[str | None] = [
        known[used[at]] if used[at] < len(known) else f"(row {query.row_numbers[first[at]]})" for at in order
    ]
    return names, order.argsort()[codes]


def _match_columns(data: Dataset, query: Table, group: int | None, notes: list[str]) -> dict[int, Column]:
    """The query's column for each feature that it has."""
    if data.table.has_header and query.has_header:
        found = [query.find(feature.name) for feature in data.features]
    else:
        found = _match_by_place(data, query, group)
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
    return matched


def _match_by_place(data: Dataset, query: Table, group: int | None) -> list[int | None]:
    """A query may repeat all the training columns, or all but the label, or only the features."""
    used = (Role.CONTINUOUS, Role.DISCRETE)
    layouts = [[role for role in data.roles if role not in left_out] for left_out in (
        (), (Role.LABEL,), (Role.LABEL, Role.GROUP), (Role.LABEL, Role.GROUP, Role.IGNORED))]  # fmt: skip
    everything = list(range(len(query.columns)))
    for roles in layouts:
        places = everything if Role.GROUP in roles else [index for index in everything if index != group]
        if len(places) == len(roles):
            return [index for index, role in zip(places, roles, strict=True) if role in used]
    raise InputError(
        f"The columns of {query.title} cannot be matched to those of {data.table.title}: a file has no "
        "header, and the numbers of columns differ. Give both files a header."
    )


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
            unseen = sorted(set(column.categories.names) - set(feature.categories))
        if unseen:
            notes.append(
                f"Training never saw {listed(unseen)} in {quoted(feature.name)}, so that adds no evidence."
            )
    return notes
