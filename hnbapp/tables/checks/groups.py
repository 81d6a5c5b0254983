"""Rows that belong together, and so must not be split between training and test.

A column, or the start of its names, is a candidate if it forms at least six groups, and two for each class.
It groups the rows if a group's rows are more alike than chance, and keeping them together lowers the accuracy
of single rows. For a column that was set aside, it is enough that nearly every group holds one class. A
feature with few values gets only a warning, as it may simply tell the classes apart. To keep the wait short,
the trials use only some of a large table's rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.progress import Progress, steps
from hnbapp.tables.checks.columns import LEAST_ROWS
from hnbapp.tables.checks.warning import Remedy, TableWarning
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.grouping import Grouping, describe_groups, merge_names, similar_groups
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.question import flag
from hnbapp.tables.reading.table import FEW_VALUES
from hnbapp.tables.validation.evaluation import Options, evaluate

_MOST_VALUES = 60_000
_MOST_ROWS = 2000
_MOST_NAMES = 200_000
_MOST_TRIALS = 4
_LEAST_FALL = 0.04
_PURE = 0.98
_SAME_THING = 0.9
"""Two features with this rank correlation, or more, say nearly the same thing."""


@dataclass(frozen=True)
class _Candidate:
    column: int
    parts: int
    groups: Ints
    pure: bool
    """Nearly every group holds one class only."""


@dataclass(frozen=True)
class GroupColumn:
    column: int
    parts: int
    count: int
    harm: str
    """What splitting the groups does."""
    is_certain: bool
    """It is not an ordinary feature that tells the classes apart, or names that merely start alike."""


def find_group_column(data: Dataset, progress: Progress) -> GroupColumn | None:
    """The column that is likeliest to name rows that belong together, if there is one."""
    if len(data.labels) < LEAST_ROWS:
        return None
    candidates = sorted(_named_groups(data), key=lambda each: (not each.pure, len(np.unique(each.groups))))
    for each, _ in steps(candidates[:_MOST_TRIALS], progress):
        if not each.pure and not _are_alike(_some_groups(data, each.groups)):
            continue
        fall, count = _fall(data, each.groups), len(np.unique(each.groups))
        set_aside = data.roles[each.column] is Role.IGNORED
        if fall or (each.pure and set_aside):
            is_certain = bool(fall or not each.parts) and (set_aside or count > FEW_VALUES)
            return GroupColumn(each.column, each.parts, count, _harm(fall), is_certain)
    return None


def group_findings(data: Dataset, progress: Progress) -> Iterator[TableWarning]:
    """That found groups are kept together, or else the likeliest grouping that is being split."""
    if data.why_grouped:
        yield TableWarning(
            f"The rows come in {data.group_count:,} groups, named by {data.group_source}, so each group is "
            f"kept together. {data.why_grouped}",
            Remedy("Split the groups anyway", "--no-groups", grouping=Grouping(find=False)),
            is_settled=True,
        )
    if data.groups is not None:
        return
    if data.why_grouped is None and (found := find_group_column(data, progress)):
        column = data.table.columns[found.column]
        flags = flag("group", column.name) + (f" --group-parts {found.parts}" if found.parts else "")
        yield TableWarning(
            f"The rows come in {found.count:,} groups, named by {describe_groups(column, found.parts)}. "
            f"{found.harm}",
            Remedy("Keep each group together", flags, {found.column: Role.GROUP}, Grouping(found.parts)),
        )
        return
    if data.discrete.all():
        return  # Different things often agree in all their categories.
    # Stretches of the file, as near copies often stand side by side.
    stretches = np.arange(len(data.labels)) // 50
    some = data.subset(np.flatnonzero(stretches % -(-len(stretches) // _row_budget(data)) == 0))
    groups = similar_groups(some.values, some.discrete, some.labels)
    if _more_copies_than_chance(some, groups) and (fall := _fall(some, groups)):
        yield TableWarning(
            f"Many rows come in groups of near copies, like repeated measurements. {_harm(fall)}",
            Remedy("Keep near copies together", "--group-similar", grouping=Grouping(similar=True)),
        )


def _harm(fall: tuple[float, float] | None) -> str:
    harm = "Splitting a group between training and test makes the accuracy look too good"
    if fall is None:
        return f"{harm}."
    split, whole = fall
    return f"{harm}: here by about {100 * (split - whole):.0f} points, on single rows."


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


def _some_groups(data: Dataset, groups: Ints) -> Dataset:
    """Enough of the groups for a quick trial."""
    codes = np.unique(groups, return_inverse=True)[1]
    turn = np.random.default_rng(0).permutation(codes.max() + 1)[codes]
    rows = np.flatnonzero(turn <= max(20, codes.max() * _row_budget(data) // len(codes)))
    return replace(data, groups=codes).subset(rows[:: 1 + len(rows) // (4 * _row_budget(data))])


def _ranks(values: Floats) -> Floats:
    """Each feature's ranks, with a mean of 0 and a length of 1."""
    ranks = np.array([np.searchsorted(np.sort(each), each) for each in values], dtype=float)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-9)
    return ranks


def _are_alike(data: Dataset) -> bool:
    """Whether the groups' means differ far more than those of groups drawn at random."""
    assert data.groups is not None
    values = _ranks(np.vstack([data.values, np.eye(len(data.classes))[data.labels].T]))
    sizes, rng = np.maximum(1, np.bincount(data.groups)), np.random.default_rng(0)

    def spread(groups: Ints) -> float:
        return float(sum((np.bincount(groups, each) ** 2 / sizes).sum() for each in values))

    by_chance = [spread(rng.permutation(data.groups)) for _ in range(30)]
    return bool(spread(data.groups) > np.mean(by_chance) + 4 * np.std(by_chance))


def _fall(data: Dataset, groups: Ints) -> tuple[float, float] | None:
    """One row's accuracy with the groups split and with them whole, if the second is clearly lower."""
    if len(np.unique(groups)) < 5:
        return None
    some, options = _some_groups(data, groups), Options(sizes=(1,), rules=("hnb",), repeats=3)
    split, whole = (evaluate(each, options).score(1, "hnb") for each in (replace(some, groups=None), some))
    clear = split.accuracy - whole.accuracy >= max(_LEAST_FALL, (split.high - split.low) / 3)
    return (split.accuracy, whole.accuracy) if clear else None


def _more_copies_than_chance(data: Dataset, groups: Ints) -> bool:
    """With few features, rows lie close by chance, and still do with each feature shuffled in its class."""
    merged = 1 - len(np.unique(groups)) / len(groups)
    # A chain of close rows that swallows much of its class is no group, and testing on it would be unfair.
    chained = np.mean(np.bincount(groups)[groups] / np.bincount(data.labels)[data.labels]) > 0.2
    if merged < 0.1 or chained:
        return False
    by_chance = similar_groups(_without_copies(data), data.discrete, data.labels)
    return merged - (1 - len(np.unique(by_chance)) / len(groups)) >= 0.1


def _without_copies(data: Dataset) -> Floats:
    """Rows like the table's, but independent: each feature is shuffled within each class.

    Features that say nearly the same thing, as a mass in two units does, are shuffled as one. Apart, they
    would spread the rows over more dimensions than the table has, and so make close rows seem rare.
    """
    from scipy.sparse.csgraph import connected_components

    rng, by_class = np.random.default_rng(0), np.argsort(data.labels, kind="stable")
    ranks = _ranks(data.values)
    _, families = connected_components(np.abs(ranks @ ranks.T) >= _SAME_THING)
    orders = [np.lexsort((rng.random(len(by_class)), data.labels)) for _ in range(families.max() + 1)]
    shuffled = np.empty_like(data.values)
    for into, values, family in zip(shuffled, data.values, families, strict=True):
        into[by_class] = values[orders[family]]
    return shuffled
