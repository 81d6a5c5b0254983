"""What the user has chosen for a table, and its memory from one day to the next."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError
from hnbapp.progress import Progress
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX, open_table
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.table import Table
from hnbapp.tables.validation.evaluation import Options
from hnbapp.ui.state.shared import Store

_KEY = "datasets/files"
_MOST_FILES = 50


@dataclass(frozen=True)
class Setup:
    """Undo swaps one of these for another."""

    roles: dict[int, Role] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    grouping: Grouping = field(default_factory=Grouping)
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class Remembered:
    reading: Reading
    roles: dict[str, Role]
    """By the column's name, so that they outlast a new column."""
    grouping: Grouping
    options: Options


@dataclass(frozen=True)
class Loaded:
    table: Table
    setup: Setup
    fresh: Setup
    """What the setup would be with nothing remembered."""


def load(source: str, reading: Reading | None, known: Remembered | None, progress: Progress) -> Loaded:
    """Read a table as ``reading`` says, or else as it was read last time."""
    if reading is None and known and known.reading != Reading():
        try:
            return load(source, known.reading, known, progress)
        except InputError:
            pass  # The file has been saved in another way since.
    reading = reading or Reading()
    table, roles = open_table(source, reading, progress)
    setup = fresh = Setup(roles)
    if known:
        roles = {
            i: known.roles[each.name] for i, each in enumerate(table.columns) if each.name in known.roles
        }
        setup = Setup(roles, known.options, known.grouping)
    return Loaded(table, replace(setup, missing=reading.missing), fresh)


class Memory:
    """Samples are not remembered, so that they always open as the manual and the lectures describe them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def recall(self, source: str) -> Remembered | None:
        try:
            kept = self._store.get(_KEY, {})[source]
            return Remembered(
                Reading(**kept["reading"] | {"missing": tuple(kept["reading"]["missing"])}),
                {name: Role(role) for name, role in kept["roles"].items()},
                Grouping(**kept["grouping"]),
                Options(Recipe(**kept["recipe"]), **kept["options"]),
            )
        except (KeyError, TypeError, ValueError, AttributeError):
            return None

    def recall_all(self) -> dict[str, Remembered]:
        return {source: known for source in self._store.get(_KEY, {}) if (known := self.recall(source))}

    def keep(self, loaded: Loaded, setup: Setup) -> None:
        table, options = loaded.table, setup.options
        if table.source.startswith(PREFIX):
            return
        files: dict[str, Any] = self._store.get(_KEY, {})
        files.pop(table.source, None)
        reading = replace(table.reading, missing=setup.missing)
        if (setup, reading) != (loaded.fresh, Reading()):
            files[table.source] = {
                "reading": asdict(reading),
                "roles": {table.columns[index].name: role for index, role in setup.roles.items()},
                "grouping": asdict(setup.grouping),
                "recipe": asdict(options.recipe),
                "options": {
                    "repeats": options.repeats,
                    "seed": options.seed,
                    "wrong_share": options.wrong_share,
                },
            }
        self._store.put(_KEY, dict(list(files.items())[-_MOST_FILES:]))
