"""The Datasets tab's state. Callers say what they want; what is missing is made in the background."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from hnbapp.bayes.recipe import Recipe
from hnbapp.progress import Progress
from hnbapp.report.evaluation import telling_size
from hnbapp.tables.classification import Classification, classify, guess_group
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.preview import Preview, preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX, open_table
from hnbapp.tables.reading.reader import Reading, read_table
from hnbapp.tables.reading.table import Table
from hnbapp.tables.validation.drawing import DrawnSet, draw_set
from hnbapp.tables.validation.evaluation import Evaluation, Options, evaluate, usual_repeats
from hnbapp.ui.datasets.jobs import Job, Jobs
from hnbapp.ui.wording import letter

View = Literal["table", "accuracy", "draw", "classify"]
VIEWS: tuple[View, ...] = ("table", "accuracy", "draw", "classify")


@dataclass(frozen=True)
class Setup:
    """What the user has chosen for the open table. Undo swaps one for another."""

    roles: dict[int, Role] = field(default_factory=dict)
    options: Options = field(default_factory=Options)


class DatasetsModel(QObject):
    changed = Signal()
    """Anything but the cursor has changed. ``busy`` says whether more is to come."""
    cursor_moved = Signal()
    opened = Signal(str)
    drew = Signal()
    """A set that was asked for has arrived."""

    def __init__(self, undo_stack: QUndoStack, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = Jobs(self)
        self._jobs.finished.connect(self._advance)
        self._jobs.stopped.connect(self._give_up)
        self.worker = self._jobs.worker
        self.setup, self.reading = Setup(), Reading()
        self.preview: Preview | None = None
        self.result: Evaluation | None = None
        self.drawn: DrawnSet | None = None
        self.query: Table | None = None
        self.query_group: int | None = None
        self.classification: Classification | None = None
        self.view: View = "table"
        self.size, self.rule = 3, "hnb"
        """What the headline and the confusion matrix show."""
        self.all_rules = True
        """Whether the chart shows more than HNB and voting."""
        self.cursor = 0
        """How many rows of the drawn set have been seen."""
        self.compared = "voting"
        self.anonymous = False
        self.error = ""
        self.unread_source = ""
        """The file that ``error`` is about, if it could not be read."""
        self._undo_stack = undo_stack
        self._opening: tuple[str, Reading] | None = None
        self._early_changes: dict[str, Any] = {}
        """Options that were set while a table was being read, and are meant for it."""
        self._query_path: Path | None = None
        self._draw_request: tuple[int, int | None] = (0, None)
        self._wanted: set[str] = set()

    @property
    def busy(self) -> bool:
        return self.worker.busy

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def data(self) -> Dataset | None:
        return self.preview.data if self.preview else None

    @property
    def result_is_current(self) -> bool:
        return (
            self.result is not None and self.result.data is self.data and self.result.options == self.options
        )

    def names(self, classes: list[str]) -> list[str]:
        return [letter(index) for index in range(len(classes))] if self.anonymous else classes

    def load_sample(self, key: str) -> None:
        self.open(PREFIX + key)

    def run_sample(self, key: str) -> None:
        self.load_sample(key)
        self.run()

    def open(self, source: str, reading: Reading | None = None) -> None:
        """Read a table. The one that is open stays until the new one has been read."""
        self._opening, self._early_changes = (source, reading or Reading()), {}
        self._wanted.clear()
        self.view = "table"
        self._request()

    def set_role(self, column: int, role: Role) -> None:
        sole = role in (Role.LABEL, Role.GROUP)
        kept = {index: its for index, its in self.setup.roles.items() if not (sole and its is role)}
        self._edit("Change a role", replace(self.setup, roles=kept | {column: role}))

    def set_options(self, **changes: Any) -> None:
        """Change fields of ``Options``. Whatever has been run or drawn follows."""
        if self._opening:
            self._early_changes |= changes
        else:
            self._edit("Change an option", replace(self.setup, options=replace(self.options, **changes)))

    def set_recipe(self, **changes: Any) -> None:
        """Change fields of ``Recipe``. Another model brings its own defaults."""
        recipe = self._early_changes.get("recipe", Recipe()) if self._opening else self.options.recipe
        model = changes.get("model", recipe.model)
        base = recipe if model == recipe.model else Recipe.of(model)
        self.set_options(recipe=replace(base, **changes))

    def run(self) -> None:
        """Cross-validate, and show the result. It may follow ``open`` at once."""
        self._wanted.add("result")
        self.show("accuracy")

    def draw(self, truth: int | None = None) -> None:
        """Draw a new set of one class, or of any, and show it."""
        self._draw_request = (self._draw_request[0] + 1, truth)
        self.show("draw")

    def open_query(self, path: Path) -> None:
        self._query_path = path
        self._jobs.done.pop("query", None)
        self.show("classify")

    def set_query_group(self, column: int | None) -> None:
        self.query_group = column
        self.show("classify")

    def show(self, view: View) -> None:
        self.view = view
        self._request()

    def select(
        self, *, size: int | None = None, rule: str | None = None, compared: str | None = None
    ) -> None:
        """Choose what is shown of the result (``size``, ``rule``) and beside HNB's bars (``compared``)."""
        self.size = self.size if size is None else size
        self.rule, self.compared = rule or self.rule, compared or self.compared
        self._announce()

    def show_all_rules(self, all_rules: bool) -> None:
        self.all_rules = all_rules
        self._announce()

    def move_cursor(self, seen: int) -> None:
        self.cursor = max(0, min(seen, len(self.drawn) if self.drawn else 0))
        self.cursor_moved.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self._announce()

    def restore(self, setup: Setup) -> None:
        self.setup = setup
        self._request()

    def _edit(self, text: str, setup: Setup) -> None:
        if setup != self.setup:
            self._undo_stack.push(_Edit(text, self, setup))

    def _request(self) -> None:
        self.error = self.unread_source = ""
        self._wanted |= {"draw": {"drawn"}, "classify": {"classification"}}.get(self.view, set())
        self._advance()

    def _wanted_jobs(self) -> list[Job]:
        """All that is wanted, in the order in which it can be done."""
        if self._opening:
            return [
                Job("table", (self._opening,), "Reading", partial(_read, *self._opening), self._keep_table)
            ]
        if not self.preview:
            return []
        table, roles, data, options = self.preview.table, self.setup.roles, self.data, self.options
        jobs = [Job("preview", (roles,), "Checking", lambda _: preview(table, roles), self._keep_preview)]
        if path := self._query_path:
            jobs.append(Job("query", (path,), "Reading", partial(read_table, path, None), self._keep_query))
        if data and "drawn" in self._wanted:
            number, truth = self._draw_request
            work = partial(
                draw_set, data, options, number, truth if truth in range(len(data.classes)) else None
            )
            jobs.append(Job("drawn", (data, options, self._draw_request), "Drawing", work, self._keep_drawn))
        if data and self.query and "classification" in self._wanted:
            inputs = (data, options.recipe, self.query, self.query_group)
            keep = partial(setattr, self, "classification")
            jobs.append(Job("classification", inputs, "Classifying", partial(classify, *inputs), keep))
        if data and "result" in self._wanted:
            run = partial(evaluate, data, options)
            jobs.append(Job("result", (data, options), "Cross-validating", run, self._keep_result))
        return jobs

    def _advance(self) -> None:
        self._jobs.pursue(self._wanted_jobs())
        self._announce()

    def _announce(self) -> None:
        if self.result:
            self.size = self.size if self.size in self.result.sizes else telling_size(self.result)
            self.rule = self.rule if self.rule in self.result.rules else self.result.rules[0]
        if self.drawn and self.compared not in self.drawn.scores:
            self.compared = "voting"
        self.changed.emit()

    def _give_up(self, job: str, error: str) -> None:
        """After a failure, carry on with the other jobs; after Cancel, with none."""
        unread = self._opening[0] if self._opening else ""
        self._opening = self._query_path = None
        self._wanted = self._wanted - {job} if error and not unread else set()
        if job in ("drawn", "classification"):
            setattr(self, job, None)
            self._jobs.done.pop(job, None)
        if error:
            self._advance()
        self.error, self.unread_source = error, unread
        self._announce()

    def _keep_table(self, outcome: tuple[Preview, dict[int, Role], Reading]) -> None:
        self.preview, roles, self.reading = outcome
        fresh = Options(repeats=usual_repeats(self.preview.table))
        self.setup = Setup(roles, replace(fresh, **self._early_changes))
        self._opening = self.result = self.drawn = self.query = self.classification = None
        self._jobs.done = {"preview": (roles,)}
        self._undo_stack.clear()
        self.opened.emit(self.preview.table.source)

    def _keep_preview(self, found: Preview) -> None:
        self.preview = found
        if not found.data:
            self.result = self.drawn = self.classification = None

    def _keep_result(self, result: Evaluation) -> None:
        if self.result and self.result.data.roles != result.data.roles:
            self.size = telling_size(result)
        self.result = result

    def _keep_drawn(self, drawn: DrawnSet) -> None:
        is_new = self.drawn is None or self._jobs.done["drawn"][2] is not self._draw_request
        self.drawn = drawn
        self.cursor = 1 if is_new else min(self.cursor, len(drawn))
        if is_new:
            self.drew.emit()

    def _keep_query(self, query: Table) -> None:
        self.query, self.classification, self._query_path = query, None, None
        self.query_group = guess_group(query, self.data) if self.data else None


def _read(source: str, reading: Reading, progress: Progress) -> tuple[Preview, dict[int, Role], Reading]:
    table, roles = open_table(source, reading, progress)
    return preview(table, roles), roles, reading


class _Edit(QUndoCommand):
    def __init__(self, text: str, model: DatasetsModel, setup: Setup) -> None:
        super().__init__(text)
        self._model, self._before, self._after = model, model.setup, setup

    def redo(self) -> None:
        self._model.restore(self._after)

    def undo(self) -> None:
        self._model.restore(self._before)
