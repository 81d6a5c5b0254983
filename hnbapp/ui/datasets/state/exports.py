"""What the view in front gives to a report, a CSV file or the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hnbapp.errors import InputError
from hnbapp.report.content import Report, Sheet
from hnbapp.report.datasets import evaluation as shown
from hnbapp.report.datasets.classification import classification_sheet
from hnbapp.report.datasets.collection import collection_report, collection_scores
from hnbapp.report.datasets.evaluation_report import evaluation_report
from hnbapp.report.datasets.two_classes import exact_chart
from hnbapp.ui.datasets.state.tab import DatasetsState


def report_builder(state: DatasetsState) -> Callable[[], Report]:
    accuracy, source = state.accuracy, state.source
    if state.view == "several" and state.several.found:
        return partial(collection_report, state.several.found)
    if accuracy.result is None or source.preview is None or accuracy.result.data is not source.data:
        raise InputError("There is nothing to report yet. Open a table and press Run.")
    kept = accuracy.kept if accuracy.changes else None
    about = source.preview.notes, source.findings
    return partial(
        evaluation_report, accuracy.result, *about, accuracy.size, (accuracy.rule, accuracy.other), kept
    )


def numbers(state: DatasetsState) -> tuple[str, Callable[[], Sheet]]:
    """A name for the result in front, and its numbers."""
    if state.view == "classify" and state.query.found and state.query.table:
        return f"{Path(state.query.table.title).stem} classified", partial(
            classification_sheet, state.query.found
        )
    if state.view == "several" and state.several.found:
        return "accuracy of several tables", partial(collection_scores, state.several.found)
    if state.view == "theory":
        return "exact accuracy", exact_chart(state.theory.distance).sheet
    if state.accuracy.result is None:
        raise InputError("There is no result yet. Open a table and press Run.")
    return f"{Path(state.accuracy.result.data.table.title).stem} accuracy", partial(
        shown.scores_sheet, state.accuracy.result
    )
