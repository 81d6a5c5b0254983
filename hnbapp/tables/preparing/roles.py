"""What each column is for: guessed from the table, and changed by the user."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

import numpy as np

from hnbapp.limits import MAX_TABLE_CLASSES
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.layout import LABEL_NAMES
from hnbapp.tables.reading.table import FEW_VALUES, Column, Table
from hnbapp.tables.reading.units import units_in

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|index)|id[\W_].*|idx|no\.?|nr\.?|#|row|rownames|unnamed: \d+|serial)"
    r"|.*[a-z](Id|ID)"
)
_WHO_NAME = re.compile(r"(?i:speaker|subject|patient|participant|talker|(.*[\W_])?id)|.*[a-z](Id|ID)")
_AXIS_NAME = re.compile(r"[xyz]\d*")
_SHARED_ID = "it looks like an id that several rows share"
_GROUP_NAMES = ("group", "set", "batch")


class Role(StrEnum):
    LABEL = "label"
    GROUP = "group"
    CONTINUOUS = "continuous"
    DISCRETE = "discrete"
    IGNORED = "ignored"


def guess_roles(table: Table, chosen: Mapping[int, Role]) -> tuple[list[Role], list[str]]:
    """A role for every column, keeping to the ``chosen`` ones, and notes on the guesses that matter most.

    Where several columns are as likely to be the label, none is.
    """
    free = [index for index in range(len(table.columns)) if index not in chosen]
    reasons = {index: reason for index in free if (reason := why_set_aside(table, index))}
    roles = [
        chosen.get(index) or (Role.IGNORED if index in reasons else feature_role(column))
        for index, column in enumerate(table.columns)
    ]
    notes = []
    if Role.LABEL not in roles and len(likely := likely_labels(table, roles, chosen)) == 1:
        [label] = likely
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
        notes.append(f"Set aside {listed(names)}, because {reason}.")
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


def why_set_aside(table: Table, index: int) -> str:
    column = table.columns[index]
    present = len(table) - column.missing
    if column.distinct < 2:
        return "every row has the same value" if present else "it is empty"
    if column.holds_dates:
        return "it holds dates"
    if column.numeric and not column.whole:
        return ""
    unique = column.distinct >= 0.9 * present
    if unique and _ID_NAME.fullmatch(column.name) and not (column.numeric and _is_score(column)):
        return "it looks like an id"
    if _WHO_NAME.fullmatch(column.name) and (column.numeric or column.distinct > 2):
        return _SHARED_ID
    if column.numeric:
        enough = present >= (5 if index == 0 and column.name == "column 1" else 20)
        counting = (
            enough and not _AXIS_NAME.fullmatch(column.name) and _numbers_rows(column, first=index == 0)
        )
        serial = index == 0 and not table.has_header and present >= 50 and np.nanmin(column.numbers) >= 1000
        return "it only numbers the rows" if counting or (serial and unique) else ""
    if column.distinct > FEW_VALUES and len(units := units_in(column.texts())) > 1:
        return f"its numbers have units that cannot be converted to one another: {listed(units)}"
    if present >= FEW_VALUES and (unique or column.distinct > max(100, present / 2)):
        return "few of its values repeat, as in names or free text"
    return ""


def _numbers_rows(column: Column, *, first: bool) -> bool:
    """Whole numbers that count the rows, even after some were dropped, shuffled or joined from two tables."""
    rises, count = np.diff(column.numbers), column.number_count
    if np.mean(rises == 1) >= 0.9 and column.distinct > min(FEW_VALUES, count - 1):
        return True
    if column.distinct < len(column.numbers):
        return False
    # Measurements in so narrow a range would have repeated about this many values.
    repeats_expected = count**2 / (2 * np.ptp(column.numbers))
    return bool(repeats_expected > 10 or (first and count >= 20 and (rises > 0).all()))


def _is_score(column: Column) -> bool:
    """A "body mass index" is no id."""
    return column.name.lower().endswith("index") and len(column.name) > len("row_index")


def possible_labels(table: Table, roles: Sequence[Role], among: Iterable[int]) -> list[int]:
    """The columns that could hold classes. Nearly empty ones, ticks and groups are a last resort."""
    usable, likely = [], []
    for index in among:
        column = table.columns[index]
        if roles[index] is Role.IGNORED or column.distinct > MAX_TABLE_CLASSES or holds_measurements(column):
            continue
        usable.append(index)
        if 2 * column.missing < len(table) and not column.ticked and loosely(column.name) not in _GROUP_NAMES:
            likely.append(index)
    return likely or usable


def rival_labels(table: Table, roles: Sequence[Role]) -> list[int]:
    """The other columns that might be the label, unless its name leaves little doubt."""
    label = roles.index(Role.LABEL)
    columns = table.columns
    if loosely(columns[label].name) in LABEL_NAMES:
        return []
    others = [i for i in range(len(columns)) if i != label and roles[i] is Role.DISCRETE]
    return [index for index in possible_labels(table, roles, others) if not columns[index].ticked]


def likely_labels(table: Table, roles: Sequence[Role], chosen: Mapping[int, Role]) -> list[int]:
    """The column that is the label by its name or its values, or all those that could equally be."""
    columns = table.columns
    free = [index for index in range(len(columns)) if index not in chosen]
    if named := [index for name in LABEL_NAMES for index in free if loosely(columns[index].name) == name]:
        first, *others = possible_labels(table, roles, named) or named[:1]
        return [first, *(index for index in others if not _same_classes(columns[first], columns[index]))]
    usable = possible_labels(table, roles, free)
    likely = [
        index for index in usable if not columns[index].numeric or columns[index].distinct <= FEW_VALUES
    ]
    kept = [i for i in free if roles[i] is not Role.IGNORED and 2 * columns[i].missing < len(table)]
    # Files with no header put the label first about as often as last.
    if not table.has_header and 0 in likely and _told(table, 0) > 1.25 * _told(table, likely[-1]):
        return [0]
    if kept and kept[-1] in (likely or usable):
        return kept[-1:]
    if likely:
        return likely
    # Nothing will do. Choose the column whose fault says most: one class only, or measurements.
    worded = [index for index in free if not columns[index].numeric]
    return ([index for index in worded if columns[index].distinct == 1] or worded or free)[-1:]


def _same_classes(one: Column, other: Column) -> bool:
    """Whether two columns are the same label under two names, as a species and its number are."""
    pairs = one.labels.codes.astype(np.int64) * (len(other.labels.names) + 1) + other.labels.codes
    return len(np.unique(pairs)) == len(np.unique(one.labels.codes)) == len(np.unique(other.labels.codes))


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
