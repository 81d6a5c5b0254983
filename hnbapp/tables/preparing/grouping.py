"""Groups that no column names outright: part of a name, or rows that are near copies of one another."""

import re
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.reading.table import Categories, Column

_MOST_ROWS_COMPARED = 4000
_NEIGHBOURHOOD = 30
_COPY_SHARE = 0.3
"""A near copy is this much closer than the edge of a row's neighbourhood."""
_RUN_SHARE = 0.6
"""Rows come in runs if neighbours in the file are this much closer than other rows of their class."""


@dataclass(frozen=True)
class Grouping:
    parts: int = 0
    """How many parts of a group's name count: 1 makes S01 of S01_3, -1 drops the last, and 0 is all."""
    similar: bool = False
    """With no group column, keep near copies together."""
    find: bool = True
    """With no group column, use one that is found to group the rows."""


def name_part(name: str, parts: int) -> str:
    """Parts end at punctuation or a space. In a name with none, they end where letters and digits meet."""
    ends = [match.end() for match in re.finditer(r"[^\W_]+", name)]
    if len(ends) < 2:
        ends = [match.end() for match in re.finditer(r"\d+|[^\W\d_]+", name)]
    kept = ends[:parts]
    return name[: kept[-1]] if kept else name


def describe_groups(column: Column, parts: int) -> str:
    if not parts or not column.labels.names:
        return quoted(column.name)
    name = column.labels.names[0]
    return f"the start of {quoted(column.name)} ({quoted(name_part(name, parts))} in {quoted(name)})"


def merge_names(found: Categories, parts: int) -> Categories:
    """The categories that are left when each name is cut down to ``parts``."""
    if not parts:
        return found
    index: dict[str, int] = {}
    codes = [index.setdefault(name_part(name, parts), len(index)) for name in found.names]
    return Categories(list(index), np.array([*codes, -1], dtype=np.int32)[found.codes])


def similar_groups(values: Floats, discrete: Bools, labels: Ints) -> Ints:
    """A group for each row of ``values [feature, row]``, which it shares with its near copies.

    A large table has too many pairs to compare, so there only exact copies and runs of neighbours count.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    space, count = _Space(values, discrete), len(labels)
    pairs = np.hstack([space.runs(labels), space.copies() if count <= _MOST_ROWS_COMPARED else space.twins()])
    links = coo_array((np.ones(pairs.shape[1], dtype=bool), tuple(pairs)), shape=(count, count))
    groups: Ints = connected_components(links, directed=False)[1]
    return groups


class _Space:
    """Distances between rows. Each feature counts alike, and links are returned as ``[2, link]``."""

    def __init__(self, values: Floats, discrete: Bools) -> None:
        self._values, self._discrete = values, discrete

    def _squared_distances(self, these: Ints, those: Ints) -> Floats:
        total = np.zeros(np.broadcast_shapes(these.shape, those.shape), dtype=np.float32)
        for values, discrete in zip(self._values, self._discrete, strict=True):
            known = values[~np.isnan(values)]
            if len(known) and (deviation := known.std()):
                filled = np.nan_to_num((values - known.mean()) / deviation).astype(np.float32)
                gaps = filled[these] - filled[those]
                total += np.float32(4) * (gaps != 0) if discrete else gaps * gaps
        return total

    def runs(self, labels: Ints) -> Ints:
        """Each row with the next, where the file lists rows of one source one after another."""
        rows = np.flatnonzero(labels[1:] == labels[:-1])
        if 2 * len(rows) < len(labels):
            return np.empty((2, 0), dtype=np.intp)
        by_class = np.lexsort((np.random.default_rng(0).random(len(labels)), labels))
        steps = self._squared_distances(rows, rows + 1)
        usual, near = np.median(self._squared_distances(by_class[1:], by_class[:-1])), np.median(steps)
        rows = rows[(near < _RUN_SHARE**2 * usual) & (steps < (near + usual) / 2)]
        return np.array([rows, rows + 1])

    def copies(self) -> Ints:
        """Rows that are far closer to each other than to the rest of their neighbourhoods."""
        rows = np.arange(self._values.shape[1])
        distances = np.vstack(
            [
                self._squared_distances(some[:, None], rows)
                for some in np.array_split(rows, 1 + len(rows) // 100)
            ]
        )
        place = min(_NEIGHBOURHOOD, len(rows) // 5)
        edges = _COPY_SHARE**2 * np.partition(distances, place, axis=1)[:, place]
        return np.argwhere((distances <= edges) & (distances <= edges[:, None])).T

    def twins(self) -> Ints:
        """Rows that are exactly alike, which can be found without comparing every pair."""
        sums = np.zeros(self._values.shape[1])
        for values, weight in zip(
            self._values, np.random.default_rng(0).random(len(self._values)), strict=True
        ):
            sums += weight * np.nan_to_num(
                values / (np.nan_to_num(np.fmax.reduce(np.abs(values))) or 1), nan=2
            )
        order = np.argsort(sums)
        alike = np.flatnonzero(np.diff(sums[order]) == 0)
        return np.array([order[alike], order[alike + 1]])
