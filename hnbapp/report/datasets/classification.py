"""A second table's answers as a sheet, and their score where its true labels are known."""

from collections.abc import Sequence
from typing import Any

from hnbapp.bayes.wilson import wilson
from hnbapp.plurals import counted
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.datasets.evaluation import percent
from hnbapp.tables.classification import Classification
from hnbapp.tables.validation import measures


class _ClassifiedRows(Sequence[Sequence[Cell]]):
    """Made on demand: a table may hold a million groups, of which a window shows twenty."""

    def __init__(self, found: Classification, class_count: int) -> None:
        self._found, self._class_count = found, class_count

    def __len__(self) -> int:
        return len(self._found.groups)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        found = self._found
        group, shares = found.groups[at] or "(all rows)", found.posteriors[at].tolist()
        row = [group, int(found.sizes[at]), found.label(at), max(shares)]
        if found.confusion is not None:
            truth = found.truth(at)
            row += [truth, truth and ("yes" if truth == found.label(at) else "no")]
        return row + shares[: self._class_count]


def classification_sheet(found: Classification, *, every_class: bool = True) -> Sheet:
    classes = [f"p({name})" for name in found.classes] if every_class else []
    marks = [] if found.confusion is None else ["True label", "Right"]
    columns = ["Group", "Rows", "Label", "Posterior", *marks, *classes]
    return Sheet("Classified sets", columns, _ClassifiedRows(found, len(classes)))


def classification_score(found: Classification) -> tuple[str, str]:
    """The accuracy beside its baseline, and a sentence of detail. Both are empty if nothing can be scored."""
    if (confusion := found.confusion) is None:
        return "", ""
    total, accuracy = int(confusion.sum()), measures.accuracy(confusion)
    low, high = wilson(accuracy, total)
    unit = "row" if found.sizes.max() == 1 else "set"
    return (
        f"{int(confusion.trace()):,} of {counted(total, unit)} right: {percent(accuracy)}, "
        f"baseline {percent(measures.baseline(confusion))}",
        f"The 95 % confidence interval is {100 * low:.1f} to {percent(high)}. "
        f"Balanced accuracy is {percent(measures.balanced_accuracy(confusion))}.",
    )
