"""A mystery round: a hidden speaker's frames are released in growing batches, and the room guesses."""

import random
from dataclasses import replace

from hnbapp.ui.speakers.state.activity import Guess, Live, MysteryRound
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.hearing import Hearing
from hnbapp.ui.speakers.state.samples import Samples
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.messages import Messages

BATCHES = (1, 3, 10, 30, 100, 300)
"""How many frames are out after each release."""


class Mystery:
    def __init__(
        self, editor: ClassEditor, samples: Samples, session: Session, cursor: Cursor, messages: Messages
    ) -> None:
        self.changed = Event[()]()
        self.guesses: list[bool] = []
        """For each round that the room guessed in, whether it was right."""
        self.random = random.Random()
        self._samples = samples
        self._session = session
        self._cursor = cursor
        self._messages = messages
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
        session = self._session
        candidates = {each.speaker: each for each in self._samples.available() if each.speaker is not None}
        if len(candidates) < 2:
            self._messages.say(
                "A mystery round needs two speakers or more, each with at least 4 s of speech."
            )
            return
        speaker = self.random.choice(list(candidates))
        sample = candidates[speaker]

        def show(hearing: Hearing) -> None:
            put_aside = session.activity if isinstance(session.activity, Live) else session.activity.put_aside
            session.take_up(MysteryRound(put_aside=put_aside, hearing=hearing, speaker=speaker))

        session.load(replace(sample.source, title="", is_mystery=True), sample.read, show, aloud=False)

    def step_on(self) -> bool:
        """For a clicker: release frames until the room has guessed, and then reveal. False after that."""
        present = self._session.round
        if present is None or present.revealed:
            return False
        if present.covered and self.next_batch is not None:
            self.release()
        else:
            self.reveal()
        return True

    def release(self, *, aloud: bool = True) -> None:
        present = self._session.round
        if present and (size := self.next_batch) is not None:
            heard = present.released
            present.released = size
            if aloud:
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
        self.guesses = []
        if present := self._session.round:
            self._session.loader.cancel()
            self._session.take_up(present.put_aside)
