"""The real classifiers' state: held-out rows, the picked row's matrix, and the methods' scores."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.checks import USUAL_CLIP, letters
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.vowels import CONTEXTS, context_priors
from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.pairwise.scores import row_caption, scores_report
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.pair_scoring import Trial, run_trial
from hnbapp.tables.preparing.roles import Role
from hnbapp.ui.pairwise.state.matrix import Document, MatrixState
from hnbapp.ui.pairwise.state.source import Source, TableChoice
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.state.shared import Heard
from hnbapp.ui.state.undo import UndoStack

PICTURES = {"rows": "Rows", "scores": "Scores"}
_TRAINING = "train"


class ClassifiersState:
    """It has a matrix of its own, so that looking at real classifiers leaves a typed matrix alone."""

    def __init__(self, loop: Loop, undo: UndoStack, heard: Callable[[], Heard | None]) -> None:
        self.changed, self.sourced = Event[()](), Event[()]()
        """``sourced``: other data or other classifiers were chosen."""
        self.matrix, self._heard = MatrixState(undo, fixed=True), heard
        self.source, self.picture = Source(), "rows"
        self.clip: float | None = USUAL_CLIP
        self.has_new_pick = False
        """The user has picked a row that the other views have not been given yet."""
        self.has_used_speakers = False
        self.watched = False
        """Nothing is trained or scored while nobody looks."""
        self._items: HeldOut | None = None
        self._trial: Trial | None = None
        self._is_new_data = True
        self._findings: list[TableWarning] = []
        self.warnings = Messages()
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self.changed.emit)
        self.matrix.edited.connect(self._follow_matrix)
        self.matrix.changed.connect(self.changed.emit)

    @property
    def items(self) -> HeldOut | None:
        """The rows as they are shown: with letters for names, if asked."""
        if self._items and self.matrix.anonymous:
            names, rows = letters(len(self._items.names)), range(1, len(self._items.truth) + 1)
            return replace(self._items, names=names, captions=[f"row {row}" for row in rows], notes=())
        return self._items

    @property
    def trial(self) -> Trial | None:
        """The latest scores. They lag the priors while ``jobs`` is busy."""
        if self._trial and self.matrix.anonymous and (items := self.items):
            return replace(self._trial, items=items)
        return self._trial

    @property
    def is_up_to_date(self) -> bool:
        return self._trial is not None and not self.jobs.busy and not self.jobs.halted

    @property
    def picked(self) -> int:
        return self.matrix.document.row or 0

    @property
    def shown(self) -> Ints:
        """The rows on the map: a resample whose classes follow the new priors."""
        if self._items is None:
            return np.zeros(0, dtype=int)
        return self._items.resample(self.matrix.problem.priors)

    @property
    def ringed(self) -> Ints:
        """The rows on which the order changes Bradley-Terry's decision."""
        return self._trial.flipped if self._trial else np.zeros(0, dtype=int)

    @property
    def prior_presets(self) -> dict[str, str]:
        """Keys for ``set_preset``, and their titles."""
        own = {"trained": "As in the table"} if self.source.table else {}
        sentences = {context: f"After “{context}”" for context in CONTEXTS if self.source.is_vowels}
        return own | {"equal": "Equal", "random": "Random"} | sentences

    def use_vowels(self) -> None:
        self._use(replace(self.source, speech=None, table=None))

    def use_speakers(self) -> None:
        if (speech := self._heard()) is None:
            self.matrix.refused.emit(
                "No speech has been heard yet. On the Speakers tab, enrol two or more speakers, "
                "then listen or play a sample."
            )
            self.changed.emit()
        else:
            self.has_used_speakers = True
            self._use(replace(self.source, speech=speech, table=None))

    def use_table(self, table: TableChoice) -> None:
        self._use(replace(self.source, speech=None, table=table))

    def open_table(self, source: str, then: Callable[[], object] = lambda: None) -> None:
        """``source`` is a path or ``sample:KEY``."""

        def keep(table: TableChoice) -> None:
            self.use_table(table)
            then()

        self.jobs.submit(Job("Reading the table", partial(TableChoice.read, source), keep))

    def set_role(self, role: Role, column: int | None) -> None:
        if table := self.source.table:
            self._change_table(partial(table.with_role, role, column))

    def set_learner(self, learner: str) -> None:
        self._use(replace(self.source, learner=learner), same_data=True)

    def set_repeats(self, repeats: int | None) -> None:
        self._use(replace(self.source, repeats=repeats), same_data=True)

    def set_features(self, features: str) -> None:
        self._use(replace(self.source, features=features), same_data=True)

    def set_clip(self, clip: float | None) -> None:
        self.clip = clip
        self._follow_matrix()
        self.changed.emit()

    def show_picture(self, picture: str) -> None:
        self.picture = picture
        self.changed.emit()

    def pick(self, row: int) -> None:
        if self._items:
            self.has_new_pick, problem = True, self.matrix.problem
            self.matrix.swap("pick a row", self._document(row, problem.priors, problem.trained), "picking")

    def pick_next(self, step: int) -> None:
        """Go on to the next ringed row or, where there is none, simply to the next."""
        if len(stops := self.ringed if len(self.ringed) else self.shown):
            after, before = (
                np.searchsorted(stops, self.picked, "right"),
                np.searchsorted(stops, self.picked) - 1,
            )
            self.pick(int(stops[(after if step > 0 else before) % len(stops)]))

    def set_preset(self, key: str) -> None:
        problem = self.matrix.problem
        if key in CONTEXTS:
            self.matrix.set_priors(context_priors(key))
        elif key == "random":
            self.matrix.set_priors(np.random.default_rng().integers(1, 6, len(problem)) ** 2.0)
        else:
            self.matrix.set_priors(problem.trained if key == "trained" else None)

    def forget_speakers(self, names: frozenset[str]) -> None:
        self.has_used_speakers = False
        if self.source.speech:
            self.use_vowels()
        self.matrix.forget_speakers(names)

    def report_builder(self) -> Callable[[], Report]:
        if not (self.is_up_to_date and (trial := self.trial)):
            raise InputError("There are no scores to report yet. Wait for them, and then try again.")
        notes = [*(each.text for each in self._findings if not self.matrix.anonymous), *trial.items.notes]
        return partial(
            scores_report,
            replace(trial, items=replace(trial.items, notes=notes)),
            self.source.origin,
            self.picked,
        )

    def _use(self, source: Source, *, same_data: bool = False) -> None:
        self._is_new_data = not same_data or (self._is_new_data and self._items is None)
        self.source, self._items, self._trial, self.has_new_pick = source, None, None, False
        self.jobs.forget(_TRAINING)
        self.warnings.clear()
        self.sourced.emit()
        self.jobs.update()
        self.changed.emit()

    def _document(self, row: int, priors: Floats, trained: Floats) -> Document:
        items = self._items
        assert items
        problem = Problem(items.names, clipped(items.logits[row], self.clip), priors, trained)
        return Document(problem, "", row_caption(items, row), row, self.source.speaker_colours(items))

    def _follow_matrix(self) -> None:
        """Keep the matrix that of a present row, though Undo may bring back one from other classifiers."""
        if items := self._items:
            now = self.matrix.document.problem
            fits = now.names == items.names and self.picked < len(items.truth)
            wanted = (
                self._document(self.picked, now.priors, now.trained) if fits else self._first_document(items)
            )
            if not fits or not np.array_equal(wanted.problem.logits, now.logits):
                self.matrix.restore(wanted)
        self.jobs.update()

    def _first_document(self, items: HeldOut) -> Document:
        """The speech just heard, if there is any; otherwise the first row."""
        return self._document(int(np.argmax(items.truth < 0)), items.trained, items.trained)

    def _wanted(self) -> Iterator[Job[Any]]:
        if self.watched:
            source = self.source
            yield Job("Training each pair", source.train, self._keep_items, (source,), key=_TRAINING)
        if self.watched and (items := self._items):
            priors, trained = self.matrix.problem.priors, self.matrix.problem.trained
            work = partial(run_trial, items, priors, trained, self.clip)
            yield Job(
                "Scoring",
                lambda p: work(progress=p),
                self._keep_trial,
                (items, self.clip, *priors, *trained),
                key="score",
            )

    def _warn(self) -> None:
        """Show the first warning. Once its remedy is taken, the next one appears."""
        if self._findings and (table := self.source.table):
            text, remedy = self._findings[0].text, self._findings[0].remedy
            buttons = (
                [(remedy.title, partial(self._change_table, partial(table.with_remedy, remedy)))]
                if remedy
                else []
            )
            self.warnings.say(text, "info" if self._findings[0].is_settled else "warning", *buttons)

    def _change_table(self, change: Callable[[], TableChoice]) -> None:
        self.jobs.submit(Job("Checking the columns", lambda _: change(), self.use_table))

    def _keep_items(self, trained: tuple[HeldOut, list[TableWarning]]) -> None:
        items, self._findings = trained
        self._items = items
        self._warn()
        if self._is_new_data:
            self.has_new_pick = self.source.speech is not None
            self.matrix.restore(self._first_document(items))
        else:
            self._follow_matrix()

    def _keep_trial(self, trial: Trial) -> None:
        self._trial = trial
