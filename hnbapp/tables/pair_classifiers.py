"""One classifier for each pair of a table's classes, tested on rows that it never trained on."""

from collections.abc import Callable

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.plane import discriminant_plane
from hnbapp.coupling.heldout import PLANE_AXES, HeldOut
from hnbapp.coupling.learners import train_pairs
from hnbapp.coupling.logits import reweighted
from hnbapp.errors import InputError
from hnbapp.limits import (
    MAX_MATRIX_CLASSES,
    MAX_NAME_LENGTH,
    MAX_PAIR_INPUTS,
    MAX_POSTERIORS,
    MAX_REPEATS,
    require_within,
)
from hnbapp.plurals import counted
from hnbapp.progress import Progress, silent, steps
from hnbapp.tables.checks.review import review
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.reading.cells import listed, shortened
from hnbapp.tables.validation.evaluation import usual_repeats
from hnbapp.tables.validation.folds import Split, deal

# These keep the wait short on a large table: each test row has a whole matrix, which eight methods combine.
_MOST_TEST_ROWS, _MOST_TEST_CELLS = 5000, 2_000_000
_MOST_TRAINING_ROWS = 2000
_USUAL_PAIRS, _USUAL_CELLS = 150, 500_000
_MOST_CATEGORIES = 30
_LEAST_TRAINING_ROWS = 2
# One wild value must not overflow a row's log-odds.
_LARGEST_LOGIT = 1e5


def held_out_table(
    data: Dataset, learner: str, seed: int = 0, progress: Progress = silent, *, repeats: int | None = None
) -> HeldOut:
    """Repeated cross-validation that keeps each group whole. The trained priors are the classes' shares."""
    random, encode = np.random.default_rng(seed), _encoder(data)
    splits = deal(data, random)
    classes, notes = _usable_classes(data, splits)
    most = min(_MOST_TEST_ROWS, _MOST_TEST_CELLS // len(classes) ** 2)
    everyone = np.arange(len(data.labels))
    tested = _rows_of_each(data, everyone, classes, _even_limit(data.class_sizes[classes], most), random)
    rows = np.sort(np.concatenate(tested))
    shares = data.class_sizes[classes] / data.class_sizes[classes].sum()

    def cross_validate(splits: list[Split], progress: Progress) -> Floats:
        logits = np.empty((len(rows), len(classes), len(classes)))
        for split, its_progress in steps(splits, progress):
            training = _rows_of_each(data, split.train, classes, _MOST_TRAINING_ROWS, random)
            pairs = train_pairs([*map(encode, training)], learner, its_progress, balanced=False)
            here = np.isin(rows, split.test)
            # A fold's classes need not have the table's shares, so each fold is brought to the same priors.
            to_shares = np.log(shares / [len(each) for each in training])
            logits[here] = reweighted(pairs.logits(encode(rows[here])), to_shares)
        return logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)

    runs = []
    for repeat, its_progress in steps(range(_repeats(data, len(rows), len(classes), repeats)), progress):
        dealt = deal(data, random) if repeat else splits
        # With groups, other folds may leave a small class with nothing to train on.
        if _trainable(data, dealt)[classes].all():
            runs.append(cross_validate(dealt, its_progress))
    if data.weights is not None:
        notes.append("The rows' weights are not used here, so every row counts once.")
    return HeldOut(
        names=_names(data, classes),
        logits=runs[0],
        truth=np.searchsorted(classes, data.labels[rows]),
        places=_places(encode(rows), [np.searchsorted(rows, each) for each in tested]),
        axes=PLANE_AXES,
        captions=[f"row {number}" for number in data.row_numbers[rows].tolist()],
        protocol=_protocol(data, len(rows), len(splits), len(runs)),
        trained=shares,
        groups=None if data.groups is None else data.groups[rows],
        notes=notes,
        repeats=runs[1:],
    )


def warnings_for(data: Dataset, progress: Progress = silent) -> list[TableWarning]:
    """The table's checks that matter here. No bins are used, but a far value still misleads."""
    found = []
    for each in review(data, progress):
        if not each.binnings:
            found.append(each)
        elif each.remedy and each.remedy.missing:
            values = listed(list(each.remedy.missing))
            text = (
                f"Some values lie far from the rest and mislead the classifiers: {values}. "
                "They may mean “not known”."
            )
            found.append(TableWarning(text, each.remedy))
    return found


def _encoder(data: Dataset) -> Callable[[Ints], Floats]:
    """From row indices to ``[row, input]``. A discrete column gives a 0-or-1 input for each common value."""
    columns, categories = [], []
    for place, feature in enumerate(data.features):
        common = [np.nan]
        if feature.discrete:
            values, counts = np.unique(data.values[place][~np.isnan(data.values[place])], return_counts=True)
            common = values[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]].tolist() or common
        columns += [place] * len(common)
        categories += common
    remedy = "Each value of a discrete column is one input. Ignore some columns."
    require_within(len(columns), MAX_PAIR_INPUTS, "inputs for a pairwise classifier", remedy)

    def encode(which: Ints) -> Floats:
        values = data.rows(which)[:, columns]
        return np.where(np.isnan(categories) | np.isnan(values), values, values == categories)

    return encode


def _repeats(data: Dataset, rows: int, classes: int, asked: int | None) -> int:
    """By default as many as the Datasets tab takes, but fewer where there are many pairs to train."""
    cells, pairs = rows * classes**2, classes * (classes - 1) // 2
    if asked is None:
        return max(1, min(usual_repeats(data.table), _USUAL_PAIRS // pairs, _USUAL_CELLS // cells))
    require_within(
        asked, min(MAX_REPEATS, MAX_POSTERIORS // cells), "repeats of this table", "Ask for fewer."
    )
    return asked


def _trainable(data: Dataset, splits: list[Split]) -> Bools:
    """Whether every fold has enough rows of each class."""
    sizes = [np.bincount(data.labels[split.train], minlength=len(data.classes)) for split in splits]
    return np.asarray(np.min(sizes, axis=0) >= _LEAST_TRAINING_ROWS)


def _usable_classes(data: Dataset, splits: list[Split]) -> tuple[Ints, list[str]]:
    """The classes that every fold can train on, and notes on those left out."""
    enough = _trainable(data, splits)
    need = "three rows" if data.groups is None else "rows in several groups"
    if enough.sum() < 2:
        raise InputError(
            f"A class needs at least {need}, and fewer than two classes have that. "
            "Add rows, or choose another label or group."
        )
    notes = []
    if rare := [name for name, able in zip(data.classes, enough, strict=True) if not able]:
        notes.append(f"A class needs at least {need}, so these were left out: {listed(rare)}.")
    if enough.sum() > MAX_MATRIX_CLASSES:
        notes.append(f"Only the {MAX_MATRIX_CLASSES} largest of the {enough.sum()} classes are used.")
    largest = np.argsort(-data.class_sizes * enough, kind="stable")[: min(enough.sum(), MAX_MATRIX_CLASSES)]
    return np.sort(largest), notes


def _even_limit(sizes: Ints, total: int) -> int:
    """The most rows that a class may give if all are to give ``total``, so rare classes keep theirs."""
    limits = np.arange(1, total + 1)
    return int(limits[np.minimum(sizes[:, None], limits).sum(axis=0) <= total].max())


def _rows_of_each(
    data: Dataset, rows: Ints, classes: Ints, most: int, random: np.random.Generator
) -> list[Ints]:
    labels = data.labels[rows]
    return [random.permutation(rows[labels == label])[:most] for label in classes]


def _places(rows: Floats, of_each_class: list[Ints]) -> Floats:
    """On the discriminant plane. Far outliers go to the edge, so that the rest are not squeezed together."""
    if rows.shape[1] > len(rows):
        # So many columns would part any classes, and slowly. The directions of widest spread stand in.
        masked = np.ma.masked_invalid(rows)
        scaled = ((masked - masked.mean(axis=0)) / masked.std(axis=0)).filled(0)
        rows = np.linalg.eigh(scaled @ scaled.T)[1][:, -(2 + len(rows) // 10) :]
    places = discriminant_plane([rows[each] for each in of_each_class]).project(rows)
    low, high = np.quantile(places, [0.01, 0.99], axis=0)
    return np.asarray(places.clip(low - (high - low) / 2, high + (high - low) / 2))


def _names(data: Dataset, classes: Ints) -> tuple[str, ...]:
    """Cut to the length of a name, and numbered if that makes two alike."""
    names = [shortened(data.classes[label], MAX_NAME_LENGTH - 4) for label in classes.tolist()]
    is_clear = len(set(names)) == len(names) and all(map(str.strip, names))
    return tuple(names if is_clear else (f"{place}: {name}" for place, name in enumerate(names, 1)))


def _protocol(data: Dataset, tested: int, folds: int, repeats: int) -> str:
    rows = f"All {tested:,}" if tested == len(data.labels) else f"{tested:,} of the {len(data.labels):,}"
    how = f"cross-validation with {folds} folds and {counted(repeats, 'repeat')}"
    return f"{rows} rows of {data.table.title} are tested by {how}. {data.grouping_sentence()}".strip()
