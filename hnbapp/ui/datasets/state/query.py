"""A second table, to be classified by a model of the first."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hnbapp.tables.classification import Classification, Pooling, classify, guess_group
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.reading.table import Table
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.jobs import Job

READING = "read query"
CLASSIFYING = "classify"
PICTURES = {"reliability": "Reliability", "priors": "Priors", "confusion": "Mistakes"}


class QueryState:
    def __init__(self, source: TableSource, update: Callable[[], None]) -> None:
        self.path: Path | None = None
        self.table: Table | None = None
        self.pooling, self.picture = Pooling(), "reliability"
        self.found: Classification | None = None
        self._priors: dict[str, float] = {}
        self._source, self._update = source, update

    @property
    def priors(self) -> tuple[float, ...]:
        """One for each class: its share of the training rows, until the user sets another."""
        if (data := self._source.data) is None:
            return ()
        if list(self._priors) == data.classes:
            return tuple(self._priors.values())
        return tuple((data.class_sizes / len(data.labels)).tolist())

    def set_priors(self, priors: list[float] | None) -> None:
        data = self._source.data
        self._priors = dict(zip(data.classes, priors, strict=True)) if data and priors else {}
        self._update()

    def set_prior(self, place: int, share: float) -> None:
        """The other classes share the rest, in their present proportions."""
        others = [prior * (at != place) for at, prior in enumerate(self.priors)]
        weights = others if sum(others) else [float(at != place) for at in range(len(others))]
        self.set_priors(
            [share if at == place else (1 - share) * w / sum(weights) for at, w in enumerate(weights)]
        )

    def pool(self, group: int | None, *, each_row: bool = False) -> None:
        """With no ``group``, the rows are judged alone or all together."""
        data, parts = self._source.data, 0
        if (
            data
            and self.table
            and group is not None
            and self.table.columns[group].name in data.named(Role.GROUP)
        ):
            parts = data.grouping.parts
        self.pooling = Pooling(group, parts, each_row)
        self._update()

    def show_picture(self, picture: str) -> None:
        self.picture = picture
        self._update()

    def clear(self) -> None:
        self.path = self.table = self.found = None
        self._priors = {}

    def jobs(self) -> Iterator[Job[Any]]:
        if self.path:
            inputs = self.path, Reading(missing=self._source.setup.missing)
            yield Job(
                "Reading the second table",
                partial(read_table, *inputs),
                self._keep_table,
                inputs,
                key=READING,
            )
        if self.table and (data := self._source.data):
            given = data, self._source.options.recipe, self.table, self.pooling, self.priors
            yield Job(
                "Classifying",
                partial(classify, *given),
                partial(setattr, self, "found"),
                given,
                key=CLASSIFYING,
            )

    def _keep_table(self, table: Table) -> None:
        self.table, self.found = table, None
        group = guess_group(table, self._source.data) if self._source.data else None
        self.pool(group, each_row=group is None)
