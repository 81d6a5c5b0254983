"""A table under its present roles, whether or not they yet make a task that can be run."""

from collections.abc import Mapping
from dataclasses import dataclass

from hnbapp.errors import InputError
from hnbapp.tables.preparing.dataset import Dataset, prepare
from hnbapp.tables.preparing.roles import Role, guess_roles
from hnbapp.tables.reading.table import Table


@dataclass(frozen=True)
class Preview:
    table: Table
    roles: list[Role]
    notes: list[str]
    data: Dataset | None
    problem: str = ""
    """Why there is no ``data``."""


def preview(table: Table, chosen: Mapping[int, Role]) -> Preview:
    roles, guesses = guess_roles(table, chosen)
    try:
        data = prepare(table, roles)
    except InputError as error:
        return Preview(table, roles, [*table.notes, *guesses], None, str(error))
    return Preview(table, roles, [*table.notes, *guesses, *data.notes], data)
