"""A second table, to be classified by a model of the first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hnbapp.progress import Progress
from hnbapp.tables.classification import Classification, Pooling, classify, usual_pooling
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.question import Answer, Question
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
        self.question: Question | None = None
        """Why the table at ``path`` could not be read, with the ways in which it could."""
        self._reading = Reading()
        self._priors: dict[str, float] = {}
        self._source, self._update = source, update

    @property
    def priors(self) -> tuple[float, ...]:
        """One for each class: its share of the training rows, until the user sets another."""
        if (data := self._source.data) is None:
            return ()
        if list(self._priors) == data.classes:
            return tuple(self._priors.values())
        return tuple(data.class_shares.tolist())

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

    def open(self, path: Path) -> None:
        self.path = path
        self._reading = Reading()
        self.question = None

    def answer(self, answer: Answer) -> None:
        self._reading = replace(self._reading, **answer.changes)
        self.question = None
        self._update()

    def clear(self) -> None:
        self.path = self.table = self.found = self.question = None
        self._priors = {}

    def jobs(self) -> Iterator[Job[Any]]:
        if self.path:
            inputs = self.path, replace(self._reading, missing=self._source.setup.missing)
            yield Job(
                "Reading the second table",
                partial(_read, *inputs),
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

    def _keep_table(self, outcome: Table | Question) -> None:
        self.found = None
        if isinstance(outcome, Question):
            self.table, self.question = None, outcome
            return
        data = self._source.data
        self.table, self.question = outcome, None
        self.pooling = usual_pooling(data, outcome) if data else Pooling()
        self._update()


def _read(path: Path, reading: Reading, progress: Progress) -> Table | Question:
    try:
        return read_table(path, reading, progress)
    except Question as question:
        return question
