"""The real classifiers' state: held-out items, the picked one, and the scores under the tab's priors."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling.checks import letters
from hnbapp.coupling.heldout import HeldOut, MethodScore, score
from hnbapp.coupling.logits import clipped
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.voices import held_out_voices
from hnbapp.coupling.vowels import CONTEXTS, context_priors, held_out_vowels
from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.coupling import matrix_report
from hnbapp.report.coupling_trials import scores_sheet, vowels_report
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.shared import Heard


class ClassifiersState:
    def __init__(self, tab: MatrixState, loop: Loop, heard: Callable[[], Heard | None]) -> None:
        self.changed = Event[()]()
        self.tab, self._heard = tab, heard
        self.learner, self.features = "lda", "f1_f2"
        self.clip: float | None = 0.001
        self.speech: Heard | None = None
        """The speakers in use; ``None`` for the vowels."""
        self.items: HeldOut | None = None
        self.picked: int | None = None
        self.scores: dict[str, MethodScore] = {}
        self.watched = False
        """Nothing is trained or scored while nobody looks."""
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self.changed.emit)
        tab.changed.connect(self.jobs.update)
        tab.changed.connect(self.changed.emit)

    @property
    def names(self) -> tuple[str, ...]:
        names = self.items.names if self.items else ()
        return letters(len(names)) if self.tab.anonymous else names

    @property
    def is_linked(self) -> bool:
        """Whether the tab's classes are the items', so that its priors apply to them."""
        return self.items is not None and self.items.names == self.tab.document.problem.names

    @property
    def loaded(self) -> int | None:
        """The item whose matrix is on the tab, unedited."""
        if self.items is None or self.picked is None or not self.is_linked:
            return None
        same = np.allclose(clipped(self.items.logits[self.picked], self.clip), self.tab.problem.logits)
        return self.picked if same else None

    @property
    def flipped(self) -> Bools:
        """The items on which the order changes Bradley-Terry's decision."""
        return self.scores["bradley_terry"].flipped if self.scores else np.zeros(0, dtype=bool)

    @property
    def context(self) -> str:
        """The key for ``set_context`` that gives the present priors, or "" if there is none."""
        if self.items is None:
            return ""
        priors = self._priors()[0]
        known = {"equal": [1.0] * len(priors)} | {
            key: context_priors(key) for key in CONTEXTS if not self.speech
        }
        return next((key for key, odds in known.items() if np.allclose(priors * sum(odds), odds)), "")

    def use_vowels(self) -> None:
        self._train(None, self.learner, self.features)

    def use_speakers(self) -> None:
        if (speech := self._heard()) is None:
            self.tab.refused.emit(
                "No speech has been heard yet. On the Speakers tab, enroll two or more speakers, "
                "then listen or play a sample."
            )
        else:
            self._train(speech, self.learner, self.features)

    def set_learner(self, learner: str) -> None:
        self._train(self.speech, learner, self.features)

    def set_features(self, features: str) -> None:
        self._train(None, self.learner, features)

    def set_clip(self, clip: float | None) -> None:
        loaded, self.clip = self.loaded, clip
        if loaded is not None:
            self.pick(loaded)
        self.jobs.update()

    def pick(self, item: int) -> None:
        """Put an item's matrix on the tab, under the priors that are there if they fit."""
        if self.items is not None:
            self.picked = item
            problem = Problem.of(
                self.items.names, clipped(self.items.logits[item], self.clip), *self._priors()
            )
            self.tab.load(problem, f"The pairwise classifiers' matrix for {self.items.captions[item]}.")

    def pick_next(self, step: int) -> None:
        """Go on to the next item that the order changes or, where there is none, simply to the next."""
        if self.items is not None:
            stops = np.flatnonzero(self.flipped) if self.flipped.any() else np.arange(len(self.items.truth))
            here = -1 if self.picked is None else self.picked
            place = np.searchsorted(stops, here, "right") if step > 0 else np.searchsorted(stops, here) - 1
            self.pick(int(stops[place % len(stops)]))

    def set_context(self, context: str) -> None:
        """Set the priors: those of a sentence in ``CONTEXTS``, "random", or else equal ones."""
        if self.items is None:
            return
        if not self.is_linked:
            self.pick(self.picked or 0)
        if context in CONTEXTS and self.speech is None:
            self.tab.set_priors(context_priors(context))
        elif context == "random":
            self.tab.set_priors(np.random.default_rng().integers(1, 6, len(self.names)) ** 2.0)
        else:
            self.tab.set_priors(None)

    def report_builder(self) -> Callable[[], Report]:
        if self.items is None or not self.scores or self.jobs.busy:
            raise InputError("There are no scores to report yet. Wait for the table to fill.")
        sheet = scores_sheet(self.items, self.scores)
        if self.speech is None:
            return partial(
                vowels_report,
                sheet,
                *self._priors(),
                learner=self.learner,
                features=self.features,
                clip=self.clip,
            )
        report = matrix_report(self.tab.problem)
        return lambda: replace(report, parts=[*report.parts, sheet])

    def _train(self, speech: Heard | None, learner: str, features: str) -> None:
        self.picked = self.loaded if speech is self.speech else None
        self.speech, self.learner, self.features = speech, learner, features
        self.items, self.scores = None, {}
        self.jobs.forget("Training each pair")
        self.jobs.update()

    def _priors(self) -> tuple[Floats, Floats]:
        if self.is_linked:
            return self.tab.problem.priors, self.tab.problem.trained
        equal = np.ones(len(self.names)) / len(self.names)
        return equal, equal

    def _wanted(self) -> Iterator[Job[Any]]:
        speech, items, clip, (priors, trained) = self.speech, self.items, self.clip, self._priors()
        if self.watched and speech:
            voices = partial(held_out_voices, speech.names, speech.enrolment, speech.frames, self.learner)
            yield Job("Training each pair", voices, self._keep_items, (speech, self.learner))
        elif self.watched:
            vowels = partial(held_out_vowels, self.learner, self.features)
            yield Job("Training each pair", vowels, self._keep_items, (self.learner, self.features))
        if self.watched and items:
            work = partial(score, items, priors, trained=trained, clip=clip)
            yield Job(
                "Scoring", lambda p: work(progress=p), self._keep_scores, (items, clip, *priors, *trained)
            )

    def _keep_items(self, items: HeldOut) -> None:
        self.items = items
        if self.picked is not None or self.speech:
            self.pick(len(items.truth) - 1 if self.picked is None else self.picked)

    def _keep_scores(self, scores: dict[str, MethodScore]) -> None:
        self.scores = scores
