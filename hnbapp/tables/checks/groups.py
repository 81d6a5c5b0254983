"""Rows that belong together, and so must not be split between training and test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.progress import Progress, steps
from hnbapp.tables.checks.warning import Remedy, TableWarning
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.grouping import Grouping, merge_names, name_part, similar_groups
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.reading.question import flag
from hnbapp.tables.validation.evaluation import Options, evaluate

_MOST_VALUES = 60_000
_MOST_ROWS = 2000
_MOST_NAMES = 200_000
_MOST_TRIALS = 4
_LEAST_FALL = 0.04
_PURE = 0.98


@dataclass(frozen=True)
class _Candidate:
    column: int
    parts: int
    groups: Ints
    pure: bool
    """Nearly every group holds one class only."""


def hidden_groups(data: Dataset, progress: Progress) -> Iterator[TableWarning]:
    """The likeliest grouping that the user has not named, if there is one."""
    if data.groups is not None:
        return
    candidates = sorted(_named_groups(data), key=lambda each: (not each.pure, len(np.unique(each.groups))))
    for each, _ in steps(candidates[:_MOST_TRIALS], progress):
        fall = _fall(data, each.groups)
        if fall or (each.pure and data.roles[each.column] is Role.IGNORED):
            column, count = data.table.columns[each.column], len(np.unique(each.groups))
            example = name_part(column.labels.names[0], each.parts)
            source = (
                f"the start of {quoted(column.name)}, such as {quoted(example)}"
                if each.parts
                else quoted(column.name)
            )
            flags = flag("group", column.name) + (f" --group-parts {each.parts}" if each.parts else "")
            yield TableWarning(
                f"The rows come in {count:,} groups, named by {source}. {_harm(fall)}",
                Remedy("Keep each group together", flags, {each.column: Role.GROUP}, Grouping(each.parts)),
            )
            return
    if data.discrete.all():
        return  # Different things often agree in all their categories.
    # Stretches of the file, as near copies often stand side by side.
    stretches = np.arange(len(data.labels)) // 50
    some = _some_rows(data, np.flatnonzero(stretches % -(-len(stretches) // _row_budget(data)) == 0))
    groups = similar_groups(some.values, some.discrete, some.labels)
    if _more_copies_than_chance(some, groups) and (fall := _fall(some, groups)):
        yield TableWarning(
            f"Many rows come in groups of near copies, like repeated measurements. {_harm(fall)}",
            Remedy("Keep near copies together", "--group-similar", grouping=Grouping(similar=True)),
        )


def _harm(fall: tuple[float, float] | None) -> str:
    harm = "Each group is split between training and test, so the accuracy looks too good"
    if fall is None:
        return f"{harm}."
    split, whole = (f"{100 * share:.0f}\xa0%" for share in fall)
    return f"{harm}: about {split} on single rows, against {whole} with groups kept together."


def _named_groups(data: Dataset) -> Iterator[_Candidate]:
    rows = np.searchsorted(data.table.row_numbers, data.row_numbers)
    least = max(6, 2 * len(data.classes))
    for index, (column, role) in enumerate(zip(data.table.columns, data.roles, strict=True)):
        named = not column.numeric or (column.whole and 2 * column.distinct <= len(rows))
        if role is Role.LABEL or not named or not least <= column.distinct <= _MOST_NAMES:
            continue
        if role is Role.CONTINUOUS and not _in_runs(column.numbers):
            continue
        for parts in (0,) if column.numeric or role is not Role.IGNORED else (0, -1, -2, 1):
            groups = merge_names(column.labels, parts).codes[rows]
            count = len(np.unique(groups))
            if least <= count <= len(rows) / 1.9 and np.mean(groups < 0) < 0.1:
                pure = _purity(groups, data.labels) >= _PURE
                if pure or role is Role.IGNORED:
                    yield _Candidate(index, parts, groups, pure)


def _in_runs(numbers: Floats) -> bool:
    """Whether most rows repeat the number above them, as an id does and a measurement does not."""
    return bool(np.mean(np.diff(numbers) == 0) >= 0.45)


def _purity(groups: Ints, labels: Ints) -> float:
    """1 if rows of one group always share a class, and 0 if they do so only as often as any two rows."""
    order = np.lexsort((np.random.default_rng(0).random(len(groups)), groups))
    shares = np.bincount(labels) / len(labels)
    changes = (np.diff(labels[order]) != 0)[np.diff(groups[order]) == 0]
    return float(1 - changes.mean() / (1 - shares @ shares))


def _row_budget(data: Dataset) -> int:
    return min(_MOST_ROWS, max(200, _MOST_VALUES // len(data.features)))


def _some_rows(data: Dataset, rows: Ints) -> Dataset:
    return replace(
        data, values=data.values[:, rows], labels=data.labels[rows], row_numbers=data.row_numbers[rows]
    )


def _fall(data: Dataset, groups: Ints) -> tuple[float, float] | None:
    """One row's accuracy with the groups split and with them whole, if the second is clearly lower."""
    codes = np.unique(groups, return_inverse=True)[1]
    if codes.max() < 4:
        return None
    turn = np.random.default_rng(0).permutation(codes.max() + 1)[codes]
    rows = np.flatnonzero(turn <= max(20, codes.max() * _row_budget(data) // len(codes)))
    rows = rows[:: 1 + len(rows) // (4 * _row_budget(data))]
    some, options = _some_rows(data, rows), Options(sizes=(1,), rules=("hnb",), repeats=3)
    split, whole = (
        evaluate(replace(some, groups=its), options).score(1, "hnb") for its in (None, codes[rows])
    )
    clear = split.accuracy - whole.accuracy >= max(_LEAST_FALL, (split.high - split.low) / 3)
    return (split.accuracy, whole.accuracy) if clear else None


def _more_copies_than_chance(data: Dataset, groups: Ints) -> bool:
    """With few features, rows lie close by chance, and still do with each feature shuffled in its class."""
    merged = 1 - len(np.unique(groups)) / len(groups)
    # A chain of close rows that swallows much of its class is no group, and testing on it would be unfair.
    chained = np.mean(np.bincount(groups)[groups] / np.bincount(data.labels)[data.labels]) > 0.2
    if merged < 0.1 or chained:
        return False
    rng, by_class = np.random.default_rng(0), np.argsort(data.labels, kind="stable")
    shuffled = np.empty_like(data.values)
    for into, values in zip(shuffled, data.values, strict=True):
        into[by_class] = values[np.lexsort((rng.random(len(values)), data.labels))]
    by_chance = 1 - len(np.unique(similar_groups(shuffled, data.discrete, data.labels))) / len(groups)
    return merged - by_chance >= 0.1
