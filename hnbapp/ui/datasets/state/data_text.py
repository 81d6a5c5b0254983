"""What the tab's plots are made from, as an exported figure says it."""

from hnbapp.tables.preparing.roles import Role
from hnbapp.ui.datasets.state.tab import DatasetsState


def describe_data(state: DatasetsState) -> str:
    if state.view == "theory":
        return f"Two Gaussian classes, {state.theory.distance:.2f} standard deviations apart."
    if state.view == "several":
        return "Several tables, each cross-validated."
    if (data := state.source.data) is None:
        return ""
    classes = f"{len(data.classes):,} classes"
    if state.anonymous:
        # A file may well be named after a person.
        return f"A table with {classes}."
    return f"Table: {data.table.title}, with {classes} in the column “{data.named(Role.LABEL)[0]}”."
