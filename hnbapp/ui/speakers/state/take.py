"""One enrolment recording. It goes into the class file as soon as it ends, however it ends."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.playback import Playback
from hnbapp.errors import HnbError
from hnbapp.progress import Progress
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS, EnrolmentOutcome, enrol, from_samples
from hnbapp.speech.classes.recording_check import ENOUGH_SECONDS, Finding, check_speaker
from hnbapp.speech.classes.roster import Recording, clean_name, named
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.state.devices import Devices
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.feed import Feed
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

_MOST_SPEECH_SECONDS = 3 * ADVISED_SECONDS
_MOST_SECONDS = 300


@dataclass(frozen=True, eq=False)
class Unsaved:
    name: str
    samples: Floats
    replaces: tuple[Recording, ...] = ()
    """They are removed once this one is stored."""


class Take:
    def __init__(
        self, loop: Loop, editor: ClassEditor, trainer: Trainer, devices: Devices, messages: Messages
    ) -> None:
        self.changed = Event[()]()
        self.began = Event[()]()
        """A new speaker is to be named."""
        self.phase_changed = Event[()]()
        """As ``changed``, but not for each block of sound."""
        self.not_saved = Event[str]()
        """The class file refused a recording, for this reason. It waits in ``unsaved``."""
        self.name = ""
        self.features: FeatureSet = trainer.preset.features
        self.rows: list[Floats] = []
        """The features of the speech so far, in pieces of ``[frame, feature]``."""
        self.frames = 0
        self.saved: Recording | None = None
        self.advice: list[str] = []
        """How the saved recording may fare badly in another room."""
        self.unsaved: list[Unsaved] = []
        self.feed, self.player = Feed(loop, messages), Feed(loop, messages)
        self._editor, self._trainer, self._devices, self._messages = editor, trainer, devices, messages
        self._saving: list[Unsaved] = []
        self._earlier: tuple[Recording, ...] = ()
        """After Record again: the speaker's recordings that this take is to replace."""
        self._is_finished = False
        """Whether the take was ended on purpose, and not by a failing microphone or by quitting."""
        self._blocks: list[Floats] = []
        self._stream, self._length = FrameStream(), 0
        self.feed.heard.connect(self._hear)
        self.feed.changed.connect(self._save_if_ended)
        self.player.changed.connect(self.phase_changed.emit)
        self.phase_changed.connect(self.changed.emit)
        editor.opened.connect(self._leave_class)
        editor.changed.connect(self._follow_class)

    @property
    def seconds(self) -> float:
        return self.frames / FRAMES_PER_SECOND

    @property
    def recording(self) -> bool:
        return self.feed.listening

    @property
    def saving(self) -> bool:
        return bool(self._saving)

    @property
    def has_sound(self) -> bool:
        return bool(self._length) and not self.recording

    @property
    def at_risk(self) -> bool:
        """Whether quitting now would lose a recording."""
        if (self.recording or self.saving) and (path := self._editor.path):
            return bool(self.unsaved) or not _can_write(path)
        return bool(self.unsaved)

    @property
    def status(self) -> str:
        if self.recording:
            enough = self.seconds >= ADVISED_SECONDS
            return self.feed.level_warning or ("That is enough. Press Stop." if enough else "Recording…")
        if self.saving and not self.saved:
            return "Saving…"
        has_earlier = any(map(self._editor.owner_of, self._earlier))
        if self.saved:
            done = f"Saved {int(self.seconds)} s of speech for {self.name}."
            return f"{done} The earlier recording is kept too." if has_earlier else done
        return "The earlier recording is kept." if has_earlier else "Type a name, then press Enter or Record."

    def set_name(self, name: str) -> None:
        self.name = name
        self.changed.emit()

    def toggle_recording(self) -> None:
        if self.recording:
            self._finish()
        else:
            self._record(())

    def record_again(self) -> None:
        """Make another recording. This one stays in the class until that one is saved."""
        candidates = (*self._earlier, self.saved) if self.saved else self._earlier
        earlier = tuple(each for each in candidates if self._editor.owner_of(each))
        if earlier and (owner := self._editor.owner_of(earlier[-1])):
            self.name = owner.name
        self._record(earlier)

    def toggle_listening_back(self) -> None:
        if self.player.source:
            self.player.stop()
        elif self.has_sound:
            self.player.start(Playback(np.concatenate(self._blocks)))

    def stop(self) -> None:
        self.feed.stop()
        self.player.stop()

    def clear(self) -> None:
        self.stop()
        self._blocks, self._stream, self._length = [], FrameStream(), 0
        self.features, self.rows, self.frames = self._trainer.preset.features, [], 0
        self.saved, self.advice = None, []
        self._earlier = ()
        self._is_finished = False
        self.phase_changed.emit()

    def forget(self) -> None:
        """Let go of all sound, saved or not."""
        self._length = 0
        self.name, self.unsaved, self._saving = "", [], []
        self.clear()

    def save_waiting(self) -> None:
        """Try the recordings that could not be saved again, on the class that is open now."""
        waiting, self.unsaved = self.unsaved, []
        for each in waiting:
            self._save(each, None)

    def _record(self, earlier: tuple[Recording, ...]) -> None:
        self._messages.clear()
        with self._messages.catching():
            self.name = clean_name(self.name)
            self.clear()
            self._earlier = earlier
            self.feed.start(self._devices.open())

    def _finish(self) -> None:
        self._is_finished = True
        self.stop()

    def _hear(self, samples: Floats) -> None:
        self._blocks.append(samples)
        self._length += len(samples)
        if len(rows := self.features.of_samples(self._stream, samples)):
            self.rows.append(rows)
            self.frames += len(rows)
        self.changed.emit()
        if self.seconds >= _MOST_SPEECH_SECONDS or self._length >= _MOST_SECONDS * RATE:
            self._finish()

    def _save_if_ended(self) -> None:
        if self.has_sound:
            # A take that was cut off early is kept, but is no substitute for a whole one.
            replaces = self._earlier if self._is_finished or self.seconds >= ENOUGH_SECONDS else ()
            self._save(Unsaved(self.name, np.concatenate(self._blocks), replaces), self._blocks)
        self.phase_changed.emit()

    def _save(self, recording: Unsaved, blocks: list[Floats] | None) -> None:
        findings: list[Finding] = []

        def add(file: ClassFile, outcome: EnrolmentOutcome, _: Progress) -> None:
            enrol(file, [from_samples(recording.name, "The recording", recording.samples)], outcome)
            if outcome.added and recording.replaces:
                outcome.replaced = file.remove(recording.replaces)
            if outcome.added and (speaker := named(file.speakers(), recording.name)):
                findings.extend(check_speaker(file, speaker))

        def finish(outcome: EnrolmentOutcome, problem: str) -> None:
            if recording not in self._saving:
                return
            self._saving.remove(recording)
            if blocks is self._blocks and outcome.added:
                self.saved, self.advice = outcome.added[0][1], [*outcome.notes, *map(str, findings)]
            if problem and outcome.added:
                self._messages.error(problem)
            elif problem:
                self.unsaved.append(recording)
                self.not_saved.emit(problem)
            elif outcome.problems and self._messages.current.cause != "device":
                self._messages.say(outcome.problems[0], "warning")
            self.phase_changed.emit()

        self._saving.append(recording)
        self._editor.add("enrolment", add, finish)

    def _leave_class(self) -> None:
        if not (self.recording or self.saving):
            self.clear()

    def _follow_class(self) -> None:
        if self.saved and (owner := self._editor.owner_of(self.saved)):
            self.set_name(owner.name)
        elif self.saved:
            self.clear()


def _can_write(path: Path) -> bool:
    try:
        ClassFile(path).require_writable()
    except HnbError:
        return False
    return True
