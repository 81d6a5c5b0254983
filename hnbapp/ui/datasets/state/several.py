"""Several tables under one set of options."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from hnbapp.errors import InputError
from hnbapp.progress import Progress
from hnbapp.report.datasets.collection import shown_sizes
from hnbapp.tables.collection import Collection, evaluate_all
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.reading.layout import Reading
from hnbapp.ui.datasets.state.setup import Remembered, load
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.jobs import Job

COMPARING = "compare"


class SeveralState:
    def __init__(self, source: TableSource, update: Callable[[], None]) -> None:
        self.sources: tuple[str, ...] = ()
        self.found: Collection | None = None
        self.size, self.intervals = 2, False
        self._source, self._update = source, update

    def choose(self, sources: tuple[str, ...]) -> None:
        self.sources = sources
        self.found = None

    def select(self, size: int) -> None:
        self.size = size
        self._update()

    def step_size(self, steps: int) -> None:
        if self.found:
            sizes = shown_sizes(self.found)
            self.select(sizes[max(0, min(len(sizes) - 1, sizes.index(self.size) + steps))])

    def show_intervals(self, intervals: bool) -> None:
        self.intervals = intervals
        self._update()

    def jobs(self) -> Iterator[Job[Collection]]:
        if self.sources:
            options = replace(self._source.options, sizes=None)
            known = self._source.memory.recall_all()
            work = partial(evaluate_all, self.sources, partial(_dataset, known), options)
            inputs = self.sources, options, self._choices(known)
            yield Job("Cross-validating the tables", work, self._keep, inputs, key=COMPARING)

    def _choices(self, known: dict[str, Remembered]) -> frozenset[object]:
        """What was chosen under Table for the files that are among the sources, or in a folder that is."""
        return frozenset(
            (source, its.reading, frozenset(its.roles.items()), its.grouping)
            for source, its in known.items()
            if source in self.sources or str(Path(source).parent) in self.sources
        )

    def _keep(self, found: Collection) -> None:
        self.found = found
        self.size = self.size if self.size in shown_sizes(found) else shown_sizes(found)[0]


def _dataset(known: dict[str, Remembered], source: str, progress: Progress) -> tuple[Dataset, list[str]]:
    loaded = load(source, None, known.get(source), progress)
    found = preview(loaded.table, loaded.setup.roles, loaded.setup.grouping)
    if found.data is None:
        raise InputError(found.problem)
    if (
        replace(loaded.setup, options=loaded.fresh.options) == loaded.fresh
        and loaded.table.reading == Reading()
    ):
        return found.data, found.notes
    own = "It is read with the choices that you made for it under Table. A report's command leaves those out."
    return found.data, [*found.notes, own]
