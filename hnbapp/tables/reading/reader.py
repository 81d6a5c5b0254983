"""From a file to a table: CSV, TSV, space-separated text, ARFF and xlsx all end in the same columns."""

import codecs
import re
from array import array
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hnbapp import limits
from hnbapp.errors import InputError, MachineError, file_errors
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.tables.reading import cells, text
from hnbapp.tables.reading.arff import is_arff, read_arff
from hnbapp.tables.reading.grid import Grid, distinct_names, regular_rows, without_total
from hnbapp.tables.reading.layout import find_layout
from hnbapp.tables.reading.spellings import blank_out, decimal_marks
from hnbapp.tables.reading.table import Column, Reading, Table, pack, unpack
from hnbapp.tables.reading.text import Record
from hnbapp.tables.reading.units import shared_unit
from hnbapp.tables.reading.workbook import Sheets, sheet_records

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".data-numeric", ".all-data", ".arff", ".xlsx")

_HEAD_ROWS = 200
_PIECE_BYTES = 1 << 22
_STRETCH_CELLS = 10_000
_INDEX_AND_VALUE = re.compile(r"^[+-]?[\d.]+(?: +\d+:[-+.\deE]+)+ *$", re.MULTILINE)
_FEWER_ROWS = "Take a sample of the rows."


def read_table(path: Path, reading: Reading | None = None, progress: Progress = silent) -> Table:
    reading = reading or Reading()
    with file_errors(path, "read"):
        size = path.stat().st_size
        # A pipe can be read only once, and has no size.
        data = None if path.is_file() else _read_stream(path)
    try:
        limits.require_within(
            len(data or b"") or size, limits.MAX_TABLE_BYTES, "bytes in a table", _FEWER_ROWS
        )
        if data is None and _is_workbook(path):
            return _read_workbook(path, reading, size, progress)
        grid = _text_grid(*_decode([data] if data else _read_bytes(path), reading.encoding), reading)
        return _gather(path, grid, reading, progress)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except MemoryError as error:
        raise MachineError(f"{path.name} does not fit in this computer's memory. {_FEWER_ROWS}") from error


def file_records(path: Path) -> Iterator[Record]:
    """The rows of a text file or a workbook as plain cells, with no header found and no types given."""
    if path.is_file() and _is_workbook(path):
        return sheet_records(path, None, Sheets())
    content = text.read_text(path)
    return text.records(content, text.find_separator(content))


def _read_stream(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(limits.MAX_TABLE_BYTES + 1) or b"\n"


def _is_workbook(path: Path) -> bool:
    with file_errors(path, "read"), path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    return start == b"PK\x03\x04"


def _read_bytes(path: Path) -> list[bytes]:
    with file_errors(path, "read"), path.open("rb") as file:
        # Counting the lines first refuses a long file without holding it in memory.
        line_count = 0
        while block := file.read(1 << 20):
            line_count += block.count(b"\n")
            limits.require_within(
                line_count - _HEAD_ROWS, limits.MAX_TABLE_ROWS, "rows in a table", _FEWER_ROWS
            )
        file.seek(0)
        return list(iter(lambda: file.read(_PIECE_BYTES) + file.readline(), b""))


def _decode(pieces: list[bytes], encoding: str | None) -> tuple[list[str], str]:
    # In UTF-16, and perhaps in an encoding that the user names, the byte 10 need not end a line.
    if encoding or not pieces or pieces[0].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        pieces[:] = [b"".join(pieces)]
    decoded = [text.decode(pieces.pop(0), encoding) for _ in range(len(pieces))]
    return [piece for piece, _ in decoded], next((name for _, name in decoded if name != "utf-8"), "utf-8")


def _read_workbook(path: Path, reading: Reading, size: int, progress: Progress) -> Table:
    sheets = Sheets()
    with closing(sheet_records(path, reading.sheet, sheets)) as rows:
        head = list(islice(rows, _HEAD_ROWS))
        width = max((len(row) for _, row in head), default=0)
        grid = _lay_out([(number, row + [""] * (width - len(row))) for number, row in head], rows, reading)
        grid.form, grid.padded, grid.decimal = "Excel workbook", True, "."
        grid.expected_rows = size // (5 * width)  # A packed cell takes about five bytes.
        table = _gather(path, grid, reading, progress)
    table.sheets.extend(sheets.titles)
    if reading.sheet is None and len(sheets.titles) > 1:
        table.notes.append(
            f"Of the sheets {cells.listed(sheets.titles)}, {cells.quoted(sheets.read)} was read."
        )
    return table


def _text_grid(content: list[str], encoding: str, reading: Reading) -> Grid:
    if is_arff(content):
        attributes, rows = read_arff(content)
        grid = Grid(rows, [attribute.name for attribute in attributes], len(attributes), "ARFF", 0)
        grid.nominal, grid.decimal = [attribute.nominal for attribute in attributes], "."
    elif len(_INDEX_AND_VALUE.findall(start := content[0][:50_000])) > 0.9 * start.count("\n") > 0:
        raise InputError(
            "This looks like the LIBSVM format, whose cells are index:value pairs. Save it as CSV, with one "
            "column for each feature. scikit-learn's load_svmlight_file can read it."
        )
    else:
        separator = text.find_separator(content)
        rows = text.records(content, separator)
        head = []
        for record in islice(rows, _HEAD_ROWS):
            limits.require_within(
                len(record[1]) - 1, limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer."
            )
            head.append(record)
        grid = _lay_out(head, rows, reading)
        grid.form = f"separated by {text.SEPARATORS[separator]}"
        grid.decimal = "." if separator == "," else None
    grid.form += f", {encoding}"
    if encoding == "cp1252" and not reading.encoding:
        grid.notes.append("The file was read as Windows-1252. If its letters look wrong, name its encoding.")
    grid.expected_rows = sum(piece.count("\n") for piece in content)
    _require_cells(grid.expected_rows - _HEAD_ROWS, grid.width)
    return grid


def _require_cells(rows: int, width: int) -> None:
    limits.require_within(rows, limits.MAX_TABLE_ROWS, "rows in a table", _FEWER_ROWS)
    limits.require_within(rows * width, limits.MAX_TABLE_CELLS, "cells in a table", _FEWER_ROWS)


def _lay_out(head: list[Record], rest: Iterator[Record], reading: Reading) -> Grid:
    if not head:
        raise InputError("The file is empty. Save the table again, with one row for each example.")
    layout = find_layout(head, reading.header)
    width = layout.width
    if layout.names is not None:
        width = max(index + 1 for index, name in enumerate(layout.names) if name or index < width)
    grid = Grid(chain(head[layout.first_data :], rest), layout.names, width, "", 0)
    if layout.skipped:
        rows = ", ".join(map(str, layout.skipped))
        grid.notes.append(f"These rows hold a title, a comment or more header, and were skipped: {rows}.")
    return grid


def _gather(path: Path, grid: Grid, reading: Reading, progress: Progress) -> Table:
    stretches: list[list[str]] = [[] for _ in range(grid.width)]
    row_numbers = array("i")
    rows = without_total(regular_rows(grid), grid.notes)
    while batch := list(islice(rows, max(1, _STRETCH_CELLS // grid.width))):
        row_numbers.extend(number for number, _ in batch)
        _require_cells(len(row_numbers), grid.width)
        for column, texts in zip(stretches, zip(*(row for _, row in batch), strict=True), strict=True):
            column.append(pack(texts))
        progress(0.5 * min(1, len(row_numbers) / max(1, grid.expected_rows)))
    if not row_numbers:
        raise InputError("There are no rows under the header. Add one row for each example.")

    given = grid.names or [""] * grid.width
    kept = [i for i in range(grid.width) if given[i] or any(s.strip("\0 ") for s in stretches[i])]
    limits.require_within(len(kept), limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
    if not kept:
        raise InputError("There is no text in any cell. Save the table again as CSV.")
    names = distinct_names([given[index] for index in kept], grid.notes)
    packed = [stretches[index] for index in kept]
    if reading.missing:
        blank_out(reading.missing, reading.decimal or ".", packed, names, grid.notes)
    units = [shared_unit(unpack(column[0])[:_HEAD_ROWS]) for column in packed]
    marks = [reading.decimal] * len(kept) if reading.decimal else decimal_marks(packed, units, names, grid)
    nominal = [bool(grid.nominal and grid.nominal[index]) for index in kept]
    columns = [
        Column(names[at], packed[at], marks[at], nominal=nominal[at], unit=units[at])
        for at, _ in steps(range(len(kept)), part(progress, 0.5, 1))
    ]
    form = grid.form + ("" if grid.names else ", no header")
    return Table(
        str(path),
        path.name,
        columns,
        np.array(row_numbers),
        bool(grid.names),
        form,
        grid.notes,
        reading=reading,
    )
