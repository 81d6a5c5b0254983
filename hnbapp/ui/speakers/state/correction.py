"""Putting a verdict right: "That was Ada", and noticing that the speaker has changed."""

from dataclasses import dataclass, replace

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.playback import Loudspeaker
from hnbapp.progress import Progress
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_samples
from hnbapp.speech.classes.recording_check import excerpt_of, frames_of
from hnbapp.speech.classes.roster import Recording, Roster
from hnbapp.speech.classes.same_voice import fitted, rows_of
from hnbapp.speech.classes.speaker_turns import turn_around
from hnbapp.speech.signal.windowing import FRAME, FRAMES_PER_SECOND, HOP
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Message, Messages

_REACH_SAMPLES = 30 * RATE
"""A turn is looked for this far before and after the cursor."""
_MARGIN_SAMPLES = RATE // 5
_LEAST_FRAMES = FRAMES_PER_SECOND


@dataclass(frozen=True, eq=False)
class Offer:
    """One turn of speech, and whose the user says it is."""

    name: str
    """As it is shown, which may be a letter."""
    roster: Roster
    enrolment: Recording
    """One of the speaker's recordings. It names them even after a rename."""
    moment: int
    start: int = 0
    """Where the cursor stood and where the turn starts, in samples since the sound began."""
    samples: Floats | None = None
    """None if the turn is too short to learn from."""
    is_doubtful: bool = False

    @property
    def end(self) -> int:
        return self.start if self.samples is None else self.start + len(self.samples)


class Corrections:
    def __init__(
        self, loop: Loop, editor: ClassEditor, session: Session, cursor: Cursor, messages: Messages
    ) -> None:
        self.changed = Event[()]()
        self.jobs = Jobs(loop)
        self.offer: Offer | None = None
        self._editor = editor
        self._session = session
        self._cursor = cursor
        self._messages = messages
        self._question = Message()
        self._loudspeaker: Loudspeaker | None = None
        self._speaker_id: int | None = None
        self._noticed_change = False
        self.jobs.failed.connect(messages.error)
        session.began.connect(self._begin)
        session.feed.changed.connect(lambda: self._begin() if session.feed.source else None)
        session.grew.connect(self._watch_for_new_speaker)
        cursor.moved.connect(self._follow_cursor)
        messages.changed.connect(self._follow_message)

    @property
    def speaker(self) -> int | None:
        """Who the user says was speaking, as a place among the run's speakers."""
        ids = [speaker.id for speaker in self._session.hearing.speakers]
        return ids.index(self._speaker_id) if self._speaker_id in ids else None

    def that_was(self, place: int) -> None:
        """Offer to learn from the turn at the cursor, and from nobody's before or after it."""
        session = self._session
        self._withdraw()
        if self._cursor.moving:
            self._cursor.go_to(self._cursor.frame)
        session.stop()
        speaker = session.hearing.speakers[place]
        self._speaker_id = speaker.id
        self.changed.emit()
        if self._editor.path is None:
            self._messages.say(
                "In your own class, the app would now offer to learn from this speech.", cause="run"
            )
            return
        audio, moment = session.hearing.audio, self._moment()
        start = max(audio.start, moment - _REACH_SAMPLES)
        around = audio.between(start, moment + _REACH_SAMPLES).copy()
        whose = Offer(session.names[place], self._editor.roster, speaker.recordings[0], moment)
        self.jobs.submit(Job("Finding the turn", lambda p: _with_turn(whose, around, start, p), self._ask))

    def play_offer(self) -> None:
        if (offer := self.offer) and offer.samples is not None:
            self.stop_playing()
            self._loudspeaker = Loudspeaker(offer.samples)

    def stop_playing(self) -> None:
        if self._loudspeaker:
            self._loudspeaker.close()
            self._loudspeaker = None

    def _moment(self) -> int:
        """The cursor's place in the sound that was heard. Shuffled frames have none, so it is the end."""
        audio, run = self._session.hearing.audio, self._session.run
        if run is None or not run.count or run.shuffled:
            return audio.end
        return audio.end - run.samples.end + run.position(max(1, self._cursor.frame)) * HOP

    def _ask(self, offer: Offer) -> None:
        name = offer.name
        if offer.samples is None:
            self._messages.say(
                "This turn is too short to learn from. Move the cursor to the middle of a longer one, and "
                "say again who it was.",
                cause="run",
            )
            return
        text = f"Add the speech from {offer.start / RATE:.1f} s to {offer.end / RATE:.1f} s to {name}? "
        if offer.is_doubtful:
            text += f"It does not sound like {name}'s first recording, so hear it before you add it."
        else:
            text += f"It teaches the models how {name} sounds in this room, and is stored in the class file."

        def hear() -> None:
            # A message goes when one of its buttons is pressed, but this question is still open.
            self._ask(offer)
            self.play_offer()

        self._messages.say(
            text,
            "warning" if offer.is_doubtful else "info",
            (f"Add it to {name}", lambda: self._add(offer)),
            ("Hear it", hear),
            cause="run",
        )
        self.offer = offer
        self._question = self._messages.current
        self.changed.emit()
        self._follow_cursor()

    def _add(self, offer: Offer) -> None:
        def added(outcome: EnrolmentOutcome, problem: str) -> None:
            if not outcome.added:
                self._messages.say(problem or "\n".join(outcome.problems + outcome.notes), "warning")
                return
            # Weighing the same speech against models that now know it would flatter them.
            self._session.reset()
            self._editor.say_undoable(
                f"The speech was added to {offer.name}. Edit > Undo takes it out again."
            )

        # The offer may outlast the class, or the speaker, that it was made for.
        owner = self._editor.owner_of(offer.enrolment)
        if owner and self._editor.roster is offer.roster and offer.samples is not None:
            incoming = [from_samples(owner.name, "The speech just heard", offer.samples)]
            self._editor.add("added speech", lambda file, outcome, _: enrol(file, incoming, outcome), added)

    def _follow_cursor(self) -> None:
        """The correction was about one turn, so it ends when the screen shows another."""
        offer = self.offer
        if offer and not min(offer.start, offer.moment) <= self._moment() <= max(offer.end, offer.moment):
            self._withdraw()
            self.changed.emit()

    def _follow_message(self) -> None:
        if self.offer and self._messages.current is not self._question:
            self.offer = None
            self._question = Message()
            self.stop_playing()
            self.changed.emit()

    def _withdraw(self) -> None:
        self.jobs.cancel()
        self._speaker_id = None
        if self.offer:
            self._messages.clear()

    def _begin(self) -> None:
        self._withdraw()
        self._noticed_change = False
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


def _with_turn(offer: Offer, sound: Floats, sound_start: int, progress: Progress) -> Offer:
    """The turns come from the sound alone, since a correction means that the models have it wrong."""
    frames = frames_of(sound)
    progress(0.5)
    starts = frames.positions * HOP
    if not len(starts):
        return offer
    at_cursor = int(np.abs(sound_start + starts - offer.moment).argmin())
    turn = turn_around(at_cursor, rows_of(frames), frames.positions, fitted())
    if turn.stop - turn.start < _LEAST_FRAMES:
        return offer
    # A margin of quiet is kept on each side, as far as the neighbouring speech allows.
    earliest = starts[turn.start - 1] + HOP if turn.start > 0 else 0
    latest = starts[turn.stop] + FRAME - HOP if turn.stop < len(starts) else len(sound)
    start = int(max(earliest, starts[turn.start] - _MARGIN_SAMPLES))
    end = int(min(latest, starts[turn.stop - 1] + FRAME + _MARGIN_SAMPLES))
    samples = sound[start:end].copy()
    progress(0.7)
    enrolled = excerpt_of("", [offer.roster.samples(offer.enrolment)])
    is_doubtful = excerpt_of("", [samples]).is_plainly_not(enrolled)
    return replace(offer, start=sound_start + start, samples=samples, is_doubtful=is_doubtful)
