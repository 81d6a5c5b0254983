"""Sheets as CSV that a spreadsheet opens without running anything."""

import csv
import io
import math
import re
from pathlib import Path

from hnbapp import saving
from hnbapp.report.content import Cell, Sheet

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[+-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


def as_text(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def csv_text(sheet: Sheet, *, delimiter: str = ",") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(map(as_text, row) for row in [sheet.columns, *sheet.rows])
    return out.getvalue()


def write_csv(sheet: Sheet, path: Path) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    saving.write_file(path, csv_text(sheet).encode("utf-8-sig", errors="replace"), saving.CSV)
