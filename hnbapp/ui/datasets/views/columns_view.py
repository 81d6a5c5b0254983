"""A table's columns, one to a line, each with a role that a click changes."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from hnbapp.report.content import Cell, Sheet
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.reading.table import Column
from hnbapp.ui.datasets.views.pill_sheet import PILL_COLUMN, PillSheet

_MEANINGS = {
    Role.LABEL: "the class of each row",
    Role.GROUP: "names the rows that belong together",
    Role.CONTINUOUS: "a feature that is measured",
    Role.DISCRETE: "a feature with categories",
    Role.IGNORED: "left out",
}


class ColumnsView(PillSheet):
    role_chosen = Signal(int, str)

    def __init__(self) -> None:
        super().__init__("Press Enter to change the role of the selected column.")
        for role, meaning in _MEANINGS.items():
            action = self.menu.addAction(f"&{role.capitalize()}: {meaning}")
            action.triggered.connect(lambda _=False, key=role.value: self._choose(key))

    def show_preview(self, preview: Preview) -> None:
        rows: list[list[Cell]] = [
            [
                shortened(column.name, 80),
                role.value,
                _holds(column),
                column.missing,
                column.distinct,
            ]
            for column, role in zip(preview.table.columns, preview.roles, strict=True)
        ]
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        same_table = [row[0] for row in rows] == [row[0] for row in self.sheet.rows]
        self.show_sheet(Sheet("Columns", ["Column", "Role", "Holds", "Missing", "Different values"], rows))
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(PILL_COLUMN, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(PILL_COLUMN, 122)
        self.verticalScrollBar().setValue(scrolled if same_table else 0)
        if same_table and current >= 0:
            self.selectRow(current)

    def _choose(self, role: str) -> None:
        if self.currentIndex().isValid():
            self.role_chosen.emit(self.currentIndex().row(), role)


def _holds(column: Column) -> str:
    if column.holds_dates:
        return "dates"
    if not column.numeric:
        return "text"
    return f"numbers ({column.unit})" if column.unit else "numbers"
