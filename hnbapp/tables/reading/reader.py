"""The second step of reading: taking a grid's rows strictly by a layout, and making columns of them."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from hnbapp import limits
from hnbapp.errors import InputError, MachineError
from hnbapp.plurals import counted
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.tables.reading import cells
from hnbapp.tables.reading.grid import FEWER_ROWS, Grid, open_grid
from hnbapp.tables.reading.layout import HEAD_ROWS, Layout, Reading, is_comment, propose_layout
from hnbapp.tables.reading.question import Answer, Question
from hnbapp.tables.reading.spellings import blank_out, decimal_marks
from hnbapp.tables.reading.subtotals import Subtotals
from hnbapp.tables.reading.table import Column, Table, pack, unpack
from hnbapp.tables.reading.text import Record
from hnbapp.tables.reading.units import shared_unit

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".data-numeric", ".all-data", ".arff", ".xlsx")

_STRETCH_CELLS = 10_000


def read_table(path: Path, reading: Reading | None = None, progress: Progress = silent) -> Table:
    reading = reading or Reading()
    try:
        grid = open_grid(path, reading, part(progress, 0, 0.3))
        return _table(path, grid, reading, part(progress, 0.3, 1))
    except Question as question:
        raise Question(f"{path.name}: {question.text}", question.answers) from question
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"{path.name}: {error}") from error
    except MemoryError as error:
        raise MachineError(f"{path.name} does not fit in this computer's memory. {FEWER_ROWS}") from error


def _table(path: Path, grid: Grid, reading: Reading, progress: Progress) -> Table:
    if not grid.head:
        remedy = " ".join(grid.notes) or "Save the table again, with one row for each example."
        raise InputError(f"The file is empty, or has no rows. {remedy}")
    if grid.attributes:
        declared = [attribute.name for attribute in grid.attributes]
        layout = Layout(declared, len(declared), None, reading.first_row or grid.head[0][0], reading.last_row)
    else:
        layout = propose_layout(grid.head, grid.tail, reading)
    if layout.last_row is None:
        _require_cells(grid.length - layout.first_row - HEAD_ROWS, layout.width)
    stretches: list[list[str]] = [[] for _ in range(layout.width)]
    numbers = array("i")
    for batch in data_rows(grid, layout):
        its_numbers, rows = zip(*batch, strict=True)
        numbers.extend(its_numbers)
        _require_cells(len(numbers), layout.width)
        for column, texts in zip(stretches, zip(*rows, strict=True), strict=True):
            column.append(pack(texts))
        progress(0.5 * min(1, len(numbers) / max(1, grid.length)))
    if not numbers:
        raise InputError("There are no rows under the header. Add one row for each example.")

    columns = _columns(stretches, grid, layout, reading, part(progress, 0.5, 1))
    header = f"The header is row {layout.header_row}" if layout.header_row else "There is no header"
    extent = f"data are rows {numbers[0]:,} to {numbers[-1]:,}"
    form = f"{grid.form}. The {extent}." if grid.attributes else f"{grid.form}. {header}, and the {extent}."
    return Table(
        source=str(path),
        title=path.name,
        columns=list(columns.values()),
        row_numbers=np.array(numbers),
        layout=layout,
        form=form,
        notes=grid.notes,
        sheets=grid.sheets,
        reading=reading,
        weights=np.array([grid.weights.get(number, 1) for number in numbers]) if grid.weights else None,
        excerpt=grid.head + grid.tail,
        places=list(columns),
    )


def _require_cells(rows: int, width: int) -> None:
    limits.require_within(rows, limits.MAX_TABLE_ROWS, "rows in a table", FEWER_ROWS)
    limits.require_within(rows * width, limits.MAX_TABLE_CELLS, "cells in a table", FEWER_ROWS)


def data_rows(grid: Grid, layout: Layout) -> Iterator[list[Record]]:
    """The rows of data in batches, each of the layout's width. All others are counted in the grid's notes."""
    header = dict(grid.head).get(layout.header_row or 0) if layout.width > 1 else None
    first, last = layout.first_row, layout.last_row or float("inf")
    left_out: dict[str, list[int]] = defaultdict(list)
    subtotals = Subtotals([row for number, row in grid.head if first <= number <= last])
    while batch := list(islice(grid.records, max(1, _STRETCH_CELLS // layout.width))):
        kept = []
        for record in batch:
            number, row = record
            if number < first:
                if number != layout.header_row:
                    left_out["above the data, such as a title or more header"].append(number)
            elif number > last:
                left_out["below the data, such as a total or a footer"].append(number)
            elif row == header:
                left_out["with the header again"].append(number)
            elif subtotals.leaves_out(record):
                left_out["with a subtotal"].append(number)
            elif len(row) == layout.width:
                kept.append(record)
            elif is_comment(row, layout.width):
                left_out["with a comment or a page number"].append(number)
            elif len(row) > layout.width and not any(map(str.strip, row[layout.width :])):
                kept.append((number, row[: layout.width]))
            else:
                raise _wrong_width(record, grid, layout)
        if kept:
            yield kept
    for reason, numbers in left_out.items():
        shown = ", ".join(map(str, numbers[:5])) + (" and so on" if len(numbers) > 5 else "")
        noun = "row" if len(numbers) == 1 else "rows"
        grid.notes.append(f"Left out {counted(len(numbers), 'row')} {reason} ({noun} {shown}).")
    grid.notes.extend(subtotals.notes())


def _wrong_width(record: Record, grid: Grid, layout: Layout) -> Question:
    number, row = record
    answers = []
    if number == layout.first_row:
        answers.append(Answer("Start below this row", f"--rows {number + 1}-", {"first_row": number + 1}))
    elif number > 0.9 * grid.length - 3:
        answers.append(Answer("Stop above this row", f"--rows -{number - 1}", {"last_row": number - 1}))
    standard = "the header names" if layout.names else "the other rows have"
    return Question(
        f"Row {number} has {counted(len(row), 'cell')}, but {standard} {layout.width}. Give each "
        "column one cell, with ? for a missing value and quotes around any text that holds the separator.",
        answers,
    )


def _columns(
    stretches: list[list[str]], grid: Grid, layout: Layout, reading: Reading, progress: Progress
) -> dict[int, Column]:
    """By their places in a row. A column with neither a name nor a value is only a spreadsheet's margin."""
    given = layout.names or [""] * layout.width
    kept = [at for at in range(layout.width) if given[at] or any(each.strip("\0 ") for each in stretches[at])]
    limits.require_within(len(kept), limits.MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
    if not kept:
        raise InputError("There is no text in any cell. Save the table again as CSV.")
    names = distinct_names([given[at] for at in kept], grid.notes)
    packed = [stretches[at] for at in kept]
    blank_out(reading.missing, reading.decimal or ".", packed, names, grid.notes)
    marks = [reading.decimal] * len(kept) if reading.decimal else decimal_marks(packed, names, grid)
    columns = {}
    for at, _ in steps(range(len(kept)), progress):
        declared = grid.attributes[kept[at]].declared if grid.attributes else []
        if len(declared) == 1:  # Weka writes a basket so: the one value is a tick, and ? is none.
            packed[at] = [pack([text.strip("?") for text in unpack(each)]) for each in packed[at]]
        unit = shared_unit(unpack(packed[at][0]))
        columns[kept[at]] = Column(names[at], packed[at], marks[at], nominal=bool(declared), unit=unit)
    return columns


def distinct_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, name in enumerate(given, start=1):
        chosen = name or f"column {place}"
        while chosen in names:
            chosen += f" ({place})"
        if name and chosen != name:
            notes.append(
                f"Two columns are called {cells.quoted(name)}; the second is {cells.quoted(chosen)}."
            )
        names[chosen] = None
    return list(names)
