"""A table's columns, one to a line, each with a role that a click changes."""

from itertools import islice

from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from hnbapp.report.content import Cell, Sheet
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import category, shortened
from hnbapp.ui import theme
from hnbapp.ui.widgets.sheet_view import Index, SheetView

_ROLE_COLUMN = 1
_MEANINGS = {
    Role.LABEL: "the class of each row",
    Role.GROUP: "names the rows that belong together",
    Role.CONTINUOUS: "a feature that is measured",
    Role.DISCRETE: "a feature with categories",
    Role.IGNORED: "left out",
}


class _RolePill(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        colours, role = theme.current(), Role(index.data())
        fill, ink = {
            Role.LABEL: (colours.accent, colours.on_accent),
            Role.GROUP: (colours.warning_well, colours.warning),
            Role.IGNORED: (colours.card, colours.muted),
        }.get(role, (colours.well, colours.text))
        box = QRectF(option.rect).adjusted(6.5, 3.5, -6.5, -3.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.line)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(ink)
        for text, side in ((role.value, Qt.AlignmentFlag.AlignLeft), ("▾", Qt.AlignmentFlag.AlignRight)):
            painter.drawText(box.adjusted(8, 0, -8, 0), side | Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()


class ColumnsView(SheetView):
    role_chosen = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegateForColumn(_ROLE_COLUMN, _RolePill(self))
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setAccessibleDescription("Press Enter to change the role of the selected column.")
        self.verticalHeader().setDefaultSectionSize(29)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(8)
        self.menu = QMenu(self)
        for role, meaning in _MEANINGS.items():
            action = self.menu.addAction(f"&{role.capitalize()}: {meaning}")
            action.triggered.connect(lambda _=False, key=role.value: self._choose(key))
        self.clicked.connect(self._on_click)

    def show_preview(self, preview: Preview) -> None:
        rows: list[list[Cell]] = [
            [
                shortened(column.name, 80),
                role.value,
                "numbers" if column.numeric else "text",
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
        header.setSectionResizeMode(_ROLE_COLUMN, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(_ROLE_COLUMN, 122)
        self.verticalScrollBar().setValue(scrolled if same_table else 0)
        if same_table and current >= 0:
            self.selectRow(current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self._offer_roles(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _on_click(self, index: QModelIndex) -> None:
        if index.column() == _ROLE_COLUMN:
            self._offer_roles(index)

    def _offer_roles(self, index: QModelIndex) -> None:
        corner = self.visualRect(index.siblingAtColumn(_ROLE_COLUMN)).bottomLeft()
        self.menu.popup(self.viewport().mapToGlobal(corner))

    def _choose(self, role: str) -> None:
        if self.currentIndex().isValid():
            self.role_chosen.emit(self.currentIndex().row(), role)


def first_rows(preview: Preview, count: int, renamed: dict[str, str]) -> Sheet:
    """The opening rows as the models get them; ``renamed`` gives other names for labels."""
    columns: list[list[Cell]] = []
    for column, role in zip(preview.table.columns, preview.roles, strict=True):
        if role is Role.CONTINUOUS:
            columns.append(list(column.numbers[:count].tolist()))
        else:
            names = map(category, islice(column.texts(), count))
            columns.append(
                [(renamed.get(name, name) if role is Role.LABEL else name) or None for name in names]
            )
    titles = [shortened(column.name, 24) for column in preview.table.columns]
    return Sheet("First rows", titles, list(zip(*columns, strict=True)), ".8g")
