"""What the real classifiers are trained on: the vowels, the enrolled speakers or a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.learners import LEARNERS, USUAL_LEARNER
from hnbapp.coupling.voices import held_out_voices
from hnbapp.coupling.vowels import held_out_vowels
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part
from hnbapp.report.pairwise.scores import Origin
from hnbapp.tables.checks.warning import Remedy, TableWarning
from hnbapp.tables.pair_classifiers import held_out_table, warnings_for
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.preview import Preview, preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.reading.table import Table
from hnbapp.ui.state.shared import Heard

_SEED = 0


@dataclass(frozen=True, eq=False)
class TableChoice:
    """A table, with the roles that were chosen for its columns. The other roles are guessed."""

    found: Preview
    chosen: Mapping[int, Role]
    grouping: Grouping | None = None

    @staticmethod
    def read(source: str, progress: Progress) -> "TableChoice":
        table, roles = open_table(source, None, progress)
        return TableChoice(preview(table, roles, progress=progress), roles)

    @staticmethod
    def of(data: Dataset) -> "TableChoice":
        return TableChoice(
            Preview(data.table, data.roles, data.notes, data), dict(enumerate(data.roles)), data.grouping
        )

    @property
    def table(self) -> Table:
        return self.found.table

    def column_of(self, role: Role) -> int | None:
        return self.found.roles.index(role) if role in self.found.roles else None

    def with_role(self, role: Role, column: int | None) -> "TableChoice":
        """Give the role of label or group to another column, or to none."""
        chosen = {index: its for index, its in self.chosen.items() if its is not role}
        chosen |= {} if column is None else {column: role}
        grouping = self.grouping if role is Role.LABEL else Grouping(find=column is not None)
        return TableChoice(preview(self.table, chosen, grouping), chosen, grouping)

    def with_remedy(self, remedy: Remedy) -> "TableChoice":
        table, grouping = self.table, remedy.grouping or self.grouping
        if remedy.missing:
            reading = replace(table.reading, missing=(*table.reading.missing, *remedy.missing))
            table = open_table(table.source, reading)[0]
        regroups = Role.GROUP in remedy.roles.values() or remedy.grouping is not None
        chosen = {index: its for index, its in self.chosen.items() if not (regroups and its is Role.GROUP)}
        chosen |= remedy.roles
        return TableChoice(preview(table, chosen, grouping), chosen, grouping)


@dataclass(frozen=True, eq=False)
class Source:
    """With neither ``speech`` nor ``table``, the vowels."""

    speech: Heard | None = None
    table: TableChoice | None = None
    learner: str = USUAL_LEARNER
    features: str = "f1_f2"
    repeats: int | None = None
    """Of a table's cross-validation. None is the usual number."""

    @property
    def is_vowels(self) -> bool:
        return self.speech is None and self.table is None

    @property
    def origin(self) -> Origin:
        if self.table and self.table.found.data:
            return Origin.of_table(self.table.found.data, self.learner, _SEED, self.repeats)
        if self.speech:
            return Origin([], {"Classifier": LEARNERS[self.learner]})
        return Origin.of_vowels(self.learner, self.features)

    def train(self, progress: Progress) -> tuple[HeldOut, list[TableWarning]]:
        """The rows, and any reasons why a table's scores may look better than they are."""
        if speech := self.speech:
            return held_out_voices(speech.names, speech.enrolment, speech.frames, self.learner, progress), []
        if self.table is None:
            return held_out_vowels(self.learner, self.features, progress), []
        if (found := self.table.found).data is None:
            raise InputError(found.problem)
        warnings = warnings_for(found.data, part(progress, 0, 0.1))
        items = held_out_table(found.data, self.learner, _SEED, part(progress, 0.1, 1), repeats=self.repeats)
        return replace(items, notes=[*items.notes, *found.notes]), warnings

    def speaker_colours(self, items: HeldOut) -> tuple[int, ...]:
        if self.speech is None:
            return ()
        colours = dict(
            zip(self.speech.names, self.speech.colours or range(len(self.speech.names)), strict=True)
        )
        return tuple(colours[name] for name in items.names)
