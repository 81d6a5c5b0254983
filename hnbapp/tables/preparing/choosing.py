"""Roles for the columns that a user names, on the command line or in Python."""

from collections.abc import Mapping, Sequence

from hnbapp.errors import InputError
from hnbapp.tables.preparing.roles import Role, guess_roles, likely_labels
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.reading.table import Table


def chosen_roles(
    table: Table, preset: dict[int, Role], named: Mapping[Role, Sequence[int] | None]
) -> dict[int, Role]:
    """If the discrete columns are named, even as none, then other columns of numbers are continuous."""
    chosen: dict[int, Role] = {}
    for role in (Role.LABEL, Role.GROUP, Role.IGNORED, Role.CONTINUOUS, Role.DISCRETE):
        for index in named[role] or ():
            # A label or a group is discrete by nature, so naming it among the discrete does no harm.
            if chosen.setdefault(index, role) is not role and (
                role is not Role.DISCRETE or chosen[index] not in (Role.LABEL, Role.GROUP)
            ):
                name = quoted(table.columns[index].name)
                raise InputError(f"Column {name} cannot be both {chosen[index]} and {role}. Name it once.")
    if named[Role.DISCRETE] is None:
        return chosen
    # Nor does it stop a column from being guessed as the label.
    others = preset | {index: role for index, role in chosen.items() if role is not Role.DISCRETE}
    guessed = guess_roles(table, others)[0]
    labels = [guessed.index(Role.LABEL)] if Role.LABEL in guessed else likely_labels(table, guessed, others)
    for index, column in enumerate(table.columns):
        if index in labels and index not in others:
            chosen.pop(index, None)
        elif guessed[index] is Role.DISCRETE and column.numeric:
            chosen.setdefault(index, Role.CONTINUOUS)
    return chosen
