"""A table under its present roles, whether or not they yet make a task that can be run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hnbapp.errors import InputError
from hnbapp.tables.preparing.dataset import Dataset, prepare
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.roles import Role, guess_roles, rival_labels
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
    """The other columns that a guessed label might have been."""


def preview(table: Table, chosen: Mapping[int, Role], grouping: Grouping | None = None) -> Preview:
    roles, guesses = guess_roles(table, chosen)
    try:
        data = prepare(table, roles, grouping)
    except InputError as error:
        return Preview(table, roles, [*table.notes, *guesses], None, str(error))
    return Preview(
        table, roles, [*table.notes, *guesses, *data.notes], data, rivals=rival_labels(table, roles)
    )
