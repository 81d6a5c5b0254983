"""Putting a verdict right: "That was Ada", and noticing that the speaker has changed."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.playback import Loudspeaker
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, held
from hnbapp.speech.evidence.timeline import turns
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.speech.signal.windowing import HOP
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

_MOST_SECONDS = 60


class Corrections:
    def __init__(
        self, loop: Loop, editor: ClassEditor, session: Session, cursor: Cursor, messages: Messages
    ) -> None:
        self.jobs = Jobs(loop)
        self._cursor = cursor
        self._loudspeaker: Loudspeaker | None = None
        self.changed = Event[()]()
        self._editor, self._session, self._messages = editor, session, messages
        self._speaker_id: int | None = None
        self._noticed_change = False
        session.began.connect(self._begin)
        session.feed.changed.connect(lambda: self._begin() if session.feed.source else None)
        session.grew.connect(self._watch_for_new_speaker)

    @property
    def speaker(self) -> int | None:
        """Who the user says was speaking, as a place among the run's speakers."""
        ids = [speaker.id for speaker in self._session.hearing.speakers]
        return ids.index(self._speaker_id) if self._speaker_id in ids else None

    def that_was(self, place: int) -> None:
        session, path = self._session, self._editor.path
        session.stop()
        speaker, name = session.hearing.speakers[place], session.names[place]
        self._speaker_id, samples = speaker.id, self._last_speakers_sound()
        self.changed.emit()
        if path is None:
            self._messages.say(
                "In your own class, the app would now offer to learn from this speech.", cause="run"
            )
            return

        def add() -> None:
            # The offer may outlast the class, or the speaker, that it was made for.
            owner = self._editor.owner_of(speaker.recordings[0])
            if owner and self._editor.path == path:
                incoming = [held(owner.name, "The speech just heard", samples)]
                self._editor.add(
                    "added speech", lambda file, outcome, _: enrol(file, incoming, outcome), added
                )

        def added(outcome: EnrolmentOutcome, problem: str) -> None:
            if not outcome.added:
                self._messages.say(problem or "\n".join(outcome.problems + outcome.notes), "warning")
                return
            # Weighing the same speech against models that now know it would flatter them.
            session.reset()
            self._messages.say(
                f"The speech was added to {name}. Edit > Undo takes it out again.", cause="run"
            )

        self._messages.say(
            f"Add the {len(samples) / RATE:.0f} s just heard to {name}? It teaches the models how {name} "
            "sounds in this room, and is stored in the class file.",
            "info",
            (f"Add it to {name}", add),
            cause="run",
        )

    def stop_playing(self) -> None:
        if self._loudspeaker:
            self._loudspeaker.close()
            self._loudspeaker = None

    def _last_speakers_sound(self) -> Floats:
        """Since the last change of speaker, so that another's voice is not learnt as theirs."""
        audio, run = self._session.hearing.audio, self._session.run
        start = audio.end - _MOST_SECONDS * RATE
        if run and run.count and not run.shuffled:
            offset = audio.end - run.samples.end
            if run.options.follow:
                spoken = turns(run, run.count)
                recent = run.position(max(run.first, run.count - FOLLOW_FRAMES, 1)) * HOP
                start = max(start, offset + (int(spoken[-1].start * RATE) if spoken else recent))
            elif len(
                changes := np.flatnonzero(np.diff(run.verdicts.kept()["speaker_changed"].astype(int)) > 0)
            ):
                start = max(start, offset + int(run.positions.kept()[changes[-1]]) * HOP)
        return audio.between(start, audio.end).copy()

    def _begin(self) -> None:
        self._speaker_id, self._noticed_change = None, False
        self.changed.emit()

    def _watch_for_new_speaker(self) -> None:
        run = self._session.run
        verdict = run.verdict(run.count) if run else None
        if verdict and verdict.speaker_changed and not self._noticed_change:
            self._noticed_change = True
            self._messages.say(
                "The speaker seems to have changed: the latest speech disagrees with the total, which still "
                "counts everything heard.",
                "info",
                ("Start afresh", self._session.reset),
                ("Follow changing speakers", self._session.follow_speakers),
                cause="run",
            )
