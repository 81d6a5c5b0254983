"""From a file to its rows of cells, before anything is known of what they mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from hnbapp import limits
from hnbapp.errors import HnbError, InputError, file_errors
from hnbapp.progress import Progress, silent
from hnbapp.tables.reading import text
from hnbapp.tables.reading.arff import Attribute, is_arff, read_arff
from hnbapp.tables.reading.layout import HEAD_ROWS, Reading
from hnbapp.tables.reading.text import Record
from hnbapp.tables.reading.workbook import read_workbook

FEWER_ROWS = "Take a sample of the rows."
_TAIL_ROWS = 30
_TAIL_LETTERS = 20_000
_INDEX_AND_VALUE = re.compile(r"^[+-]?[\d.]+(?: +\d+:[-+.\deE]+)+ *$", re.MULTILINE)


@dataclass
class Grid:
    records: Iterator[Record]
    """Every row that holds something. They can be read once."""
    head: list[Record]
    tail: list[Record]
    """The last rows of the file, where they come after ``head``."""
    length: int
    """About how many rows there are."""
    form: str
    separator: str = ""
    decimal: str | None = "."
    """The decimal mark that the format implies."""
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)


def open_grid(path: Path, reading: Reading | None = None, progress: Progress = silent) -> Grid:
    """The contents decide between a workbook, ARFF and separated text, whatever the file is called."""
    reading = reading or Reading()
    data = _read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _sheet_grid(data, reading, progress)
    content, encoding = text.decode(data, reading.encoding)
    grid = text_grid(content, reading)
    grid.form += f", in {encoding}"
    if encoding == "cp1252" and not reading.encoding:
        grid.notes.append("The file was read as Windows-1252. If its letters look wrong, name its encoding.")
    return grid


def text_grid(content: str, reading: Reading | None = None) -> Grid:
    reading = reading or Reading()
    length = content.count("\n")
    if is_arff(content):
        weights: dict[int, float] = {}
        attributes, rows = read_arff(content, weights)
        head = list(islice(rows, HEAD_ROWS))
        return Grid(chain(head, rows), head, [], length, "ARFF", attributes=attributes, weights=weights)
    if len(_INDEX_AND_VALUE.findall(start := content[:50_000])) > 0.9 * start.count("\n") > 0:
        raise InputError(
            "This looks like the LIBSVM format, whose cells are index:value pairs. Save it as CSV, with one "
            "column for each feature. scikit-learn's load_svmlight_file can read it."
        )
    separator = reading.separator or text.find_separator(content)
    rows = text.records(content, separator, reading.quotes)
    head = []
    for number, cells in islice(rows, reading.head_length):
        limits.require_within(len(cells) - 1, limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
        head.append((number, cells))
    ending = content[content.rfind("\n", 0, -_TAIL_LETTERS) + 1 :]
    last_lines = text.records(ending, separator, reading.quotes, start=1 + length - ending.count("\n"))
    tail = []
    with suppress(InputError):  # The cut may fall inside a quoted cell.
        tail = [record for record in list(last_lines)[-_TAIL_ROWS:] if record[0] > head[-1][0]]
    form = f"Text separated by {text.SEPARATORS[separator]}"
    return Grid(chain(head, rows), head, tail, length, form, separator, "." if separator == "," else None)


def _read_bytes(path: Path) -> bytes:
    with file_errors(path, "read"), path.open("rb") as file:
        limits.require_within(path.stat().st_size, limits.MAX_TABLE_BYTES, "bytes in a table", FEWER_ROWS)
        data, lines = bytearray(), 0
        # A block at a time, so that a long file or an endless pipe is refused early.
        while block := file.read(1 << 20):
            data += block
            lines += block.count(b"\n")
            limits.require_within(len(data), limits.MAX_TABLE_BYTES, "bytes in a table", FEWER_ROWS)
            limits.require_within(lines - HEAD_ROWS, limits.MAX_TABLE_ROWS, "rows in a table", FEWER_ROWS)
    return bytes(data)


def _sheet_grid(data: bytes, reading: Reading, progress: Progress) -> Grid:
    notes: list[str] = []
    try:
        rows, sheets = read_workbook(data, reading.sheet, notes, progress)
    except (HnbError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError("This is not a readable xlsx workbook. Save it again as xlsx or CSV.") from error
    head, tail = rows[: reading.head_length], rows[reading.head_length :][-_TAIL_ROWS:]
    return Grid(iter(rows), head, tail, len(rows), "Excel workbook", notes=notes, sheets=sheets)
