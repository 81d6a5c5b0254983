"""A file's first and last rows, each marked as the header, as data or as left out. A click changes that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

from PySide6.QtWidgets import QHeaderView

from hnbapp.report.content import Cell, Sheet
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import category, shortened
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.table import Table
from hnbapp.tables.reading.text import Record
from hnbapp.ui.datasets.views.pill_sheet import PILL_COLUMN, PillSheet

_FIRST_ROWS, _LAST_ROWS = 30, 5
_FITTED_COLUMNS = 16


class RowsView(PillSheet):
    def __init__(self, read_again: Callable[[Reading], object]) -> None:
        super().__init__("Press Enter to say whether the selected row is the header, or where the data lie.")
        self._read_again = read_again
        self._table: Table | None = None
        # Measuring the cells of a thousand columns would block the window.
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.menu.aboutToShow.connect(self._offer_layouts)

    def show_preview(self, preview: Preview, renamed: dict[str, str]) -> None:
        """``renamed`` gives other names for labels."""
        self._table = table = preview.table
        titles = [shortened(column.name, 24) for column in table.columns]
        rows = [_line(preview, record, renamed) for record in _ends(table)]
        self.show_sheet(Sheet("First and last rows", ["Row", "Read as", *titles], rows, ".8g"))
        for place in range(min(_FITTED_COLUMNS, len(self.sheet.columns))):
            self.resizeColumnToContents(place)
        self.setColumnWidth(PILL_COLUMN, 104)

    def _offer_layouts(self) -> None:
        self.menu.clear()
        table = self._table
        if table is None or not table.excerpt:
            self.menu.addAction("A sample's rows cannot be changed").setEnabled(False)
            return
        number, now = _ends(table)[self.currentIndex().row()][0], table.reading
        proposed = replace(now, header=None, header_row=None, first_row=None, last_row=None)
        offers = {
            "This row is the &header": replace(proposed, header_row=number, last_row=now.last_row),
            "The data &start at this row": replace(now, first_row=number),
            "The data &end at this row": replace(now, last_row=number),
            "There is &no header": replace(proposed, header=False, last_row=now.last_row),
            "Let the &app find the header and the data": proposed,
        }
        if table.has_header and table.layout and table.layout.header_row is None:
            # ARFF declares its columns.
            del offers["This row is the &header"], offers["There is &no header"]
        for title, reading in offers.items():
            self.menu.addAction(title, partial(self._read_again, reading)).setEnabled(reading != now)


def _ends(table: Table) -> list[Record]:
    """A sample that comes from no file has only its columns to show."""
    if not table.excerpt:
        rows = zip(*(column.texts() for column in table.columns), strict=True)
        return [(number, list(row)) for number, row in enumerate(islice(rows, _FIRST_ROWS), start=1)]
    return table.excerpt[:_FIRST_ROWS] + table.excerpt[_FIRST_ROWS:][-_LAST_ROWS:]


def _line(preview: Preview, record: Record, renamed: dict[str, str]) -> list[Cell]:
    """A row of data shows its measurements as the models get them."""
    table, (number, cells) = preview.table, record
    at = int(table.row_numbers.searchsorted(number))
    is_data = number in table.row_numbers[at : at + 1]
    is_header = table.layout is not None and number == table.layout.header_row
    line: list[Cell] = [number, "data" if is_data else "header" if is_header else "left out"]
    for index, (column, role) in enumerate(zip(table.columns, preview.roles, strict=True)):
        place = table.places[index] if table.places else index
        name = category(cells[place]) if place < len(cells) else ""
        if is_data and role is Role.CONTINUOUS:
            line.append(float(column.numbers[at]))
        elif role is Role.LABEL:
            line.append(shortened(renamed.get(name, name), 30))
            if is_data and column.labels.codes[at] < 0:
                line[PILL_COLUMN] = "left out"
        else:
            line.append(shortened(name, 30))
    return line
