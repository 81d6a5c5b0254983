"""A mystery round: a hidden speaker's frames are released in growing batches, and the room guesses."""

import random
from dataclasses import dataclass, replace

from hnbapp.progress import Progress, part
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.trained import Models
from hnbapp.speech.study.unseen import can_spare, unseen_speech
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

BATCHES = (1, 3, 10, 30, 100, 300)
"""How many frames are out after each release."""


@dataclass
class MysteryRound:
    run: Run
    speaker: int
    guess: tuple[int, int] | None = None
    """Whom the room named, and after how many frames."""
    revealed: bool = False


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
        self.round: MysteryRound | None = None
        self.guesses: list[bool] = []
        """For each round that the room guessed in, whether it was right."""
        self.jobs = Jobs(loop)
        self.random = random.Random()
        self._editor, self._trainer, self._session, self._cursor = editor, trainer, session, cursor
        self._messages = messages
        self.jobs.failed.connect(messages.error)
        session.began.connect(self._end_if_replaced)
        editor.changed.connect(self.end)

    @property
    def hidden(self) -> bool:
        return self.round is not None and not self.round.revealed

    @property
    def covered(self) -> bool:
        """The app's own beliefs would give the answer away, so they wait for the room's guess."""
        return self.round is not None and self.hidden and self.round.guess is None

    @property
    def next_batch(self) -> int | None:
        """How many frames will be out after the next release; None if all are."""
        if not self.round or (out := self._cursor.end) == self.round.run.count:
            return None
        return next((min(size, self.round.run.count) for size in BATCHES if size > out), None)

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
            self.round, self._cursor.limit = MysteryRound(run, speaker), 0
            self._session.borrow(trained.speakers, run, "")
            self.changed.emit()

        self.jobs.cancel()
        self.jobs.submit(Job("Hiding a speaker", prepare, show))

    def release(self) -> None:
        if (size := self.next_batch) is not None:
            out, self._cursor.limit = self._cursor.end, size
            self._cursor.play_from(out, slowly=True)
            self.changed.emit()

    def guess(self, speaker: int) -> None:
        if self.round and self.covered:
            self.round.guess = speaker, self._cursor.end
            self.changed.emit()

    def reveal(self) -> None:
        if self.round and self.hidden:
            if self.round.guess:
                self.guesses.append(self.round.guess[0] == self.round.speaker)
            out, self._cursor.limit = self._cursor.end, max(self._cursor.end, BATCHES[-1])
            self.round.revealed = True
            self._cursor.play_from(out, slowly=False)
            self.changed.emit()

    def end(self) -> None:
        self.jobs.cancel()
        self.guesses = []
        if self.round:
            self._session.give_back()

    def _end_if_replaced(self) -> None:
        if self.round and self._session.run is not self.round.run:
            self.round = self._cursor.limit = None
            self.changed.emit()
