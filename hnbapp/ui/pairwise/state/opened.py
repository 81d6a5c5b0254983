"""A file or pasted text that was opened, with how it was read, so that it can be read in another way."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hnbapp.coupling.examples import sample_season
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.ranking import Ranking, rank_games
from hnbapp.errors import Cancelled, HnbError
from hnbapp.progress import Progress, part, silent
from hnbapp.report.pairwise.matrix import matrix_command
from hnbapp.tables.matrix.list_layout import VALUE_FIELDS, ListLayout
from hnbapp.tables.matrix.list_sides import Sample
from hnbapp.tables.matrix.reader import PairFile, Pairs
from hnbapp.tables.reading.layout import Reading


@dataclass(frozen=True)
class Request:
    source: Path | str
    given: ListLayout = field(default_factory=ListLayout)
    reading: Reading = field(default_factory=Reading)
    counts: bool | None = None
    clip: float | None = None

    @property
    def title(self) -> str:
        if isinstance(self.source, Path):
            return self.source.name
        if self.source == sample_season():
            return "The made-up season"
        return "The pasted text"

    def changed(self, **changes: Any) -> "Request":
        """Each change is to a field of the list's layout, or else to one of the file's reading."""
        of_list = {key: changes.pop(key) for key in list(changes) if hasattr(self.given, key)}
        return replace(self, given=replace(self.given, **of_list), reading=replace(self.reading, **changes))

    def read(self, progress: Progress = silent) -> "Opened":
        file = PairFile(self.source, self.reading, part(progress, 0, 0.9))
        try:
            pairs = file.read(self.given, counts=self.counts, clip=self.clip)
            ranking = rank_games(pairs.problem) if pairs.problem.counts else None
        except Cancelled:
            raise
        except HnbError as error:
            # Its traceback would keep the file's whole text in memory.
            error.__cause__ = error.__context__ = None
            return Opened(self, file.sample, file.layout, error=error.with_traceback(None))
        return Opened(self, file.sample, file.layout, pairs, ranking)


@dataclass(frozen=True, eq=False)
class Opened:
    request: Request
    sample: Sample | None
    layout: ListLayout
    """As far as it is settled. A square has none of its fields set."""
    pairs: Pairs | None = None
    ranking: Ranking | None = None
    error: HnbError | None = None
    """Why there are no ``pairs``. It may be a question."""

    @property
    def description(self) -> list[str]:
        return [f"{self.request.title}: {self.pairs.sentence}", *self.pairs.notes] if self.pairs else []

    def command(self, problem: Problem) -> list[str]:
        """Empty unless a command can read the same games again."""
        request = self.request
        if isinstance(request.source, str) or not self.pairs or problem.names != self.pairs.problem.names:
            return []
        if request.reading != Reading():
            return []
        return [*matrix_command(problem, str(request.source), request.clip), *request.given.flags()]

    def with_column(self, role: str, place: int, title: str) -> Request:
        """Give a column a role, as the first or second of that role. An empty title takes the role away."""
        layout, given = self.layout, self.request.given
        if role == "sides" and self.sample:
            sides = list(layout.sides or self.sample.titles[:2])
            if sides[1 - place] == title:
                sides.reverse()
            sides[place] = title
            is_listed = bool(given.outcome) and given.outcome[0] in layout.sides
            return self.request.changed(sides=tuple(sides), outcome=() if is_listed else given.outcome)
        if role == "outcome":
            outcome = tuple(filter(None, (*layout.outcome[:place], title)))
            return self.request.changed(
                outcome=outcome, holds="", first=(), second=(), draw=(), ignore=self._ignored(title)
            )
        ignored = self._ignored(title) + (() if title else getattr(layout, role))
        return self.request.changed(ignore=ignored, **{role: (title,) if title else ()})

    def with_holds(self, holds: str) -> Request:
        outcome = self.layout.outcome[: 2 if holds in ("score", "wins") else 1]
        return self.request.changed(outcome=outcome, holds=holds, first=(), second=(), draw=())

    def with_meaning(self, value: str, meaning: str) -> Request:
        """``meaning`` is one of the layout's fields of values."""
        lists = {
            key: tuple(each for each in getattr(self.layout, key) if each != value) for key in VALUE_FIELDS
        }
        lists[meaning] += (value,)
        return self.request.changed(outcome=self.layout.outcome, **lists)

    def _ignored(self, but: str) -> tuple[str, ...]:
        return tuple(title for title in self.request.given.ignore if title != but)
