"""The rows of one sheet of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any

from hnbapp import limits
from hnbapp.errors import InputError
from hnbapp.limits import MAX_XLSX_UNPACKED_BYTES, require_within
from hnbapp.plurals import counted
from hnbapp.progress import Progress
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.text import Record

_SAMPLE_ROWS = 50
# openpyxl tells of these only when it holds the whole sheet in memory, so they are sought in the XML.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
_HIDDEN_ROW = re.compile(rb'<row [^<>]*hidden="(?:1|true)"')
_HIDDEN_COLUMN = re.compile(rb'<col [^<>]*hidden="(?:1|true)"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def read_workbook(
    data: bytes, wanted: str | None, notes: list[str], progress: Progress
) -> tuple[list[Record], list[str]]:
    """A sheet's rows, all of one length, and the titles of all sheets. Formulas give their saved values."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(BytesIO(data)) as archive:
        # zipfile reads no more than an entry declares, so the declared sizes can be trusted.
        size = sum(entry.file_size for entry in archive.infolist())
        require_within(
            size, MAX_XLSX_UNPACKED_BYTES, "unpacked bytes in a workbook", "Save the sheet as CSV."
        )
        if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
            raise InputError("This is a Strict Open XML workbook. Save it as an ordinary one, or as CSV.")
    warnings.filterwarnings("ignore", module=r"openpyxl\.")  # They concern styles, which are not read.
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
        titles = [sheet.title for sheet in book.worksheets]
        sheet = _choose_sheet(book.worksheets, wanted)
        with sheet._get_source() as source:
            merged, length = _inspect(source.read(), notes)
        rows = []
        for number, cells in _rows(sheet, merged):
            rows.append((number, cells))
            progress(min(1, len(rows) / length))
    if wanted is None and len(titles) > 1:
        notes.append(f"Of the sheets {listed(titles)}, {quoted(sheet.title)} was read.")
    width = max((len(cells) for _, cells in rows), default=0)
    require_within(width, limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
    require_within(width * len(rows), limits.MAX_TABLE_CELLS, "cells in a table", "Keep fewer.")
    for _, cells in rows:
        cells += [""] * (width - len(cells))
    return rows, titles


def _choose_sheet(sheets: list[Any], wanted: str | None) -> Any:
    """The one that is named, or else the first that holds a table rather than a few lines about one."""
    if wanted is not None:
        for sheet in sheets:
            if loosely(sheet.title) == loosely(wanted):
                return sheet
        raise InputError(
            f"There is no sheet {quoted(wanted)}. Name one of {listed([s.title for s in sheets])}."
        )
    offered = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    sizes = [sum(len(cells) for _, cells in _rows(sheet, {}, _SAMPLE_ROWS)) for sheet in offered]
    return next(sheet for sheet, size in zip(offered, sizes, strict=True) if 3 * size >= max(sizes))


def _inspect(xml: bytes, notes: list[str]) -> tuple[dict[int, dict[int, int]], int]:
    """For each row in which merged cells start, their columns and last rows; and the number of rows."""
    from openpyxl.utils import column_index_from_string

    if hidden := len(_HIDDEN_ROW.findall(xml)):
        notes.append(f"The sheet has {counted(hidden, 'hidden row')}, which were read like the rest.")
    if _HIDDEN_COLUMN.search(xml):
        notes.append("The sheet has hidden columns, which were read like the rest.")
    if formulas := _UNCALCULATED.findall(xml):
        notes.append(
            f"In {counted(len(formulas), 'cell')}, from {formulas[0].decode()} on, a formula has no saved "
            "result, so the cell counts as empty. Open the workbook in a spreadsheet program, and save it."
        )
    merged: dict[int, dict[int, int]] = {}
    for letters, first, last in _MERGED.findall(xml):
        merged.setdefault(int(first), {})[column_index_from_string(letters.decode()) - 1] = int(last)
    return merged, 1 + xml.count(b"<row")


def _rows(sheet: Any, merged: dict[int, dict[int, int]], last: int | None = None) -> Iterator[Record]:
    """A cell that is merged down a column gives its value to each of its rows."""
    carried: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()  # Some programs save wrong ones.
    for number, values in enumerate(sheet.iter_rows(max_row=last, values_only=True), start=1):
        require_within(number, limits.MAX_TABLE_ROWS, "rows in a table", "Take a sample of the rows.")
        cells = ["" if value is None else str(value) for value in values]
        for column, (end, text) in carried.items():
            if number <= end and any(cells):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, end in merged.get(number, {}).items():
            carried[column] = end, "".join(cells[column : column + 1])
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells
