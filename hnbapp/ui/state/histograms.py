"""A few classes' histograms of one quantity, as data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.content import Cell, Sheet


@dataclass(frozen=True, eq=False)
class HistogramChart:
    x_label: str
    y_label: str
    edges: Floats
    heights: Floats
    """``[bin, class]``."""
    names: Sequence[str]
    colours: Sequence[int]
    filled: Sequence[int] = ()
    """The classes that are drawn solid; the others are outlines."""
    least_top: float = 0.0
    title: str = ""

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = np.column_stack([self.edges[:-1], self.edges[1:], self.heights]).tolist()
        return Sheet(f"{self.x_label}: {self.y_label}", ["From", "To", *self.names], rows)
