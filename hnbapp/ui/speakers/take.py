"""One enrolment recording. It goes into the class file as soon as it ends, however it ends."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.playback import Playback
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS, EnrolmentOutcome, enrol, held
from hnbapp.speech.classes.roster import Recording, clean_name
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.devices import Devices
from hnbapp.ui.speakers.editor import ClassEditor
from hnbapp.ui.speakers.feed import Feed

_MOST_SPEECH_SECONDS = 3 * ADVISED_SECONDS
_MOST_SECONDS = 300


class Take(QObject):
    changed = Signal()
    refused = Signal(str)
    not_saved = Signal()
    """The class file would not take it. It stays here, and ``save`` tries again."""

    def __init__(self, editor: ClassEditor, devices: Devices, parent: QObject) -> None:
        super().__init__(parent)
        self.name, self.seconds = "", 0.0
        self.saved: Recording | None = None
        self.saving = False
        self.feed, self.player = Feed(self), Feed(self)
        self._editor, self._devices = editor, devices
        self._blocks: list[Floats] = []
        self._stream, self._length = FrameStream(), 0
        self.feed.heard.connect(self._hear)
        self.feed.changed.connect(self._save_if_ended)
        self.player.changed.connect(self.changed)
        editor.forgotten.connect(self.clear)

    @property
    def recording(self) -> bool:
        return self.feed.listening

    @property
    def has_sound(self) -> bool:
        return bool(self._length) and not self.recording

    def record(self, name: str) -> None:
        name = clean_name(name)
        self.clear()
        self.name = name
        self.feed.start(self._devices.open())

    def redo(self) -> None:
        if self.saved:
            self._editor.remove("redo the recording", [self.saved])
        self.record(self.name)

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
        self.seconds, self.saved, self.saving = 0.0, None, False
        self.changed.emit()

    def save(self) -> None:
        if not self.has_sound:
            return
        blocks = self._blocks
        incoming = [held(self.name, "The recording", np.concatenate(blocks))]

        def finished(outcome: EnrolmentOutcome) -> None:
            if blocks is self._blocks:
                self.saving, self.saved = False, outcome.added[0][1] if outcome.added else None
                self.changed.emit()
            if outcome.problems:
                self.refused.emit(outcome.problems[0])
            elif not outcome.added and not outcome.notes:
                self.not_saved.emit()

        self.saving = True
        self._editor.add(
            "Enrol", lambda file, outcome, _: enrol(file, incoming, outcome), finished, must_finish=True
        )

    def _hear(self, samples: Floats) -> None:
        self._blocks.append(samples)
        self._length += len(samples)
        self.seconds += (
            sum(len(frames.positions) for frames in self._stream.feed(samples)) / FRAMES_PER_SECOND
        )
        self.changed.emit()
        if self.seconds >= _MOST_SPEECH_SECONDS or self._length >= _MOST_SECONDS * RATE:
            self.feed.stop()

    def _save_if_ended(self) -> None:
        self.save()
        self.changed.emit()
