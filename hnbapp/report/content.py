"""Results as plain data. The window, the terminal and the exported files all draw these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.marks import Box, Diagram, Ink, KeyEntry, Plot, class_entry
from hnbapp.report.rounding import Ticks

Cell = str | int | float | None


@dataclass(frozen=True)
class Sheet:
    """A table. CSV keeps its numbers whole; people see them through ``number_format``."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    number_format: str = ".3f"
    note: str = ""

    def text(self, cell: Cell) -> str:
        if cell is None or (isinstance(cell, float) and np.isnan(cell)):
            return "–"
        return format(cell, self.number_format) if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class Series:
    """One line of a chart, with an optional interval around it."""

    name: str
    x: Floats
    y: Floats
    colour: int
    """An index into the palette, which also picks the marker."""
    low: Floats | None = None
    high: Floats | None = None
    dashed: bool = False


@dataclass(frozen=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    y_range: tuple[float, float] | None = None
    markers: bool = True
    x_ticks: Ticks | None = None
    """By default, round numbers."""

    def key(self) -> list[KeyEntry]:
        return [
            KeyEntry(line.name, Ink(line.colour), "dashes")
            if line.dashed
            else class_entry(line.name, line.colour)
            for line in self.series
        ]

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = []
        for line in self.series:
            for index, (x, y) in enumerate(zip(line.x, line.y, strict=True)):
                bounds = [None if edge is None else float(edge[index]) for edge in (line.low, line.high)]
                rows.append([line.name, float(x), float(y), *bounds])
        return Sheet(self.title, ["Series", self.x_label, self.y_label, "Low", "High"], rows)


@dataclass(frozen=True)
class HeatMap:
    """A labelled matrix of non-negative numbers, shaded from zero to ``top``. NaN is a blank cell."""

    title: str
    x_label: str
    y_label: str
    names: Sequence[str]
    values: Floats
    number_format: str = ".0f"
    holds: Literal["counts", "wins", "probabilities"] = "counts"
    """Among counts, zeros are not written."""
    colours: Sequence[int] = ()
    """With these, each row shows its class's marker."""

    @property
    def top(self) -> float:
        return 1.0 if self.holds == "probabilities" else float(np.nanmax(self.values, initial=0)) or 1.0

    def looks_like(self, other: "HeatMap") -> bool:
        same_words = vars(self) | {"values": None} == vars(other) | {"values": None}
        return same_words and np.array_equal(self.values, other.values, equal_nan=True)

    def sheet(self) -> Sheet:
        rows = [[name, *row] for name, row in zip(self.names, self.values.tolist(), strict=True)]
        corner = f"{self.y_label} \\ {self.x_label}"
        return Sheet(self.title, [corner, *self.names], rows, self.number_format)


@dataclass(frozen=True, eq=False)
class Collage:
    """Several pictures in one, each in its box."""

    title: str
    parts: Sequence[tuple[Box, Diagram]]


Picture = LineChart | HeatMap | Diagram | Plot | Collage


@dataclass(frozen=True)
class Report:
    """A result, with all that is needed to repeat it. A ``str`` part is a paragraph."""

    title: str
    command: Sequence[str]
    """The arguments after ``hnbapp`` that repeat the result."""
    parts: Sequence[str | Sheet | Picture]
    settings: dict[str, Cell] = field(default_factory=dict)
