"""The rows of one sheet of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hnbapp.errors import HnbError, InputError
from hnbapp.limits import MAX_TABLE_COLUMNS, MAX_TABLE_ROWS, MAX_XLSX_UNPACKED_BYTES, require_within
from hnbapp.tables.reading.cells import listed, loosely, quoted
from hnbapp.tables.reading.text import Record

_SAMPLE_ROWS = 50
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')


@dataclass
class Sheets:
    titles: list[str] = field(default_factory=list)
    read: str = ""


def sheet_records(path: Path, sheet: str | None, found: Sheets) -> Generator[Record]:
    """The rows that hold something, without their empty last cells. Formulas give their saved values."""
    try:
        yield from _records(path, sheet, found)
    except (HnbError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError("This is not a readable xlsx workbook. Save it again as xlsx or CSV.") from error


def _records(path: Path, wanted: str | None, found: Sheets) -> Generator[Record]:
    with zipfile.ZipFile(path) as archive:
        # zipfile reads no more than an entry declares, so the declared sizes can be trusted.
        unpacked = sum(entry.file_size for entry in archive.infolist())
    require_within(
        unpacked, MAX_XLSX_UNPACKED_BYTES, "unpacked bytes in a workbook", "Save the sheet as CSV."
    )
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module=r"openpyxl\.")  # They concern styles, which are not read.
    with path.open("rb") as file, closing(load_workbook(file, read_only=True, data_only=True)) as book:
        titles = found.titles = [sheet.title for sheet in book.worksheets]
        if wanted is None:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        elif not (sheets := [sheet for sheet in book.worksheets if loosely(sheet.title) == loosely(wanted)]):
            raise InputError(f"There is no sheet {quoted(wanted)}. Name one of {listed(titles)}.")
        # The first sheet that holds a table, rather than a few lines about one.
        sizes = [sum(len(cells) for _, cells in _rows(sheet, _SAMPLE_ROWS)) for sheet in sheets]
        for sheet, size in zip(sheets, sizes, strict=True):
            if 3 * size >= max(sizes):
                found.read = sheet.title
                yield from _rows(sheet, merged=_merged_downwards(sheet))
                return


def _merged_downwards(sheet: Any) -> dict[int, dict[int, int]]:
    """For each row in which merged cells start: their columns, from 0, and their last rows."""
    from openpyxl.utils import column_index_from_string

    # openpyxl lists merged cells only when it holds the whole sheet in memory.
    merged: dict[int, dict[int, int]] = {}
    with sheet._get_source() as source:
        tail = b""
        while block := source.read(1 << 20):
            for letters, first, last in _MERGED.findall(tail + block):
                merged.setdefault(int(first), {})[column_index_from_string(letters.decode()) - 1] = int(last)
            tail = block[-64:]
    return merged


def _rows(
    sheet: Any, last: int | None = None, merged: dict[int, dict[int, int]] | None = None
) -> Generator[Record]:
    """A cell that is merged down a column gives its value to each of its rows."""
    carried: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()  # Some programs save wrong ones.
    for number, values in enumerate(sheet.iter_rows(max_row=last, values_only=True), start=1):
        require_within(number, MAX_TABLE_ROWS, "rows in a table", "Take a sample of the rows.")
        cells = ["" if value is None else str(value) for value in values]
        for column, (end, text) in carried.items():
            if number <= end and any(cells):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, end in (merged or {}).get(number, {}).items():
            carried[column] = end, "".join(cells[column : column + 1])
        while cells and not cells[-1].strip():
            cells.pop()
        if last is None:
            require_within(len(cells), MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
        if cells:
            yield number, cells
