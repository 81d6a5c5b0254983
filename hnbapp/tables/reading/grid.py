"""A file's rows of cells, made regular: equal in length, with no repeated header and no closing total."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hnbapp.errors import InputError
from hnbapp.tables.reading import cells
from hnbapp.tables.reading.text import Record

_TOTALS = ("total", "totals", "grandtotal", "sum", "mean", "average")


@dataclass
class Grid:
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


def regular_rows(grid: Grid) -> Iterator[Record]:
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


def without_total(rows: Iterator[Record], notes: list[str]) -> Iterator[Record]:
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


def distinct_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, name in enumerate(given, start=1):
        chosen = name or f"column {place}"
        while chosen in names:
            chosen += f" ({place})"
        if name and chosen != name:
            notes.append(
                f"Two columns are called {cells.quoted(name)}; the second is now {cells.quoted(chosen)}."
            )
        names[chosen] = None
    return list(names)
