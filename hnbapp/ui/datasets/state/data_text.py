"""What the tab's plots are made from, as an exported figure says it."""

from hnbapp.report.datasets.evaluation import describe_model
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import shortened
from hnbapp.ui.datasets.state.tab import DatasetsState

_MOST_LISTED = 15


def describe_data(state: DatasetsState) -> str:
    if state.view == "theory":
        return f"Two Gaussian classes, {state.theory.distance:.2f} standard deviations apart."
    if state.view == "several":
        return _several(state)
    if (data := state.source.data) is None:
        return ""
    return f"{_table(state, data)} {_method(state)}".strip()


def _table(state: DatasetsState, data: Dataset) -> str:
    classes = f"{len(data.classes):,} classes"
    if state.anonymous:
        # A file may well be named after a person.
        return f"A table with {classes}."
    text = f"Table: {data.table.title}, with {classes} in the column “{data.named(Role.LABEL)[0]}”."
    if state.view == "classify" and state.query.picture == "confusion" and state.query.table:
        return f"{text} The rows that were classified are those of {state.query.table.title}."
    return text


def _method(state: DatasetsState) -> str:
    if state.view == "draw" and (drawn := state.drawing.drawn):
        truth = shortened(state.names(drawn.data.classes)[drawn.truth])
        return f"{state.source.options.recipe.describe()}. The set is drawn from the class “{truth}”."
    if state.view == "accuracy" and (result := state.accuracy.result):
        return describe_model(result)
    return ""


def _several(state: DatasetsState) -> str:
    if (found := state.shown_collection) is None:
        return ""
    titles = [entry.title for entry in found.entries]
    if (unlisted := len(titles) - _MOST_LISTED) > 0:
        titles[_MOST_LISTED:] = [f"and {unlisted} more"]
    return f"Tables: {', '.join(titles)}. Each was cross-validated. {found.options.recipe.describe()}."
