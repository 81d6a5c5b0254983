"""A second table, to be classified by a model of the first."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hnbapp.tables.classification import Classification, classify, guess_group
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.reading.table import Table
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.jobs import Job

READING, CLASSIFYING = "Reading the second table", "Classifying"


class QueryState:
    def __init__(self, source: TableSource, update: Callable[[], None]) -> None:
        self.path: Path | None = None
        self.table: Table | None = None
        self.group: int | None = None
        self.found: Classification | None = None
        self._source, self._update = source, update

    def set_group(self, column: int | None) -> None:
        self.group = column
        self._update()

    def jobs(self) -> Iterator[Job[Any]]:
        if self.path:
            yield Job(READING, partial(read_table, self.path, None), self._keep_table, (self.path,))
        if self.table and (data := self._source.data):
            inputs = data, self._source.options.recipe, self.table, self.group
            yield Job(CLASSIFYING, partial(classify, *inputs), partial(setattr, self, "found"), inputs)

    def _keep_table(self, table: Table) -> None:
        self.table, self.found = table, None
        self.group = guess_group(table, self._source.data) if self._source.data else None
