"""The open table, and what the user has chosen for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part
from hnbapp.tables.checks.review import review
from hnbapp.tables.checks.warning import Remedy, TableWarning
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.preview import Preview, preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import open_table
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.question import Question
from hnbapp.tables.validation.evaluation import MOST_USUAL_REPEATS, Options
from hnbapp.ui.datasets.state.setup import Loaded, Memory, Remembered, Setup, load
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job
from hnbapp.ui.state.shared import Store
from hnbapp.ui.state.undo import UndoStack

WRONG_SHARE_STEP = 0.05
MOST_WRONG_SHARE = 0.6
PREPARING = "prepare"


@dataclass
class Opening:
    source: str
    reading: Reading | None
    """None reads it as it was read last time."""
    changes: dict[str, Any] = field(default_factory=dict)
    """Options that were set while the table was being read, and are meant for it."""


class TableSource:
    def __init__(self, store: Store, undo: UndoStack, update: Callable[[], None]) -> None:
        self.opened = Event[()]()
        self.asked = Event[Opening, Question]()
        """The file that was being opened can be read in more than one way."""
        self.setup, self.memory = Setup(), Memory(store)
        self.preview: Preview | None = None
        self.opening: Opening | None = None
        self.restored = False
        """The open table came with choices from an earlier day."""
        self._loaded: Loaded | None = None
        self._previewed = self.setup
        self._reviewed: tuple[Dataset | None, list[TableWarning]] = (None, [])
        self._undo, self._update = undo, update

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def repeats(self) -> int:
        if self.preview:
            return self.options.repeats_for(self.preview.table)
        return self.options.repeats or MOST_USUAL_REPEATS

    @property
    def reading(self) -> Reading:
        return self._loaded.table.reading if self._loaded else Reading()

    @property
    def data(self) -> Dataset | None:
        return self.preview.data if self.preview else None

    @property
    def name(self) -> str:
        """The table's path, or ``sample:KEY``."""
        return self.preview.table.source if self.preview else ""

    @property
    def usual_roles(self) -> dict[int, Role]:
        """Those that come with a sample table."""
        return self._loaded.fresh.roles if self._loaded else {}

    def close(self) -> None:
        self._loaded = self.preview = self.opening = None
        self._update()

    @property
    def findings(self) -> list[TableWarning]:
        data, found = self._reviewed
        return [each for each in found if data is self.data and each.matters(self.options.recipe.binning)]

    @property
    def doubtful_labels(self) -> list[int]:
        """If the label is only a guess, it and the other columns that it could be."""
        found = self.preview
        if not found or not found.rivals or Role.LABEL in self.setup.roles.values():
            return []
        return [found.roles.index(Role.LABEL), *found.rivals] if found.data else found.rivals

    def set_role(self, column: int, role: Role) -> None:
        regrouped = Role.GROUP in (role, self.setup.roles.get(column))
        self._edit("Change a role", self._with_roles({column: role}, Grouping() if regrouped else None))

    def set_groups(self, column: int | None, grouping: Grouping) -> None:
        roles: dict[int, Role] = {
            index: role for index, role in self.setup.roles.items() if role is not Role.GROUP
        }
        roles |= {} if column is None else {column: Role.GROUP}
        self._edit("Change the groups", replace(self.setup, roles=roles, grouping=grouping))

    def set_missing(self, values: Sequence[str]) -> None:
        self._edit("Change the missing values", replace(self.setup, missing=tuple(values)))

    def apply(self, remedy: Remedy) -> None:
        setup = self._with_roles(remedy.roles, remedy.grouping)
        recipe = replace(self.options.recipe, binning=remedy.binning or self.options.recipe.binning)
        missing = tuple(dict.fromkeys(setup.missing + remedy.missing))
        self._edit(
            remedy.title, replace(setup, missing=missing, options=replace(self.options, recipe=recipe))
        )

    def start_afresh(self) -> None:
        """Drop every choice that was made for this table."""
        self.restored = False
        if self._loaded:
            self._edit("Start afresh", self._loaded.fresh)

    def _with_roles(self, roles: dict[int, Role], grouping: Grouping | None) -> Setup:
        sole = set(roles.values()) & {Role.LABEL, Role.GROUP}
        kept = {index: role for index, role in self.setup.roles.items() if role not in sole}
        return replace(self.setup, roles=kept | roles, grouping=grouping or self.setup.grouping)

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
        self.set_options(**vars(Options(Recipe.of(self.options.recipe.model))))

    def jobs(self) -> Iterator[Job[Any]]:
        setup, loaded = self.setup, self._loaded
        if opening := self.opening:
            work = partial(_open, opening, self.memory.recall(opening.source))
            yield Job("Reading", work, partial(self._keep_table, opening), (opening,), key="read")
        elif loaded and replace(self._previewed, options=setup.options) != setup:
            inputs = loaded.table, tuple(setup.roles.items()), setup.grouping, setup.missing
            yield Job(
                "Preparing the columns",
                partial(_prepare, loaded, setup),
                partial(self._keep_preview, setup),
                inputs,
                key=PREPARING,
            )
        elif data := self.data:
            yield Job(
                "Checking the table",
                partial(review, data),
                partial(self._keep_findings, data),
                (data,),
                key="review",
            )

    def _edit(self, text: str, setup: Setup) -> None:
        if setup != self.setup:
            self._undo.swap(text, self.restore, self.setup, setup)

    def restore(self, setup: Setup) -> None:
        """Take up a setup, with no step to undo."""
        self.setup = setup
        if self._loaded:
            self.memory.keep(self._loaded, setup)
        self._update()

    def _keep_table(self, opening: Opening, outcome: tuple[Loaded, Preview] | Question) -> None:
        if isinstance(outcome, Question):
            self.asked.emit(opening, outcome)
            return
        loaded = outcome[0]
        self._keep_preview(loaded.setup, outcome)
        self.setup = replace(loaded.setup, options=replace(loaded.setup.options, **opening.changes))
        self.opening, self.restored = None, opening.reading is None and loaded.setup != loaded.fresh
        self.memory.keep(loaded, self.setup)
        self._undo.clear()
        self.opened.emit()

    def _keep_preview(self, setup: Setup, outcome: tuple[Loaded, Preview]) -> None:
        self._previewed, (self._loaded, self.preview) = setup, outcome

    def _keep_findings(self, data: Dataset, found: list[TableWarning]) -> None:
        self._reviewed = data, found


def _open(
    opening: Opening, known: Remembered | None, progress: Progress
) -> tuple[Loaded, Preview] | Question:
    try:
        loaded = load(opening.source, opening.reading, known, part(progress, 0, 0.9))
    except Question as question:
        return question
    return _prepare(loaded, loaded.setup, part(progress, 0.9, 1))


def _prepare(loaded: Loaded, setup: Setup, progress: Progress) -> tuple[Loaded, Preview]:
    if setup.missing != loaded.table.reading.missing:
        reading = replace(loaded.table.reading, missing=setup.missing)
        table = open_table(loaded.table.source, reading, progress)[0]
        if [each.name for each in table.columns] != [each.name for each in loaded.table.columns]:
            raise InputError(f"The columns of {table.title} have changed since it was opened. Open it again.")
        loaded = replace(loaded, table=table)
    return loaded, preview(loaded.table, setup.roles, setup.grouping, progress)
