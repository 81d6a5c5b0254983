"""How the file was read: its columns and their roles, its first rows, its classes, and notes."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QInputDialog, QWidget

from hnbapp.report.evaluation import class_sheet
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX
from hnbapp.tables.reading.reader import Reading
from hnbapp.ui.datasets.bar_sheet import BarSheet
from hnbapp.ui.datasets.columns_view import ColumnsView, first_rows
from hnbapp.ui.datasets.model import DatasetsModel
from hnbapp.ui.theme import MARGIN
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, button, column, label, panel, row, scrolled
from hnbapp.ui.widgets.sheet_view import SheetView

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr")
_HEADERS = {"None": "Header: guess", "True": "Has a header", "False": "No header"}
_DECIMALS = {"": "Decimals: guess", ".": "Decimal point", ",": "Decimal comma"}
_SHOWN_ROWS = 50


def ask_encoding(parent: QWidget, model: DatasetsModel, source: str, reading: Reading) -> None:
    name, accepted = QInputDialog.getItem(
        parent, "Encoding", "Choose or type the file's encoding:", _ENCODINGS
    )
    if accepted:
        model.open(source, replace(reading, encoding=name.strip() or None))


class TableView(QWidget):
    def __init__(self, model: DatasetsModel) -> None:
        super().__init__()
        self._model = model
        self._shown: tuple[Preview | None, bool] = (None, False)
        self._form = ElidedLabel(role="muted")
        self.sheet = Choice(
            "Sheet", {}, lambda key: model.open(self._source, replace(model.reading, sheet=key))
        )
        self.sheet.limit_width(8)
        self.header = Choice("Whether the file has a header", _HEADERS, self._set_header)
        self.decimal = Choice("Decimal mark", _DECIMALS, self._set_decimal)
        self._encoding = button("Encoding…", lambda: ask_encoding(self, model, self._source, model.reading))
        self.columns, self.rows, self.classes = ColumnsView(), SheetView(), BarSheet()
        self.columns.role_chosen.connect(lambda index, role: model.set_role(index, Role(role)))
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
        model.changed.connect(self._refresh)

    @property
    def _source(self) -> str:
        return self._model.preview.table.source if self._model.preview else ""

    def _set_label(self, key: str) -> None:
        if key:
            self._model.set_role(int(key), Role.LABEL)

    def _set_header(self, key: str) -> None:
        self._model.open(
            self._source, replace(self._model.reading, header=None if key == "None" else key == "True")
        )

    def _set_decimal(self, key: str) -> None:
        self._model.open(self._source, replace(self._model.reading, decimal=key or None))

    def _refresh(self) -> None:
        model, preview = self._model, self._model.preview
        if not model.busy:
            self.header.select(str(model.reading.header))
            self.decimal.select(model.reading.decimal or "")
        if preview is None or (preview is self._shown[0] and model.anonymous == self._shown[1]):
            return
        self._shown = preview, model.anonymous
        table, data = preview.table, preview.data
        self._form.setText(table.form[:1].upper() + table.form[1:])
        for control in (self.header, self.decimal, self._encoding):
            control.setVisible(
                not table.source.startswith(PREFIX) and (control is self.header or not table.sheets)
            )
        self.sheet.setVisible(len(table.sheets) > 1)
        self.sheet.set_options({title: title for title in table.sheets})
        self.sheet.select(model.reading.sheet or "")
        self.columns.show_preview(preview)
        labelled = Role.LABEL in preview.roles
        names = {str(index): each.name for index, each in enumerate(table.columns)}
        self.label.set_options(names if labelled else {"": "(none)"} | names)
        self.label.select(str(preview.roles.index(Role.LABEL)) if labelled else "")
        classes = data.classes if data else []
        shown = model.names(classes)
        self.rows.show_sheet(first_rows(preview, _SHOWN_ROWS, dict(zip(classes, shown, strict=True))))
        self.classes.show_bars(
            class_sheet(shown, data.class_sizes.tolist() if data else []), range(len(classes))
        )
        self.notes.setText("\n\n".join(preview.notes) or "Every row and column was read as it stands.")
