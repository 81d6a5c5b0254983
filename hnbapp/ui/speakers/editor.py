"""Changes to the open class: made one at a time, off the GUI thread, and undoable."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from hnbapp.errors import HnbError, file_errors
from hnbapp.progress import Progress, silent
from hnbapp.resources import user_folder
from hnbapp.speech.classes.class_file import SUFFIX, ClassFile, Removed
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.merging import merge
from hnbapp.speech.classes.roster import Recording, Roster, Speaker, clean_name
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.ui.tasks import Worker

Addition = Callable[[ClassFile, EnrolmentOutcome, Progress], None]


def own_class_path() -> Path:
    return user_folder() / f"My class{SUFFIX}"


@dataclass(frozen=True)
class _Job:
    label: str
    work: Callable[[Progress], Any]
    then: Callable[[Any], object] = lambda _: None
    must_finish: bool = False


class _Change(QUndoCommand):
    """A change that has been made already, so its first ``redo`` does nothing."""

    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text)
        self._redo, self._undo, self._fresh = redo, undo, True

    def redo(self) -> None:
        if not self._fresh:
            self._redo()
        self._fresh = False

    def undo(self) -> None:
        self._undo()


class ClassEditor(QObject):
    changed = Signal()
    """The class, or who is in it."""
    opened = Signal()
    forgotten = Signal()
    told = Signal(str, str)
    """A message and its kind."""

    def __init__(self, undo_stack: QUndoStack, parent: QObject) -> None:
        super().__init__(parent)
        self.roster: Roster = SampleClass()
        self.speakers: list[Speaker] = []
        self.worker = Worker(self)
        self._undo_stack = undo_stack
        self._jobs: deque[_Job] = deque()
        # A cancelled job may still be finishing when the next one starts.
        self._one_at_a_time = threading.Lock()
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._look_for_outside_changes)
        self.worker.failed.connect(lambda message: self.told.emit(message, "error"))
        self.worker.ended.connect(self._start_next)

    @property
    def path(self) -> Path | None:
        """None for the sample class."""
        return self.roster.path if isinstance(self.roster, ClassFile) else None

    @property
    def busy(self) -> bool:
        return self.worker.busy or bool(self._jobs)

    def open_sample(self) -> None:
        self._switch("Opening", lambda _: SampleClass())

    def open(self, path: Path, *, or_sample: bool = False) -> None:
        """A file that is refused leaves the open class as it is, or gives way to the sample class."""
        self._switch(f"Opening {path.name}", partial(ClassFile.open, path))
        if or_sample:
            # Until a class has opened, the roster is the sample class with nobody listed yet.
            self._edit(_Job("Opening", lambda _: None))

    def open_own(self) -> None:
        self._switch("Opening your class", _own_class)

    def create(self, path: Path) -> None:
        self._switch("Creating the class", lambda _: ClassFile.create(path))

    def save_as(self, path: Path) -> None:
        source = self.roster

        def copy(progress: Progress) -> ClassFile:
            if isinstance(source, ClassFile):
                return source.save_as(path)
            merge(target := ClassFile.create(path), source, EnrolmentOutcome(), progress)
            return target

        self._switch(f"Saving {path.name}", copy)

    def add(
        self,
        label: str,
        addition: Addition,
        then: Callable[[EnrolmentOutcome], object],
        *,
        must_finish: bool = False,
    ) -> None:
        """Add to the open class or, as the sample class is fixed, to the user's own."""
        if self.path is None:
            self.open_own()
        outcome = EnrolmentOutcome()

        def work(progress: Progress) -> None:
            if isinstance(self.roster, ClassFile):
                addition(self.roster, outcome, progress)

        def finish() -> None:
            if outcome.added:
                take_out, put_back = self._reversible([recording for _, recording in outcome.added])
                self._undo_stack.push(_Change(label.lower(), put_back, take_out))
            then(outcome)

        self._edit(_Job(label, work, must_finish=must_finish), finish)

    def remove(self, text: str, recordings: Sequence[Recording]) -> None:
        take_out, put_back = self._reversible(recordings)
        take_out()
        self._undo_stack.push(_Change(text, take_out, put_back))

    def rename(self, speaker: Speaker, name: str) -> None:
        file, name = self._file(), clean_name(name)

        def to(new: str, then: Callable[[Any], object] = lambda _: None) -> None:
            self._edit(_Job("Renaming", lambda _: file.rename(speaker, new), then, must_finish=True))

        to(
            name,
            lambda _: self._undo_stack.push(_Change("rename", lambda: to(name), lambda: to(speaker.name))),
        )

    def forget_everyone(self) -> None:
        file = self._file()

        def forgotten(_: None) -> None:
            self._undo_stack.clear()
            self.forgotten.emit()
            self.told.emit(
                f"{file.path.name} now holds no voices. Any copies of it are not affected.", "info"
            )

        self._edit(_Job("Forgetting everyone", lambda _: file.forget_everyone(), forgotten, must_finish=True))

    def shut_down(self) -> None:
        """Finish the short changes that were asked for, such as saving the last recording."""
        waiting, self._jobs = self._jobs, deque()
        self.worker.shut_down()
        for job in waiting:
            if job.must_finish:
                job.work(silent)

    def _file(self) -> ClassFile:
        if not isinstance(self.roster, ClassFile):
            raise HnbError("The sample class is fixed. Open your own class to change speakers.")
        return self.roster

    def _reversible(self, recordings: Sequence[Recording]) -> tuple[Callable[[], None], Callable[[], None]]:
        """Taking recordings out of the file and putting them back. In between, only memory holds them."""
        file, removed = self._file(), list[Removed]()

        def take_out(_: Progress) -> None:
            removed.extend(file.remove(recordings))

        def put_back(_: Progress) -> None:
            file.restore(removed)
            removed.clear()

        return (
            lambda: self._edit(_Job("Removing", take_out, must_finish=True)),
            lambda: self._edit(_Job("Restoring", put_back, must_finish=True)),
        )

    def _switch(self, label: str, find: Callable[[Progress], Roster]) -> None:
        def work(progress: Progress) -> tuple[Roster, list[Speaker]]:
            roster = find(progress)
            return roster, roster.speakers()

        def adopt(found: tuple[Roster, list[Speaker]]) -> None:
            self.roster, self.speakers = found
            self._undo_stack.clear()
            if self._watcher.files():
                self._watcher.removePaths(self._watcher.files())
            if self.path:
                self._watcher.addPath(str(self.path))
            self.opened.emit()
            self.changed.emit()

        self._queue(_Job(label, work, adopt))

    def _edit(self, job: _Job, afterwards: Callable[[], object] = lambda: None) -> None:
        """``afterwards`` runs once the class has been read again, however the job ended."""

        def list_speakers(_: Progress) -> list[Speaker]:
            try:
                return self.roster.speakers()
            except HnbError:
                # The job itself has said what is wrong with the file.
                return self.speakers

        def adopt(speakers: list[Speaker]) -> None:
            self._set_speakers(speakers)
            afterwards()

        self._queue(job, _Job("Reading the class", list_speakers, adopt))

    def _look_for_outside_changes(self) -> None:
        def adopt(speakers: list[Speaker]) -> None:
            if speakers != self.speakers:
                self._set_speakers(speakers)
                self.told.emit(
                    "This class was changed in another window. The list now shows that too.", "info"
                )

        if not self.busy:
            self._queue(_Job("Reading the class", lambda _: self.roster.speakers(), adopt))

    def _set_speakers(self, speakers: list[Speaker]) -> None:
        if speakers != self.speakers:
            self.speakers = speakers
            self.changed.emit()

    def _queue(self, *jobs: _Job) -> None:
        self._jobs.extend(jobs)
        self._start_next()

    def _start_next(self) -> None:
        if self.worker.busy or not self._jobs:
            return
        job = self._jobs.popleft()

        def work(progress: Progress) -> Any:
            with self._one_at_a_time:
                return job.work(silent if job.must_finish else progress)

        self.worker.start(job.label, work, job.then)


def _own_class(progress: Progress) -> ClassFile:
    with file_errors(user_folder(), "write"):
        user_folder().mkdir(parents=True, exist_ok=True)
    return ClassFile.open_or_create(own_class_path(), progress)
