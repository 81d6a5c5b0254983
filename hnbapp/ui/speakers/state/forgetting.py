"""Forget everyone: find what holds voices, ask, erase it, tell the other windows, and say what is left."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hnbapp.errors import HnbError
from hnbapp.progress import Progress, silent
from hnbapp.resources import error_log
from hnbapp.saving import is_same_file
from hnbapp.speech.classes import places
from hnbapp.speech.classes.erasing import Holder, Survey, erase, survey
from hnbapp.speech.classes.places import Place
from hnbapp.ui.recent import drop_recent
from hnbapp.ui.speakers.state.editor import ClassEditor, own_class_path
from hnbapp.ui.speakers.state.take import Take
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.forgotten_names import rename_in_stored_matrix
from hnbapp.ui.state.jobs import Job
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Kind, Messages, Remedy
from hnbapp.ui.state.shared import Store

_LOOK_SECONDS = 0.7
_BEYOND_REACH = "Files that you imported from, and copies that you made yourself, are yours to delete."


@dataclass
class Result:
    erased: list[Holder] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    left: list[Holder] = field(default_factory=list)
    missing: list[Path] = field(default_factory=list)
    unreachable: list[Path] = field(default_factory=list)
    announcement: str = ""

    @property
    def is_complete(self) -> bool:
        return not (self.failures or self.left or self.missing or self.unreachable)

    def lines(self) -> list[str]:
        """What is not erased comes first."""
        groups = {
            "Not erased, as the folder cannot be reached": map(str, self.unreachable),
            "Not erased, as it was moved or deleted": map(str, self.missing),
            "Left as it was": (str(holder.path) for holder in self.left),
            "Erased": map(_title, self.erased),
        }
        listings = {heading: ", ".join(items) for heading, items in groups.items()}
        return self.failures + [f"{heading}: {items}." for heading, items in listings.items() if items]


class Forgetting:
    def __init__(self, loop: Loop, editor: ClassEditor, take: Take, store: Store, messages: Messages) -> None:
        self.changed = Event[()]()
        """The question was put or answered, or a tick changed."""
        self.letting_go = Event[()]()
        """Whatever holds heard sound, or anything made from it, must let go of it now."""
        self.names_dropped = Event[frozenset[str]]()
        self.question: Survey | None = None
        self.ticked: set[Holder] = set()
        self._editor = editor
        self._take = take
        self._store = store
        self._messages = messages
        self._names_seen: set[str] = set()
        """In every class that this window has had open, with those of speakers who were removed since."""
        self._last_forgetting = places.last_forgetting()
        self._watch = loop.timer(_LOOK_SECONDS, self._follow_other_windows)
        self._watch.start()
        editor.changed.connect(self._see_names)

    def ask(self) -> None:
        """The question lists every file that holds voices. A recording in progress is saved first."""
        self._take.stop()
        self._messages.clear()
        open_class = self._editor.path
        self._editor.jobs.submit(
            Job("Looking for voices", lambda progress: _survey(open_class, progress), self._put_question)
        )

    def tick(self, holders: Iterable[Holder], ticked: bool = True) -> None:
        self.ticked = self.ticked.union(holders) if ticked else self.ticked.difference(holders)
        self.changed.emit()

    def dismiss(self) -> None:
        self.question = None
        self.ticked = set()
        self.changed.emit()

    def erase_ticked(self) -> None:
        """Cancel does not stop this, and neither does quitting."""
        question = self.question
        if question is None:
            return
        chosen = [holder for holder in question.holders if holder in self.ticked]
        kept = [holder for holder in question.holders if holder not in self.ticked]
        self.dismiss()
        open_class = self._editor.path
        keeps_open_class = bool(open_class and any(is_same_file(open_class, each.path) for each in kept))
        names = self._names_seen.union(*(holder.names for holder in chosen))
        names = names.difference(*(holder.names for holder in kept))
        matrix_had_names = rename_in_stored_matrix(self._store, names)
        self._let_go(names, keeps_open_class=keeps_open_class)
        result = Result()
        self._editor.change_files(
            "Forgetting everyone",
            lambda: _erase(question, chosen, open_class, result),
            lambda: self._report(result, matrix_had_names),
        )

    def _put_question(self, found: Survey) -> None:
        self.question = found
        self.ticked = {holder for holder in found.holders if holder.erased_by_default}
        if found.holders:
            self.changed.emit()
        else:
            self.erase_ticked()

    def _let_go(self, names: set[str], *, keeps_open_class: bool) -> None:
        if not keeps_open_class:
            self._take.forget()
            self._editor.forget_history()
        self._names_seen -= names
        self.letting_go.emit()
        self.names_dropped.emit(frozenset(names))

    def _report(self, result: Result, matrix_had_names: bool) -> None:
        self._last_forgetting = result.announcement or self._last_forgetting
        deleted = [holder.path for holder in result.erased if not holder.is_class]
        drop_recent(self._store, result.missing + deleted)
        lines = result.lines() or ["The app holds no voices of yours."]
        if matrix_had_names:
            lines[-1] += " The speakers' names were taken out of the Pairwise tab's matrix."
        lines[-1] += f" {_BEYOND_REACH}"
        remedies: list[Remedy] = []
        if result.failures or result.left:
            remedies.append(("Show what is left…", self.ask))
        if result.unreachable:
            remedies.append(("Stop looking there", lambda: self._stop_looking(result.unreachable)))
        if result.is_complete:
            self._messages.say("\n".join(lines))
        else:
            kind: Kind = "error" if result.failures else "warning"
            self._messages.say("\n".join(lines), kind, *remedies, cause="forgetting")

    def _stop_looking(self, paths: Sequence[Path]) -> None:
        with self._messages.catching():
            for path in paths:
                places.drop(path)

    def _see_names(self) -> None:
        if self._editor.path:
            self._names_seen.update(speaker.name for speaker in self._editor.speakers)

    def _follow_other_windows(self) -> None:
        # While the editor is busy, the news may be this window's own.
        if self._editor.jobs.busy:
            return
        latest = places.last_forgetting()
        if latest and latest != self._last_forgetting:
            self._last_forgetting = latest
            self._editor.change_files("Reading the class", lambda: None, self._join_in)

    def _join_in(self) -> None:
        present = {speaker.name for speaker in self._editor.speakers} if self._editor.path else set()
        self._let_go(self._names_seen - present, keeps_open_class=bool(present))
        self._messages.say("Forget everyone was chosen in another window, so this one dropped what it heard.")


def _survey(open_class: Path | None, progress: Progress = silent) -> Survey:
    """The app's own files are looked at even if the record has lost them."""
    own = [Place(own_class_path(), places.CLASS), Place(error_log(), places.LOG)]
    if open_class:
        own.insert(0, Place(open_class, places.CLASS))
    return survey([*(place for place in own if place.path.exists()), *places.recorded()], progress)


def _erase(question: Survey, chosen: Sequence[Holder], open_class: Path | None, result: Result) -> None:
    failed = set()
    for holder in chosen:
        try:
            # A file that was moved while the question stood is reported as missing.
            if holder.path.exists():
                erase(holder)
                result.erased.append(holder)
        except (HnbError, OSError) as error:
            failed.add(holder.path)
            result.failures.append(f"Not erased: {error}".removesuffix(" Nothing in it was lost."))
    # Looking again also finds whatever another window has saved meanwhile.
    listed = places.recorded()
    after = _survey(open_class)
    erased = {holder.path for holder in result.erased}
    emptied = erased | {question.recorded_as[path] for path in erased}
    result.left = [holder for holder in after.holders if holder.path not in failed]
    result.missing = [path for path in after.missing if path in question.missing or path not in emptied]
    result.unreachable = after.unreachable
    still_wanted = {*after.recorded_as.values(), *after.unreachable}
    for place in listed:
        if place.path not in still_wanted:
            # An entry that cannot be dropped is only named once more.
            with suppress(HnbError):
                places.drop(place.path)
    try:
        result.announcement = places.announce_forgetting()
    except HnbError as error:
        result.failures.append(f"Close any other hnbapp window, as it could not be told to forget. {error}")


def _title(holder: Holder) -> str:
    return f"every voice in {holder.path.name}" if holder.is_class else holder.path.name
