"""What each column is for: guessed from the table, and changed by the user."""

import re
from collections.abc import Mapping
from enum import StrEnum

import numpy as np

from hnbapp.limits import MAX_TABLE_CLASSES
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.layout import LABEL_NAMES
from hnbapp.tables.reading.table import FEW_VALUES, Column, Table

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|index)|id[\W_].*|idx|no\.?|nr\.?|#|row|rownames|unnamed: \d+|serial)"
    r"|.*[a-z](Id|ID)"
)
_WHO_NAME = re.compile(r"(?i:speaker|subject|patient|participant|talker|(.*[\W_])?id)|.*[a-z](Id|ID)")
_AXIS_NAME = re.compile(r"[xyz]\d*")
_GROUP_NAMES = ("group", "set", "batch")


class Role(StrEnum):
    LABEL = "label"
    GROUP = "group"
    CONTINUOUS = "continuous"
    DISCRETE = "discrete"
    IGNORED = "ignored"


def guess_roles(table: Table, chosen: Mapping[int, Role]) -> tuple[list[Role], list[str]]:
    """A role for every column, keeping to the ``chosen`` ones, and notes on the guesses that matter most."""
    free = [index for index in range(len(table.columns)) if index not in chosen]
    reasons = {index: reason for index in free if (reason := _why_set_aside(table, index))}
    roles = [
        chosen.get(index) or (Role.IGNORED if index in reasons else feature_role(column))
        for index, column in enumerate(table.columns)
    ]
    notes = []
    if Role.LABEL not in roles and (label := _guess_label(table, roles, chosen)) is not None:
        roles[label] = Role.LABEL
        reasons.pop(label, None)
        if loosely(name := table.columns[label].name) not in LABEL_NAMES:
            notes.append(f"{quoted(name)} was taken as the label. If that is wrong, choose another.")
    if Role.CONTINUOUS not in roles and Role.DISCRETE not in roles:
        # With nothing else to go on, 1, 2, 3 and so on are measurements after all.
        for index in list(reasons):
            column = table.columns[index]
            if column.numeric and column.distinct > 1 and not _ID_NAME.fullmatch(column.name):
                roles[index] = Role.CONTINUOUS
                del reasons[index]
    for reason in dict.fromkeys(reasons.values()):
        names = [table.columns[index].name for index, its in reasons.items() if its == reason]
        notes.append(f"Set aside {listed(names)}: {reason}.")
    return roles, notes


def feature_role(column: Column) -> Role:
    """Words are discrete, and so are a few small whole numbers that recur, as codes do."""
    if column.nominal or not column.numeric:
        return Role.DISCRETE
    narrow = np.nanmax(column.numbers) - np.nanmin(column.numbers) < FEW_VALUES
    coded = column.whole and narrow and column.number_count >= 10 * column.distinct
    return Role.DISCRETE if coded else Role.CONTINUOUS


def holds_measurements(column: Column) -> bool:
    """Whether a column's values are too fine to be classes."""
    if column.nominal or not column.numeric:
        return False
    unrepeated = 2 * column.distinct > column.number_count
    if not column.whole:
        return unrepeated or column.distinct > FEW_VALUES
    if column.distinct <= FEW_VALUES:
        return column.distinct == column.number_count > 3
    if unrepeated or column.distinct > MAX_TABLE_CLASSES:
        return unrepeated
    lone = int((column.labels.counts == 1).sum())
    return lone > max(3, column.distinct / 12) and loosely(column.name) not in LABEL_NAMES


def _why_set_aside(table: Table, index: int) -> str:
    column = table.columns[index]
    present = len(table) - column.missing
    if column.distinct < 2:
        return "only one value" if present else "empty"
    if column.numeric and not column.whole:
        return ""
    unique = column.distinct >= 0.9 * present
    if unique and _ID_NAME.fullmatch(column.name) and not (column.numeric and _is_score(column)):
        return "looks like an id"
    if _WHO_NAME.fullmatch(column.name) and (column.numeric or column.distinct > 2):
        return "looks like an id that rows share, and could be the group"
    if column.numeric:
        enough = present >= (5 if index == 0 and column.name == "column 1" else 20)
        counting = (
            enough and not _AXIS_NAME.fullmatch(column.name) and bool((np.diff(column.numbers) == 1).all())
        )
        serial = index == 0 and not table.has_header and present >= 50 and np.nanmin(column.numbers) >= 1000
        return "looks like an id" if counting or (serial and unique) else ""
    if present >= FEW_VALUES and (unique or column.distinct > max(100, present / 2)):
        return "looks like an id or free text, as few values recur"
    return ""


def _is_score(column: Column) -> bool:
    """A "body mass index" is no id."""
    return column.name.lower().endswith("index") and len(column.name) > len("row_index")


def _guess_label(table: Table, roles: list[Role], chosen: Mapping[int, Role]) -> int | None:
    columns = table.columns
    free = [i for i in range(len(columns)) if i not in chosen]
    for name in LABEL_NAMES:
        for index in free:
            if loosely(columns[index].name) == name:
                return index
    usable = [
        index
        for index in free
        if roles[index] is not Role.IGNORED
        and columns[index].distinct <= MAX_TABLE_CLASSES
        and not holds_measurements(columns[index])
    ]
    usable = [index for index in usable if loosely(columns[index].name) not in _GROUP_NAMES] or usable
    worded = [index for index in usable if not columns[index].numeric]
    likely = [index for index in usable if index in worded or columns[index].distinct <= FEW_VALUES]
    last = max((index for index in free if roles[index] is not Role.IGNORED), default=None)
    if last in likely:
        # Files with no header put the label first about as often as last.
        first_is_better = not table.has_header and 0 in likely and _told(table, 0) > 1.25 * _told(table, last)
        return 0 if first_is_better else last
    if worded:
        return worded[-1]
    if likely:
        return 0 if 0 in likely else likely[-1]
    if last in usable:
        return last
    # Nothing will do. Choose the column whose fault says most: one class only, or measurements.
    constant = [i for i in free if columns[i].distinct == 1 and not columns[i].numeric]
    return max(constant or [index for index in free if not columns[index].numeric] or free, default=None)


def _told(table: Table, index: int) -> float:
    """The sum over the other columns of the share of this one's entropy that each explains."""
    step = max(1, len(table) // 2000)

    def coarse(column: Column) -> np.ndarray:
        values = column.numbers[::step] if column.numeric else column.categories.codes[::step]
        if column.distinct <= FEW_VALUES or not column.numeric:
            return np.unique(values, return_inverse=True)[1]
        return np.searchsorted(np.sort(values), values) * 4 // len(values)

    def entropy(codes: np.ndarray) -> float:
        shares = np.unique(codes, return_counts=True)[1] / len(codes)
        return float(-(shares * np.log(shares)).sum())

    label = coarse(table.columns[index])
    others = (
        coarse(c) for c in table.columns if c is not table.columns[index] and (c.numeric or c.distinct < 50)
    )
    shared = sum(
        entropy(label) + entropy(other) - entropy(label * (other.max() + 1) + other) for other in others
    )
    return shared / max(entropy(label), 1e-9)
