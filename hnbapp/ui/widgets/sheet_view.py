"""Shows a ``Sheet`` as a read-only table."""

from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from hnbapp.report.content import Sheet
from hnbapp.ui import glossary, theme
from hnbapp.ui.widgets.export import Exporter

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MOST_ROWS_IN_A_FIGURE = 200
_LEAST_FIGURE_WIDTH = 420
_Role = Qt.ItemDataRole


class SheetModel(QAbstractTableModel):
    sheet = Sheet("", [], [])
    ends_in_prose = False

    def set_sheet(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            cell = self.sheet.rows[index.row()][index.column()]
            text = self.sheet.text(cell)
            return text.replace("-", "−") if isinstance(cell, float) else text
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.columns):
            return None
        if role == _Role.DisplayRole:
            return self.sheet.columns[section]
        if role == _Role.ToolTipRole:
            return glossary.explain(self.sheet.columns[section]) or None
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        may_be_text = column == 0 or (self.ends_in_prose and column == len(self.sheet.columns) - 1)
        is_text = may_be_text and bool(self.sheet.rows) and isinstance(self.sheet.rows[0][column], str)
        side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class SheetView(QTableView):
    def __init__(self, *, is_picture: bool = False) -> None:
        """Any table gives its numbers. One that ``is_picture`` can be saved as a figure too."""
        super().__init__()
        self._model = SheetModel(self)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self._fit_rows()
        theme.changed.connect(self._fit_rows)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.horizontalHeader().setMaximumSectionSize(320)
        self.exporter = Exporter(
            self, lambda: self.sheet, picture=is_picture, stand_in=self._whole, note=lambda: self.sheet.note
        )

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def wrap_last_column(self, other_width: int) -> None:
        """Hold the other columns to ``other_width``, so that a last one of sentences stays in view."""
        self._model.ends_in_prose = True
        self.setWordWrap(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setMaximumSectionSize(other_width)
        self.horizontalHeader().setStretchLastSection(True)

    def twin(self, sheet: Sheet) -> "SheetView":
        """Another view, as wide as a figure of the sheet should be."""
        view = SheetView()
        view.show_sheet(sheet)
        view.resizeColumnsToContents()
        view.setFixedWidth(max(view.horizontalHeader().length() + 2, theme.pixels(_LEAST_FIGURE_WIDTH)))
        return view

    def _whole(self) -> "SheetView":
        """For a figure, which has no selection and cannot scroll."""
        rows = list(self.sheet.rows)
        if (left_out := len(rows) - _MOST_ROWS_IN_A_FIGURE) > 0:
            rows[-left_out:] = [[f"{left_out:,} more", *[None] * (len(self.sheet.columns) - 1)]]
        view = self.twin(replace(self.sheet, rows=rows))
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        height = self.horizontalHeader().height() + view.verticalHeader().length() + 2
        view.resize(view.width(), height)
        return view

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.pixels(24))

    def show_sheet(self, sheet: Sheet) -> None:
        self._model.set_sheet(sheet)
        self.setAccessibleName(sheet.title)
