"""Checks that look at one column at a time."""

from collections.abc import Iterator

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.plurals import counted
from hnbapp.tables.checks.warning import Remedy, TableWarning
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import listed, quoted, says_missing
from hnbapp.tables.reading.layout import CLOSING_WORDS
from hnbapp.tables.reading.question import flag

LEAST_ROWS = 20
_MOST_ROWS = 20_000
_LEAK_SHARE = 0.03
_CROWDED_SHARE = 0.95
_MOST_CODES = 3
_BINS = 10


def giveaways(data: Dataset) -> Iterator[TableWarning]:
    """Features that alone name the class. Sorted by such a feature, the label hardly ever changes."""
    rows = np.random.default_rng(0).permutation(len(data.labels))[:_MOST_ROWS]
    for feature, column, values in zip(data.features, data.feature_columns, data.values, strict=True):
        known = rows[~np.isnan(values[rows])]
        if 2 * len(known) >= len(rows) and _names_class(values[known], data.labels[known], feature.discrete):
            yield TableWarning(
                f"The column {quoted(feature.name)} gives the label away: it alone names the class of almost "
                "every row. If it would not be known for a new row, the accuracy is too good to be true.",
                Remedy("Leave it out", flag("ignore", feature.name), {column: Role.IGNORED}),
            )


def _names_class(values: Floats, labels: Ints, discrete: bool) -> bool:
    order = np.argsort(values, kind="stable")
    changes, shares = np.diff(labels[order]) != 0, np.bincount(labels) / len(labels)
    if discrete:
        changes = changes[np.diff(values[order]) == 0]
    unavoidable = 0 if discrete else np.count_nonzero(shares) - 1
    by_chance = len(changes) * (1 - shares @ shares)
    enough = 2 * len(changes) >= len(labels) and by_chance - unavoidable >= 8
    return bool(enough and changes.sum() - unavoidable <= _LEAK_SHARE * by_chance)


def far_values(data: Dataset) -> Iterator[TableWarning]:
    """Features whose range a few values stretch so far that the rest fit in one equal-width bin."""
    codes: dict[str, list[str]] = {}
    stretched = []
    for feature, values in zip(data.features, data.values, strict=True):
        if feature.discrete or not len(far := _far_from_crowd(values)):
            continue
        distinct, repeats = np.unique(far, return_counts=True)
        spelt = [f"{value:.15g}" for value in distinct[np.argsort(-np.abs(distinct))][:_MOST_CODES]]
        if len(distinct) <= _MOST_CODES and (repeats.min() > 1 or len(far) <= _MOST_CODES):
            codes[feature.name] = spelt
        else:
            stretched.append((feature.name, spelt[0]))
    harm = "all the other values into one bin, where the model cannot tell them apart"
    if codes:
        every = list(dict.fromkeys(code for each in codes.values() for code in each))[:6]
        # A value that is far in one column may be ordinary in another.
        elsewhere = any(
            np.isin([float(code) for code in every if code not in codes.get(feature.name, ())], values).any()
            for feature, values in zip(data.features, data.values, strict=True)
        )
        missing = [f"{name}={code}" for name, each in codes.items() for code in each] if elsewhere else every
        subject = f"value {every[0]} crowds" if len(every) == 1 else f"values {', '.join(every)} crowd"
        yield TableWarning(
            f"In {listed(list(codes))}, the far {subject} {harm}. "
            "It may be a typing mistake, or a code for “not measured”.",
            Remedy("Treat it as missing", flag("missing", ",".join(missing)), missing=tuple(missing)),
            ("width", "gaussian"),
        )
    if stretched:
        yield TableWarning(
            f"In {listed([name for name, _ in stretched])}, a few far values, "
            f"such as {stretched[0][1]}, crowd nearly {harm}.",
            Remedy("Use equal-frequency bins", "--binning frequency", binning="frequency"),
            ("width", "gaussian"),
        )


def _far_from_crowd(values: Floats) -> Floats:
    """The values outside the fullest stretch that is one bin wide, if nearly all are inside it."""
    known = values[~np.isnan(values)]
    if len(known) < LEAST_ROWS:
        return known[:0]
    sample = np.sort(known[:: 1 + len(known) // _MOST_ROWS])
    width = np.ptp(known) / _BINS
    ends = np.searchsorted(sample, sample + width, "right")
    start = int(np.argmax(ends - np.arange(len(sample))))
    crowd = sample[start : ends[start]]
    # A feature that is nearly always one value loses nothing in one bin.
    if 2 * len(crowd) < len(sample) or np.ptp(np.quantile(crowd, [0.1, 0.9])) == 0:
        return known[:0]
    far: Floats = known[(known < crowd[0] - width) | (known > crowd[-1] + width)]
    stragglers = len(sample) - len(crowd) - np.isin(sample, far[:_MOST_ROWS]).sum()
    are_codes = len(np.unique(far)) <= _MOST_CODES and stragglers <= 0.01 * len(sample)
    return far if are_codes or len(crowd) >= _CROWDED_SHARE * len(sample) else known[:0]


def unknown_labels(data: Dataset) -> Iterator[TableWarning]:
    """``NA`` may be North America, so it stays a class until the user says otherwise."""
    label = data.named(Role.LABEL)[0]
    for name, size in zip(data.classes, data.class_sizes.tolist(), strict=True):
        is_unknown = says_missing(name) and name.lower() not in ("none", "-")
        is_total = CLOSING_WORDS.fullmatch(name) and "total" in name.lower()
        if (is_unknown or is_total) and len(data.classes) > 2:
            meaning = "that the class is not known" if is_unknown else "that these rows add up others"
            code = f"{label}={name}"
            yield TableWarning(
                f"The label {quoted(name)}, in {counted(size, 'row')}, counts as a class. "
                f"It may mean {meaning}.",
                Remedy("Treat it as missing", flag("missing", code), missing=(code,)),
            )


def counted_rows(data: Dataset) -> Iterator[TableWarning]:
    """A table of counts lists each combination of categories once, beside how often it occurred."""
    measured = np.flatnonzero(~data.discrete)
    if len(measured) != 1 or len(data.features) < 2 or not 8 <= len(data.labels) <= _MOST_ROWS:
        return
    counts, cases = (
        data.values[measured[0]],
        np.nan_to_num([*data.values[data.discrete], data.labels], nan=-1),
    )
    possible = np.prod([float(len(np.unique(each))) for each in cases])
    once_each = np.unique(cases, axis=1).shape[1] == len(counts) >= possible / 2
    if once_each and (counts >= 0).all() and (counts == np.floor(counts)).all():
        yield TableWarning(
            f"Each combination of categories appears once, so {quoted(data.features[measured[0]].name)} "
            "seems to count the cases. Every row is taken as one case, which makes the accuracy "
            "meaningless. Repeat each row as often as its count says, and delete that column."
        )
