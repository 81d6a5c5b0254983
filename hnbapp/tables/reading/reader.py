"""From a file to a table: CSV, TSV, space-separated text, ARFF and xlsx all end in the same columns."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hnbapp import limits
from hnbapp.errors import InputError, MachineError, file_errors
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.tables.reading import cells, text
from hnbapp.tables.reading.arff import is_arff, read_arff
from hnbapp.tables.reading.layout import find_layout
from hnbapp.tables.reading.table import Column, Table, pack, unpack
from hnbapp.tables.reading.text import Record
from hnbapp.tables.reading.workbook import Sheets, sheet_records

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".data-numeric", ".arff", ".xlsx")

_HEAD_ROWS = 200
_STRETCH_CELLS = 40_000
_TOTALS = ("total", "totals", "grandtotal", "sum", "mean", "average")
_FEWER_ROWS = "Take a sample of the rows."


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. None leaves it to be found from the file."""

    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None


@dataclass
class _Grid:
    """A file's rows of data, still to be read, and what is known about their columns."""

    rows: Iterator[Record]
    names: list[str] | None
    width: int
    form: str
    expected_rows: int
    nominal: Sequence[bool] = ()
    decimal: str | None = None
    padded: bool = False
    """Short rows are in order, as in a workbook."""
    notes: list[str] = field(default_factory=list)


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
        grid = _text_grid(*text.decode(data or _read_bytes(path), reading.encoding), reading)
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


def _read_bytes(path: Path) -> bytes:
    with file_errors(path, "read"), path.open("rb") as file:
        # Counting the lines first refuses a long file without holding it in memory.
        line_count = 0
        while block := file.read(1 << 20):
            line_count += block.count(b"\n")
            limits.require_within(
                line_count - _HEAD_ROWS, limits.MAX_TABLE_ROWS, "rows in a table", _FEWER_ROWS
            )
        file.seek(0)
        return file.read()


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


def _text_grid(content: str, encoding: str, reading: Reading) -> _Grid:
    if is_arff(content):
        attributes, rows = read_arff(content)
        grid = _Grid(rows, [attribute.name for attribute in attributes], len(attributes), "ARFF", 0)
        grid.nominal, grid.decimal = [attribute.nominal for attribute in attributes], "."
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
    grid.expected_rows = content.count("\n")
    _require_cells(grid.expected_rows - _HEAD_ROWS, grid.width)
    return grid


def _require_cells(rows: int, width: int) -> None:
    limits.require_within(rows, limits.MAX_TABLE_ROWS, "rows in a table", _FEWER_ROWS)
    limits.require_within(rows * width, limits.MAX_TABLE_CELLS, "cells in a table", _FEWER_ROWS)


def _lay_out(head: list[Record], rest: Iterator[Record], reading: Reading) -> _Grid:
    if not head:
        raise InputError("The file is empty. Save the table again, with one row for each example.")
    layout = find_layout(head, reading.header)
    width = layout.width
    if layout.names is not None:
        width = max(index + 1 for index, name in enumerate(layout.names) if name or index < width)
    grid = _Grid(chain(head[layout.first_data :], rest), layout.names, width, "", 0)
    if layout.skipped:
        rows = ", ".join(map(str, layout.skipped))
        grid.notes.append(f"Skipped as a title, comment or units: row {rows}.")
    return grid


def _gather(path: Path, grid: _Grid, reading: Reading, progress: Progress) -> Table:
    stretches: list[list[str]] = [[] for _ in range(grid.width)]
    row_numbers = array("i")
    rows = _without_total(_regular_rows(grid), grid.notes)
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
    names = _distinct_names([given[index] for index in kept], grid.notes)
    marks = _decimal_marks([stretches[index] for index in kept], names, grid, reading)
    columns = [
        Column(
            names[place], stretches[index], marks[place], nominal=bool(grid.nominal and grid.nominal[index])
        )
        for (place, index), _ in steps(list(enumerate(kept)), part(progress, 0.5, 1))
    ]
    form = grid.form + ("" if grid.names else ", no header")
    return Table(str(path), path.name, columns, np.array(row_numbers), bool(grid.names), form, grid.notes)


def _regular_rows(grid: _Grid) -> Iterator[Record]:
    for number, row in grid.rows:
        if len(row) != grid.width:
            if row[0].startswith(("#", "%")) and len(row) < grid.width and not grid.padded:
                continue
            if any(map(str.strip, row[grid.width :])) or (len(row) < grid.width and not grid.padded):
                standard = "the header names" if grid.names else "the other rows have"
                raise InputError(
                    f"Row {number} has {cells.counted(len(row), 'cell')}, but {standard} {grid.width}. "
                    "Give each column one cell, with ? for a missing value and quotes around any text that "
                    "holds the separator."
                )
            row = row[: grid.width] + [""] * (grid.width - len(row))
        if row == grid.names and grid.width > 1:
            if not any("repeats the header" in note for note in grid.notes):
                grid.notes.append(f"Row {number} repeats the header. Such rows were skipped.")
        else:
            yield number, row


def _without_total(rows: Iterator[Record], notes: list[str]) -> Iterator[Record]:
    """All rows but a last one that starts with a word such as "Total", unless that is a category."""
    last = next(rows, None)
    if last is None:
        return
    first_cells: set[str] = set()
    for record in rows:
        if len(first_cells) < 1000:
            first_cells.add(last[1][0])
        yield last
        last = record
    start = last[1][0]
    if first_cells and start not in first_cells and cells.loosely(start).rstrip(":") in _TOTALS:
        notes.append(f"Row {last[0]} starts with {cells.quoted(start)}, so it was skipped as a summary.")
    else:
        yield last


def _distinct_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, name in enumerate(given, start=1):
        chosen = name or f"column {place}"
        while chosen in names:
            chosen += f" ({place})"
        if name and chosen != name:
            notes.append(
                f"Two columns are called {cells.quoted(name)}; the later is now {cells.quoted(chosen)}."
            )
        names[chosen] = None
    return list(names)


def _decimal_marks(columns: list[list[str]], names: list[str], grid: _Grid, reading: Reading) -> list[str]:
    """For each column, the mark that its own cells show, or else the one that the file shows."""
    if reading.decimal:
        return [reading.decimal] * len(columns)
    samples = []
    for stretches in columns:
        marked = (stretch for stretch in stretches if "," in stretch or "." in stretch)
        texts = chain.from_iterable(map(unpack, islice(marked, 5)))
        samples.append(list(islice((cell for cell in texts if "," in cell or "." in cell), 100)))
    own = [text.decimal_mark(sample) for sample in samples]
    shown = max(".,", key=own.count) if any(own) else grid.decimal
    marks = []
    for name, sample, mark in zip(names, samples, own, strict=True):
        doubtful = next((cell for cell in sample if text.parse_number(cell) is not None), "")
        marks.append(mark or shown or ("," if "," in doubtful else "."))
        if doubtful and not mark and not any(own) and ("," in doubtful or "semicolons" in grid.form):
            grid.notes.append(
                f"In {cells.quoted(name)}, {cells.quoted(doubtful)} was read as "
                f"{text.parse_number(doubtful, marks[-1]):g}. If that is wrong, set the decimal mark."
            )
    return marks
