"""The tab's models, wired together, and the commands that buttons, keys and lessons share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from hnbapp.speech.classes.class_file import SUFFIX
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_folder
from hnbapp.speech.classes.merging import merge, merge_files
from hnbapp.speech.classes.roster import clean_name
from hnbapp.speech.classes.sample_class import CLIPS, SampleClass, clip_path
from hnbapp.speech.models.presets import Preset
from hnbapp.ui.settings import Settings
from hnbapp.ui.speakers.devices import Devices
from hnbapp.ui.speakers.editor import ClassEditor
from hnbapp.ui.speakers.replay import Replay
from hnbapp.ui.speakers.session import Session
from hnbapp.ui.speakers.take import Take
from hnbapp.ui.speakers.trainer import Trainer
from hnbapp.ui.state.shared import Heard
from hnbapp.ui.tasks import Worker

View = Literal["evidence", "why", "enrol", "check", "study"]
_LAST_CLASS = "speakers/class"


class SpeakersState(QObject):
    view_changed = Signal()
    told = Signal(str, str)
    """A message, or "" to clear it, and its kind."""

    def __init__(self, settings: Settings, undo_stack: QUndoStack, parent: QObject) -> None:
        super().__init__(parent)
        self.editor = ClassEditor(undo_stack, self)
        self.trainer = Trainer(self.editor, self)
        self.session = Session(self.editor, self.trainer, self)
        self.replay, self.devices = Replay(self.session), Devices(settings, self)
        self.take = Take(self.editor, self.devices, self)
        self.view: View = "evidence"
        self.log_odds, self.plus_shown = False, True
        self.borrowed = False
        """A lesson has swapped in the sample class, which is then not remembered as the last one."""
        self._settings, self._next_sample = settings, 0
        self.editor.told.connect(self.told)
        self.editor.opened.connect(self._remember_class)
        self.devices.scanning.connect(self.stop_sound)

    @property
    def busy(self) -> bool:
        return self.editor.busy or any(worker.busy for worker in self.findChildren(Worker))

    def open_last_class(self) -> None:
        last = self._settings.get(_LAST_CLASS, "")
        if last:
            self.editor.open(Path(last), or_sample=True)
        else:
            self.editor.open_sample()

    def open(self, paths: Sequence[Path]) -> None:
        """A class opens, several are merged, a folder is imported, and audio is identified."""
        classes = [path for path in paths if path.suffix.lower() == SUFFIX]
        self.told.emit("", "")
        if len(classes) > 1:
            self.merge(classes)
        elif classes:
            self.stop_sound()
            self.editor.open(classes[0])
        elif paths[0].is_dir():
            self.import_folder(paths[0])
        else:
            self.play(paths[0], paths[0].name)

    def show(self, view: View) -> None:
        if view != self.view:
            if self.view in ("enrol", "study"):
                self.told.emit("", "")
            self.take.stop()
            if view not in ("evidence", "why"):
                self.stop_sound()
            self.view = view
            self.view_changed.emit()

    def begin_enrolment(self) -> None:
        if self.editor.path is None or not self.editor.speakers:
            # What another class heard would greet the first volunteer with "Nobody enrolled".
            self.session.discard()
        if self.editor.path is None:
            self.editor.open_own()
        self.take.clear()
        self.show("enrol")
        self.told.emit(self.devices.problem, "warning")

    def set_display(self, *, log_odds: bool | None = None, plus_shown: bool | None = None) -> None:
        self.log_odds = self.log_odds if log_odds is None else log_odds
        self.plus_shown = self.plus_shown if plus_shown is None else plus_shown
        self.view_changed.emit()

    def set_preset(self, preset: Preset) -> None:
        self.trainer.set_preset(preset)
        self.view_changed.emit()

    def toggle_listening(self) -> None:
        if self.session.feed.source:
            self.session.stop()
        elif self.devices.problem:
            self.session.feed.failed.emit(self.devices.problem)
        elif self._ready_to_identify():
            self.session.listen(self.devices.open())

    def choose_microphone(self, name: str) -> None:
        self.devices.choose(name)
        if self.session.feed.listening:
            self.session.feed.start(self.devices.open())

    def play(self, path: Path, title: str) -> None:
        if self._ready_to_identify():
            self.session.play(path, title)

    def play_sample(self, key: str | None = None) -> None:
        """With no key, each sample in turn."""
        keys = list(CLIPS)
        key = key or keys[self._next_sample]
        self._next_sample = (keys.index(key) + 1) % len(keys)
        if not self.editor.speakers and not self.editor.busy:
            self.editor.open_sample()
        self.play(clip_path(key), CLIPS[key])

    def import_files(self, name: str, paths: Sequence[Path]) -> None:
        incoming = from_files(clean_name(name), paths)
        self.editor.add("Import", lambda file, outcome, p: enrol(file, incoming, outcome, p), self._report)

    def import_folder(self, folder: Path) -> None:
        self.editor.add(
            "Import",
            lambda file, outcome, p: enrol(file, from_folder(folder, outcome), outcome, p),
            self._report,
        )

    def merge(self, paths: Sequence[Path]) -> None:
        self.editor.add("Merge", lambda file, outcome, p: merge_files(file, paths, outcome, p), self._report)

    def add_sample_voices(self) -> None:
        self.editor.add(
            "Import", lambda file, outcome, p: merge(file, SampleClass(), outcome, p), self._report
        )

    def heard(self) -> Heard | None:
        run = self.session.run
        if not run or not run.count:
            return None
        enrolment = [voice.rows for voice in run.models.voices]
        return Heard([speaker.name for speaker in self.session.speakers], enrolment, run.features.kept())

    def stop_sound(self) -> None:
        self.session.stop()
        self.replay.release()
        self.take.stop()

    def shut_down(self) -> None:
        self.stop_sound()
        self.editor.shut_down()

    def _ready_to_identify(self) -> bool:
        if not self.editor.speakers and not self.editor.busy:
            self.told.emit("Nobody is in this class yet. Enrol a speaker first.", "info")
            return False
        self.told.emit("", "")
        self.show("why" if self.view == "why" else "evidence")
        return True

    def _report(self, outcome: EnrolmentOutcome) -> None:
        if lines := [outcome.summary()] * bool(outcome.added) + outcome.problems + outcome.notes:
            self.told.emit("\n".join(lines), "warning" if outcome.problems else "info")

    def _remember_class(self) -> None:
        if self.editor.path or not self.borrowed:
            self._settings.put(_LAST_CLASS, str(self.editor.path.absolute()) if self.editor.path else "")
