"""A mystery round: a hidden speaker's frames are released in growing batches, and the room guesses."""

import random
from dataclasses import replace

from hnbapp.progress import Progress, part
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.trained import Models
from hnbapp.speech.study.unseen import can_spare, unseen_speech
from hnbapp.ui.speakers.state.activity import Guess, MysteryRound
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.hearing import Hearing
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

BATCHES = (1, 3, 10, 30, 100, 300)
"""How many frames are out after each release."""


class Mystery:
    def __init__(
        self,
        loop: Loop,
        editor: ClassEditor,
        trainer: Trainer,
        session: Session,
        cursor: Cursor,
        messages: Messages,
    ) -> None:
        self.changed = Event[()]()
        self.guesses: list[bool] = []
        """For each round that the room guessed in, whether it was right."""
        self.jobs = Jobs(loop)
        self.random = random.Random()
        self._editor, self._trainer, self._session, self._cursor = editor, trainer, session, cursor
        self._messages = messages
        self.jobs.failed.connect(messages.error)
        editor.changed.connect(self.end)

    @property
    def next_batch(self) -> int | None:
        """How many frames will be out after the next release; None if all are."""
        present = self._session.round
        run = self._session.run
        if present is None or run is None or present.released >= run.count:
            return None
        return next((min(size, run.count) for size in BATCHES if size > present.released), None)

    def begin(self) -> None:
        trained, roster = self._trainer.trained, self._editor.roster
        candidates = (
            [i for i, voice in enumerate(trained.models.voices) if can_spare(voice)] if trained else []
        )
        if trained is None or len(candidates) < 2:
            self._messages.say(
                "A mystery round needs two speakers or more, each with at least 4 s of speech."
            )
            return
        speaker = self.random.choice(candidates)
        options = replace(self._session.options, follow=False)

        def prepare(progress: Progress) -> Run:
            voices, models = list(trained.models.voices), trained.models
            unseen = unseen_speech(roster, trained.speakers[speaker], voices[speaker])
            if unseen.training is not voices[speaker] or models.pending:
                voices[speaker] = unseen.training
                models = Models.complete(voices, models.preset, part(progress, 0, 0.8))
            return Run.of(unseen.samples, models, options, progress=part(progress, 0.8, 1))

        def show(run: Run) -> None:
            session = self._session
            session.stop()
            put_aside = session.round.put_aside if session.round else session.activity
            hearing = Hearing(run=run, speakers=trained.speakers)
            session.take_up(MysteryRound(put_aside=put_aside, hearing=hearing, speaker=speaker))

        self.jobs.cancel()
        self.jobs.submit(Job("Hiding a speaker", prepare, show))

    def release(self) -> None:
        present = self._session.round
        if present and (size := self.next_batch) is not None:
            heard = present.released
            present.released = size
            self._cursor.play_from(heard, slowly=True)
            self.changed.emit()

    def guess(self, speaker: int) -> None:
        present = self._session.round
        if present and present.covered:
            present.guess = Guess(speaker, present.released)
            self.changed.emit()

    def reveal(self) -> None:
        present = self._session.round
        if present and not present.revealed:
            if present.guess:
                self.guesses.append(present.guess.speaker == present.speaker)
            heard = present.released
            present.released = max(heard, BATCHES[-1])
            present.revealed = True
            self._cursor.play_from(heard, slowly=False)
            self.changed.emit()

    def end(self) -> None:
        self.jobs.cancel()
        self.guesses = []
        if present := self._session.round:
            self._session.take_up(present.put_aside)
