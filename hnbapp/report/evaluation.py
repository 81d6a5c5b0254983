"""A table's cross-validation and classification as charts and sheets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hnbapp.bayes.rules import RULES
from hnbapp.report.content import Cell, HeatMap, LineChart, Series, Sheet
from hnbapp.tables.classification import Classification
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import counted, quoted
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.tables.validation.folds import WHOLE_GROUP


def size_name(size: int) -> str:
    return "whole groups" if size == WHOLE_GROUP else "single rows" if size == 1 else f"sets of {size}"


def telling_size(result: Evaluation) -> int:
    """The size to quote first: a whole group, or else three rows, as in the paper's Table III."""
    if WHOLE_GROUP in result.sizes:
        return WHOLE_GROUP
    return min(result.sizes, key=lambda size: (size == 1, abs(size - 3)))


def _leading_rules(result: Evaluation) -> list[str]:
    """HNB and voting, which the paper plots, if they were run."""
    return [rule for rule in result.rules if rule in ("hnb", "voting")] or result.rules[:1]


def headline(result: Evaluation, size: int) -> str:
    """The finding in one line."""
    shown = _leading_rules(result)
    found = ", ".join(
        f"{RULES[rule].title} {100 * result.score(size, rule).accuracy:.1f} %" for rule in shown
    )
    if 1 not in result.sizes:
        return f"{size_name(size).capitalize()}: {found}"
    single = f"One row: {100 * result.score(1, shown[0]).accuracy:.1f} %"
    return single if size == 1 else f"{single}.  {size_name(size).capitalize()}: {found}"


def describe(data: Dataset) -> str:
    return (
        f"{counted(len(data.labels), 'row')}, {counted(len(data.features), 'feature')}, "
        f"{counted(len(data.classes), 'class')} in {quoted(data.named(Role.LABEL)[0])}"
    )


def accuracy_chart(result: Evaluation, *, all_rules: bool = True) -> LineChart:
    """The paper's Figures 2 to 4. A size that only one class can fill compares nothing, and is left out."""
    sizes = [size for size in result.sizes if size != WHOLE_GROUP]
    sizes = [size for size in sizes if result.score(size, result.rules[0]).classes > 1] or sizes
    series = []
    for rule in result.rules if all_rules else _leading_rules(result):
        scores = [result.score(size, rule) for size in sizes]
        y, low, high = 100 * np.array([(s.accuracy, s.low, s.high) for s in scores]).reshape(-1, 3).T
        # Six bands would hide one another, so only the leading rules have them.
        bands = (low, high) if rule in _leading_rules(result) else (None, None)
        series.append(
            Series(RULES[rule].title, np.array(sizes, dtype=float), y, list(RULES).index(rule), *bands)
        )
    if 1 in sizes and len(sizes) > 1:
        level = np.full(2, 100 * result.score(1, result.rules[0]).accuracy)
        series.append(Series("One row", np.array([1.0, sizes[-1]]), level, 9, dashed=True))
    title = "Accuracy against set size, with 95 % intervals"
    return LineChart(title, "Set size (rows)", "Accuracy (%)", series, log_x=True)


def accuracy_sheet(result: Evaluation) -> Sheet:
    """The paper's Tables II and III, with one line for each size."""
    rows: list[list[Cell]] = []
    for size in result.sizes:
        scores = [result.score(size, rule) for rule in result.rules]
        cells = [f"{100 * score.accuracy:.1f} ± {100 * score.std:.1f}" for score in scores]
        rows.append(
            ["group" if size == WHOLE_GROUP else str(size), *cells, scores[0].sets, scores[0].classes]
        )
    model = "standard naive Bayes" if result.options.recipe.model == "naive" else "the model on single rows"
    columns = ["Size", *(RULES[rule].title for rule in result.rules), "Sets", "Classes"]
    return Sheet("Accuracy (%) ± SD between folds", columns, rows, note=f"Size 1 is {model}.")


def class_sheet(names: list[str], sizes: list[int]) -> Sheet:
    return Sheet("Classes", ["Class", "Rows"], list(zip(names, sizes, strict=True)))


def scores_sheet(result: Evaluation) -> Sheet:
    """Every figure at full precision, for saving."""
    rows: list[list[Cell]] = [
        ["group" if size == WHOLE_GROUP else size, rule, s.accuracy, s.std, s.low, s.high, s.sets, s.classes]
        for size in result.sizes
        for rule in result.rules
        for s in [result.score(size, rule)]
    ]
    return Sheet("Accuracy", ["size", "method", "accuracy", "std", "low", "high", "sets", "classes"], rows)


def confusion_map(result: Evaluation, size: int, rule: str, names: list[str] | None = None) -> HeatMap:
    title = f"Confusions: {RULES[rule].title}, {size_name(size)}"
    counts = result.confusion(size, rule).astype(float)
    return HeatMap(title, "Predicted class", "True class", names or result.data.classes, counts)


class _ClassifiedRows(Sequence[Sequence[Cell]]):
    """Made on demand: a query may hold a million groups, of which a window shows twenty."""

    def __init__(self, found: Classification, class_count: int) -> None:
        self._found, self._class_count = found, class_count

    def __len__(self) -> int:
        return len(self._found.groups)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        found = self._found
        group, shares = found.groups[at] or "(all rows)", found.posteriors[at].tolist()
        return [group, int(found.sizes[at]), found.label(at), max(shares), *shares[: self._class_count]]


def classification_sheet(found: Classification, *, every_class: bool = True) -> Sheet:
    classes = [f"p({name})" for name in found.classes] if every_class else []
    rows = _ClassifiedRows(found, len(classes))
    return Sheet("Classified sets", ["Group", "Rows", "Label", "Posterior", *classes], rows)
