"""How the file was read: its columns and their roles, its first rows, its classes, and notes."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QInputDialog, QWidget

from hnbapp.report.evaluation import class_sheet
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX
from hnbapp.tables.reading.reader import Reading
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.bar_sheet import BarSheet
from hnbapp.ui.datasets.views.columns_view import ColumnsView, first_rows
from hnbapp.ui.theme import MARGIN
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, button, column, label, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr")
_HEADERS = {"None": "Header: guess", "True": "Has a header", "False": "No header"}
_DECIMALS = {"": "Decimals: guess", ".": "Decimal point", ",": "Decimal comma"}
_SHOWN_ROWS = 50


def ask_encoding(parent: QWidget, state: DatasetsState, source: str, reading: Reading) -> None:
    name, accepted = QInputDialog.getItem(
        parent, "Encoding", "Choose or type the file's encoding:", _ENCODINGS
    )
    if accepted:
        state.open(source, replace(reading, encoding=name.strip() or None))


class TableView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state = state
        self._shown: tuple[Preview | None, bool] = (None, False)
        self._form = ElidedLabel(role="muted")
        self.sheet = Choice(
            "Sheet",
            {},
            lambda key: state.open(self._state.source.name, replace(state.source.reading, sheet=key)),
        )
        self.sheet.limit_width(8)
        self.header = Choice("Whether the file has a header", _HEADERS, self._set_header)
        self.decimal = Choice("Decimal mark", _DECIMALS, self._set_decimal)
        self._encoding = button(
            "Encoding…", lambda: ask_encoding(self, state, self._state.source.name, state.source.reading)
        )
        self.columns, self.rows, self.classes = ColumnsView(), SheetView(), BarSheet()
        self.columns.role_chosen.connect(lambda index, role: state.source.set_role(index, Role(role)))
        self.classes.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.label = Choice("Label column", {}, self._set_label)
        self.label.limit_width(6)
        self.notes = label(wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setMinimumWidth(1)
        side = panel(
            column(
                row(label("Label", "heading"), (self.label, 1)),
                (self.classes, 3),
                label("Notes", "heading"),
                (scrolled(self.notes), 2),
            )
        )
        side.setMinimumWidth(230)
        main = column((self.columns, 3), label("First rows", "heading"), (self.rows, 2))
        reading = row((self._form, 1), self.sheet, self.header, self.decimal, self._encoding)
        self.setLayout(column(reading, (row((main, 2), (side, 1), gap=2 * MARGIN), 1)))

    def _set_label(self, key: str) -> None:
        if key:
            self._state.source.set_role(int(key), Role.LABEL)

    def _set_header(self, key: str) -> None:
        self._state.open(
            self._state.source.name,
            replace(self._state.source.reading, header=None if key == "None" else key == "True"),
        )

    def _set_decimal(self, key: str) -> None:
        self._state.open(self._state.source.name, replace(self._state.source.reading, decimal=key or None))

    def refresh(self) -> None:
        state, preview = self._state, self._state.source.preview
        if not state.jobs.busy:
            self.header.select(str(state.source.reading.header))
            self.decimal.select(state.source.reading.decimal or "")
        if preview is None or (preview is self._shown[0] and state.anonymous == self._shown[1]):
            return
        self._shown = preview, state.anonymous
        table, data = preview.table, preview.data
        self._form.setText(table.form[:1].upper() + table.form[1:])
        for control in (self.header, self.decimal, self._encoding):
            control.setVisible(
                not table.source.startswith(PREFIX) and (control is self.header or not table.sheets)
            )
        self.sheet.setVisible(len(table.sheets) > 1)
        self.sheet.set_options({title: title for title in table.sheets})
        self.sheet.select(state.source.reading.sheet or "")
        self.columns.show_preview(preview)
        labelled = Role.LABEL in preview.roles
        names = {str(index): each.name for index, each in enumerate(table.columns)}
        self.label.set_options(names if labelled else {"": "(none)"} | names)
        self.label.select(str(preview.roles.index(Role.LABEL)) if labelled else "")
        classes = data.classes if data else []
        shown = state.names(classes)
        self.rows.show_sheet(first_rows(preview, _SHOWN_ROWS, dict(zip(classes, shown, strict=True))))
        self.classes.show_bars(
            class_sheet(shown, data.class_sizes.tolist() if data else []), range(len(classes))
        )
        self.notes.setText("\n\n".join(preview.notes) or "Every row and column was read as it stands.")
