"""Changes to the open class: made one at a time, off the main thread, and undoable.

Every change names the class that it was asked of, and so cannot land on another.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hnbapp.errors import Cancelled, DamagedClassError, HnbError, InputError, file_errors
from hnbapp.progress import Progress
from hnbapp.resources import user_folder
from hnbapp.saving import is_same_file
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import SUFFIX, ClassFile, Removed
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.merging import merge
from hnbapp.speech.classes.rescue import rescue
from hnbapp.speech.classes.roster import Recording, Roster, Speaker, clean_name, named
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Message, Messages
from hnbapp.ui.state.undo import Change, UndoStack

Addition = Callable[[ClassFile, EnrolmentOutcome, Progress], object]
_LOOK_SECONDS = 0.7


def own_class_path() -> Path:
    return user_folder() / f"My class{SUFFIX}"


class _Watched:
    """A class file as this window last left it. Only jobs change this, and they run one at a time."""

    def __init__(self, path: Path) -> None:
        self.file = ClassFile(path)
        self.speakers: list[Speaker] = []
        self.stamp: tuple[int, ...] = ()
        self.outside_changes = 0
        """A step of undo holds only while this count stays as it was when the step was made."""

    def read(self) -> None:
        self.stamp = _stamp(self.file.path)
        self.speakers = self.file.speakers()
        if self.speakers:
            places.note_if_possible(self.file.path, places.OPENED_CLASS)

    def look_for_outside_changes(self) -> None:
        known, speakers = self.stamp, self.speakers
        self.read()
        if known and (self.stamp[:1] != known[:1] or self.speakers != speakers):
            self.outside_changes += 1


class _Movable:
    """Recordings that undo and redo take out of a class and put back. In between, only memory holds them."""

    def __init__(self, recordings: Sequence[Recording], removed: Sequence[Removed] = ()) -> None:
        self._recordings = recordings
        self._removed = list(removed)

    def take_out(self, file: ClassFile) -> None:
        if self._recordings:
            self._removed += file.remove(self._recordings)

    def put_back(self, file: ClassFile) -> None:
        if self._removed:
            file.restore(self._removed)
            self._removed = []


@dataclass(frozen=True)
class _Report:
    speakers: list[Speaker]
    changed_outside: bool
    problem: str


class ClassEditor:
    def __init__(self, loop: Loop, undo: UndoStack, messages: Messages) -> None:
        self.changed = Event[()]()
        """The class, or who is in it."""
        self.opened = Event[()]()
        self.refused = Event[Path, HnbError]()
        """A file could not be opened."""
        self.speakers: list[Speaker] = []
        self.jobs = Jobs(loop)
        self._undo, self._messages = undo, messages
        self._open: _Watched | None = None
        self._sample = SampleClass()
        self._forgettings = 0
        self._about_undo = Message()
        self._watch = loop.timer(_LOOK_SECONDS, self._look_if_touched)
        self._watch.start()
        self.jobs.failed.connect(messages.error)
        undo.changed.connect(self._take_back_message)

    @property
    def roster(self) -> Roster:
        return self._open.file if self._open else self._sample

    @property
    def path(self) -> Path | None:
        """None for the sample class."""
        return self._open.file.path if self._open else None

    def owner_of(self, recording: Recording) -> Speaker | None:
        return next((speaker for speaker in self.speakers if recording in speaker.recordings), None)

    def open_sample(self) -> None:
        self.jobs.submit(Job("Opening", lambda _: None, self._adopt))

    def open(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """A file that is refused leaves the open class as it is."""
        self._switch(f"Opening {path.name}", path, partial(ClassFile.open, path), then)

    def open_own(self) -> None:
        self._switch("Opening your class", own_class_path(), _open_own_class, writes=True)

    def create(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        self._switch("Creating the class", path, lambda _: ClassFile.create(path), then, writes=True)

    def rescue(self, damaged: Path, path: Path, then: Callable[[EnrolmentOutcome], object]) -> None:
        """Make a class of what is whole in a damaged file, and open it."""
        outcome = EnrolmentOutcome()

        def work(progress: Progress) -> None:
            with places.writing(path, places.CLASS):
                rescue(damaged, path, outcome, progress)

        self._switch(f"Rescuing {damaged.name}", path, work, lambda: then(outcome), writes=True)

    def save_as(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """Copy the class, and go on with the copy. Undo then acts on the copy."""
        watched = self._open

        def copy(progress: Progress) -> None:
            # The copy may be the way out of a full disk, which may be the record's disk too.
            with places.writing(path, places.CLASS, must=False):
                if watched:
                    watched.file.save_as(path)
                else:
                    with ClassFile.building(path) as new:
                        merge(new, self._sample, EnrolmentOutcome(), progress)

        self._switch(f"Saving {path.name}", path, copy, then, writes=True, copy_of=watched)

    def add(self, text: str, addition: Addition, then: Callable[[EnrolmentOutcome, str], object]) -> None:
        """Add to the open class or, as the sample class is fixed, to the user's own.

        ``then`` always follows, with what was added and with the error if the file refused.
        """
        target, outcome, forgettings = self._open, EnrolmentOutcome(), self._forgettings
        watched = target or _Watched(own_class_path())

        def finish(problem: str) -> None:
            if outcome.added and self._open is watched and forgettings == self._forgettings:
                new = _Movable([recording for _, recording in outcome.added])
                old = _Movable([each.recording for each in outcome.replaced], outcome.replaced)
                self._undo.push(Change(text, self._exchange(old, new), self._exchange(new, old)))
            then(outcome, problem)

        def change(progress: Progress) -> None:
            file = watched.file if target else _open_own_class(lambda _: None)
            outcome.notes += places.note_if_possible(file.path, places.CLASS)
            addition(file, outcome, progress)

        self._edit("Adding speech", watched, change, then=finish, opens=target is None)

    def remove(self, speaker: Speaker) -> None:
        """Recordings that the open class does not hold are left alone."""
        if present := [each for each in speaker.recordings if self.owner_of(each)]:
            nothing, recordings = _Movable([]), _Movable(present)
            take_out = self._exchange(nothing, recordings)
            take_out()
            self._undo.push(Change("remove speaker", self._exchange(recordings, nothing), take_out))
            self.say_undoable("The speaker is removed. Edit > Undo brings them back while the class is open.")

    def say_undoable(self, text: str) -> None:
        """A message about the last change, which goes when Undo no longer means that change."""
        self._messages.say(text, cause="run")
        self._about_undo = self._messages.current

    def rename(self, speaker: Speaker, name: str) -> None:
        self._editable()
        name = clean_name(name)
        if (namesake := named(self.speakers, name)) and namesake.id != speaker.id:
            raise InputError(f"The class already has a speaker called {namesake.name}. Choose another name.")
        if speaker in self.speakers:
            there = self._step("Renaming", lambda file: file.rename(speaker, name))
            back = self._step("Renaming", lambda file: file.rename(speaker, speaker.name))
            there()
            self._undo.push(Change("rename", back, there))

    def forget_history(self) -> None:
        """Drop the recordings that Undo holds, and any that a change in progress would give it."""
        self._forgettings += 1
        self._undo.clear()

    def change_files(self, label: str, change: Callable[[], object], then: Callable[[], object]) -> None:
        """Work that may alter any class, the open one too. Neither Cancel nor quitting stops it."""
        if self._open:
            self._edit(label, self._open, lambda _: change(), then=lambda _: then())
        else:
            self.jobs.submit(Job(label, lambda _: change(), lambda _: then(), writes=True))

    def _editable(self) -> _Watched:
        if self._open is None:
            raise InputError("The sample class cannot be changed. Open your own class to change speakers.")
        return self._open

    def _exchange(self, coming: _Movable, going: _Movable) -> Callable[[], None]:
        """Nothing leaves the class before what takes its place is stored."""

        def exchange(file: ClassFile) -> None:
            coming.put_back(file)
            going.take_out(file)

        return self._step("Changing the class", exchange)

    def _step(self, label: str, change: Callable[[ClassFile], object]) -> Callable[[], None]:
        """A change that undo or redo may ask for later. It is skipped if others have changed the file."""
        watched = self._editable()
        outside_changes = watched.outside_changes

        def change_unless_outdated(_: Progress) -> None:
            if watched.outside_changes == outside_changes:
                places.note_if_possible(watched.file.path, places.CLASS)
                change(watched.file)

        return lambda: self._edit(label, watched, change_unless_outdated)

    def _take_back_message(self) -> None:
        if self._messages.current is self._about_undo:
            self._messages.clear()

    def _edit(
        self,
        label: str,
        watched: _Watched,
        change: Callable[[Progress], object],
        *,
        then: Callable[[str], object] | None = None,
        opens: bool = False,
    ) -> None:
        def work(progress: Progress) -> _Report:
            before, problem = watched.outside_changes, ""
            with suppress(HnbError):
                watched.look_for_outside_changes()
            try:
                change(progress)
            except Cancelled:
                pass
            except HnbError as error:
                problem = str(error)
            with suppress(HnbError):
                watched.read()
            return _Report(watched.speakers, watched.outside_changes != before, problem)

        def keep(report: _Report) -> None:
            if opens and not report.problem:
                self._adopt(watched)
            elif watched is self._open:
                self._follow(report)
            if then:
                then(report.problem)
            elif report.problem:
                self._messages.error(report.problem)

        self.jobs.submit(Job(label, work, keep, writes=True))

    def _follow(self, report: _Report) -> None:
        if report.changed_outside:
            self._undo.clear()
            self._messages.say(
                "This class file was changed or replaced by another window or program. "
                "The list shows what it holds now, and earlier changes can no longer be undone.",
                cause="changed outside",
            )
        if report.speakers != self.speakers:
            self.speakers = report.speakers
            self.changed.emit()

    def _switch(
        self,
        label: str,
        path: Path,
        prepare: Callable[[Progress], object],
        then: Callable[[], object] = lambda: None,
        *,
        writes: bool = False,
        copy_of: _Watched | None = None,
    ) -> None:
        def work(progress: Progress) -> _Watched | HnbError:
            try:
                prepare(progress)
                (watched := _Watched(path)).read()
            except HnbError as error:
                if isinstance(error, DamagedClassError) and not writes:
                    places.note_if_possible(path, places.OPENED_CLASS)
                return error
            return watched

        def keep(found: _Watched | HnbError) -> None:
            if isinstance(found, _Watched):
                self._adopt(self._continued(found, copy_of))
                then()
            elif not isinstance(found, Cancelled):
                self.refused.emit(path, found)

        self.jobs.submit(Job(label, work, keep, writes=writes))

    def _continued(self, found: _Watched, copy_of: _Watched | None) -> _Watched:
        """The open class goes on, with its undo, if ``found`` is that class again or a copy of it."""
        watched = self._open
        if watched is None or watched.speakers != found.speakers:
            return found
        is_same = is_same_file(watched.file.path, found.file.path) and watched.stamp[:1] == found.stamp[:1]
        if not is_same and watched is not copy_of:
            return found
        watched.file = found.file
        watched.stamp = found.stamp
        return watched

    def _adopt(self, watched: _Watched | None) -> None:
        if watched is not self._open:
            self._undo.clear()
        self._open = watched
        self.speakers = watched.speakers if watched else self._sample.speakers()
        self.opened.emit()
        self.changed.emit()

    def _look_if_touched(self) -> None:
        watched = self._open
        if watched and not self.jobs.busy and _stamp(watched.file.path) != watched.stamp:
            self._edit("Reading the class", watched, lambda _: None)


def _stamp(path: Path) -> tuple[int, ...]:
    """Which file is at a path, and when it last changed."""
    try:
        found = path.stat()
    except OSError:
        return (-1,)
    return found.st_ino, found.st_mtime_ns, found.st_size


def _open_own_class(progress: Progress) -> ClassFile:
    with file_errors(user_folder(), "write"):
        user_folder().mkdir(parents=True, exist_ok=True)
    return ClassFile.open_or_create(own_class_path(), progress)
