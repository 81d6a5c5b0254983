"""A table under its present roles, whether or not they yet make a task that can be run.

The commands and the window both come through here, so they share every guess.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent
from hnbapp.tables.checks.groups import find_group_column
from hnbapp.tables.preparing.dataset import Dataset, prepare
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.roles import Role, guess_roles, likely_labels, rival_labels
from hnbapp.tables.reading.cells import listed
from hnbapp.tables.reading.table import Table


@dataclass(frozen=True)
class Preview:
    table: Table
    roles: list[Role]
    notes: list[str]
    data: Dataset | None
    problem: str = ""
    """Why there is no ``data``."""
    rivals: list[int] = field(default_factory=list)
    """The other columns that a guessed label might have been. With no label, those to choose from."""


def preview(
    table: Table, chosen: Mapping[int, Role], grouping: Grouping | None = None, progress: Progress = silent
) -> Preview:
    """A column that is found to group the rows becomes the group, unless the user has said otherwise."""
    grouping = grouping or Grouping()
    split = _with_roles(table, chosen, grouping)
    if split.data is None or split.data.groups is not None or not grouping.find:
        return split
    found = find_group_column(split.data, progress)
    if found is None:
        return replace(split, data=replace(split.data, why_grouped=""))
    if found.column in chosen or not found.is_certain:
        return split
    label = split.roles.index(Role.LABEL)
    whole = _with_roles(table, {**chosen, found.column: Role.GROUP}, Grouping(found.parts))
    if whole.data is None or whole.roles[label] is not Role.LABEL:
        return split
    return replace(whole, data=replace(whole.data, why_grouped=found.harm))


def _with_roles(table: Table, chosen: Mapping[int, Role], grouping: Grouping) -> Preview:
    roles, guesses = guess_roles(table, chosen)
    notes = [*table.notes, *guesses]
    if Role.LABEL not in roles and (rivals := likely_labels(table, roles, chosen)):
        names = listed([table.columns[index].name for index in rivals])
        question = f"Which column of {table.title} is the label, the one to predict? It could be {names}."
        return Preview(table, roles, notes, None, question, rivals)
    try:
        data = prepare(table, roles, grouping)
    except InputError as error:
        return Preview(table, roles, notes, None, str(error))
    rivals = [] if Role.LABEL in chosen.values() else rival_labels(table, roles)
    return Preview(table, roles, notes + data.notes, data, rivals=rivals)
