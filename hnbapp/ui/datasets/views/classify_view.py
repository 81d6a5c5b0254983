"""A second table's sets, labelled by a model of the first."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedLayout

from hnbapp.report.content import Sheet
from hnbapp.report.evaluation import classification_sheet
from hnbapp.tables.classification import Classification
from hnbapp.tables.reading.cells import counted
from hnbapp.tables.reading.reader import SUFFIXES
from hnbapp.tables.reading.table import Table
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.files import ask_open
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.wording import tooltip

TABLE_FILTER = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)})"


class ClassifyView(Observer):
    def __init__(self, state: DatasetsState, save: Callable[[], None]) -> None:
        super().__init__(state.changed)
        self._state = state
        self._query: Table | None = None
        self._shown: tuple[Classification | None, bool] = (None, False)
        empty = EmptyState(
            "Label the rows of a second table",
            "Open or drop a table with the same column names, in any order. Rows that share a value in "
            "its group column are judged together, as one set.",
            button("Open a query table…", self.ask_query, "primary"),
        )
        another = button("Open another…", self.ask_query)
        self._name = ElidedLabel()
        self.group = Choice("Group column", {}, lambda key: state.query.set_group(int(key) if key else None))
        self.group.limit_width(14)
        self.save = button("Save as CSV…", save)
        self.table = SheetView()
        self.table.horizontalHeader().setMinimumSectionSize(80)
        self.notes = label(role="muted", wrap=True)
        self.notes.setMinimumWidth(1)
        controls = row(another, (self._name, 1), label("Group by"), self.group, self.save)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(empty)
        self._stack.addWidget(panel(column(controls, (self.table, 1), self.notes)))
        self.setAcceptDrops(True)

    def ask_query(self) -> None:
        if path := ask_open(self, "Open a table to classify", TABLE_FILTER):
            self._state.open_query(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and Path(urls[0].toLocalFile()).suffix.lower() in SUFFIXES)

    def dropEvent(self, event: QDropEvent) -> None:
        self._state.open_query(Path(event.mimeData().urls()[0].toLocalFile()))

    def refresh(self) -> None:
        state, query, found = self._state, self._state.query.table, self._state.query.found
        self._stack.setCurrentIndex(query is not None)
        if query is not self._query:
            self._query = query
            names = {str(index): each.name for index, each in enumerate(query.columns if query else ())}
            self.group.set_options({"": "Nothing: one set"} | names)
            self._name.setText(f"{query.title}, {counted(len(query), 'row')}" if query else "")
        self.group.select("" if state.query.group is None else str(state.query.group))
        self.save.setEnabled(found is not None)
        if found is not self._shown[0] or state.anonymous != self._shown[1]:
            self._shown = found, state.anonymous
            named = found and replace(found, classes=state.names(found.classes))
            self.table.show_sheet(classification_sheet(named) if named else Sheet("Classified sets", [], []))
            notes = found.notes if found else []
            self.notes.setText(
                "\n".join(notes[:4] + [f"There are {len(notes) - 4} more notes."] * (len(notes) > 4))
            )
            self.notes.setToolTip(tooltip("\n".join(notes)) if notes else "")
