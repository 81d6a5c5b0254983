"""The open table, and what the user has chosen for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from hnbapp.bayes.recipe import Recipe
from hnbapp.progress import Progress
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.preview import Preview, preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.reading.reader import Reading
from hnbapp.tables.validation.evaluation import Options, usual_repeats
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job
from hnbapp.ui.state.undo import UndoStack

WRONG_SHARE_STEP = 0.05
MOST_WRONG_SHARE = 0.6


@dataclass(frozen=True)
class Setup:
    """Undo swaps one of these for another."""

    roles: dict[int, Role] = field(default_factory=dict)
    options: Options = field(default_factory=Options)


@dataclass
class Opening:
    source: str
    reading: Reading
    changes: dict[str, Any] = field(default_factory=dict)
    """Options that were set while the table was being read, and are meant for it."""


class TableSource:
    def __init__(self, undo: UndoStack, update: Callable[[], None]) -> None:
        self.opened = Event[()]()
        self.setup, self.reading = Setup(), Reading()
        self.preview: Preview | None = None
        self.opening: Opening | None = None
        self._previewed = self.setup.roles
        self._undo, self._update = undo, update

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def data(self) -> Dataset | None:
        return self.preview.data if self.preview else None

    @property
    def name(self) -> str:
        """The table's path, or ``sample:KEY``."""
        return self.preview.table.source if self.preview else ""

    def set_role(self, column: int, role: Role) -> None:
        sole = role in (Role.LABEL, Role.GROUP)
        kept = {index: its for index, its in self.setup.roles.items() if not (sole and its is role)}
        self._edit("Change a role", replace(self.setup, roles=kept | {column: role}))

    def set_options(self, **changes: Any) -> None:
        """Change fields of ``Options``. Whatever has been run or drawn follows."""
        if self.opening:
            self.opening.changes |= changes
        else:
            self._edit("Change an option", replace(self.setup, options=replace(self.options, **changes)))

    def set_recipe(self, **changes: Any) -> None:
        """Change fields of ``Recipe``. Another model brings its own defaults."""
        recipe = self.opening.changes.get("recipe", Recipe()) if self.opening else self.options.recipe
        model = changes.get("model", recipe.model)
        self.set_options(recipe=replace(recipe if model == recipe.model else Recipe.of(model), **changes))

    def switch_model(self) -> None:
        self.set_recipe(model="aode" if self.options.recipe.model == "naive" else "naive")

    def step_wrong_share(self, steps: int) -> None:
        share = round(self.options.wrong_share + steps * WRONG_SHARE_STEP, 2)
        self.set_options(wrong_share=max(0.0, min(MOST_WRONG_SHARE, share)))

    def reset_options(self) -> None:
        self.set_options(**vars(Options(Recipe.of(self.options.recipe.model), repeats=self.options.repeats)))

    def jobs(self) -> Iterator[Job[Any]]:
        if opening := self.opening:
            yield Job("Reading", partial(_read, opening), partial(self._keep_table, opening), (opening,))
        elif self.preview and (roles := self.setup.roles) is not self._previewed:
            table, keep = self.preview.table, partial(self._keep_preview, roles)
            yield Job("Checking the columns", lambda _: preview(table, roles), keep, (table, roles))

    def _edit(self, text: str, setup: Setup) -> None:
        if setup != self.setup:
            self._undo.swap(text, self._restore, self.setup, setup)

    def _restore(self, setup: Setup) -> None:
        self.setup = setup
        self._update()

    def _keep_table(self, opening: Opening, outcome: tuple[dict[int, Role], Preview]) -> None:
        self._keep_preview(*outcome)
        fresh = Options(repeats=usual_repeats(outcome[1].table))
        self.setup = Setup(outcome[0], replace(fresh, **opening.changes))
        self.reading, self.opening = opening.reading, None
        self._undo.clear()
        self.opened.emit()

    def _keep_preview(self, roles: dict[int, Role], found: Preview) -> None:
        self._previewed, self.preview = roles, found


def _read(opening: Opening, progress: Progress) -> tuple[dict[int, Role], Preview]:
    table, roles = open_table(opening.source, opening.reading, progress)
    return roles, preview(table, roles)
