"""What the user can do with class files as wholes: open, copy, import into and rescue them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from hnbapp.audio.files import SUFFIXES
from hnbapp.errors import DamagedClassError, HnbError
from hnbapp.progress import Progress, part
from hnbapp.speech.classes.class_file import SUFFIX, ClassFile
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_folder, from_source
from hnbapp.speech.classes.merging import merge, merge_files
from hnbapp.speech.classes.recording_check import enrolment_warnings
from hnbapp.speech.classes.roster import clean_name
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.ui.speakers.state.earlier_places import record_earlier_places
from hnbapp.ui.speakers.state.editor import Addition, ClassEditor
from hnbapp.ui.speakers.state.take import Take
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.messages import Kind, Messages, Remedy
from hnbapp.ui.state.shared import Dialogs, Store

CLASS_FILTER = f"Class files (*{SUFFIX})"
AUDIO_FILTER = f"Audio ({' '.join('*' + suffix for suffix in SUFFIXES)})"
LAST_CLASS = "speakers/class"


class ClassFiles:
    def __init__(
        self, editor: ClassEditor, take: Take, store: Store, dialogs: Dialogs, messages: Messages
    ) -> None:
        self.leaving = Event[()]()
        """Another class is about to open."""
        self._editor = editor
        self._take = take
        self._store = store
        self._dialogs = dialogs
        self._messages = messages
        record_earlier_places(store, store.get(LAST_CLASS, ""))
        editor.opened.connect(self._on_opened)
        editor.refused.connect(self._on_refused)
        take.not_saved.connect(self._offer_to_save)

    def open_last(self) -> None:
        if last := self._store.get(LAST_CLASS, ""):
            self._editor.open(Path(last))
        else:
            self._editor.open_sample()

    def open(self, path: Path) -> None:
        self._leave()
        self._editor.open(path)

    def open_own(self) -> None:
        self._leave()
        self._editor.open_own()

    def open_sample(self) -> None:
        self._leave()
        self._editor.open_sample()

    def ask_to_create(self) -> None:
        if path := self._dialogs.save_file("New class", "class", SUFFIX):
            self._leave()
            self._editor.create(path)

    def ask_to_save(self) -> None:
        if path := self._dialogs.save_file("Save the class as", self._editor.roster.title, SUFFIX):
            self.save_as(path)

    def save_as(self, path: Path) -> None:
        source = self._editor.path

        def saved() -> None:
            if self._take.unsaved:
                self._save_waiting()
            elif source and source != path:
                self._messages.say(
                    f"You are now working in {path.name}. {source.name} still holds these voices too."
                )

        self._leave()
        self._editor.save_as(path, saved)

    def import_files(self, name: str, paths: Sequence[Path]) -> None:
        with self._messages.catching():
            incoming = from_files(clean_name(name), paths)
            self._import(lambda file, outcome, p: enrol(file, incoming, outcome, p))

    def ask_for_files(self, name: str) -> None:
        with self._messages.catching():
            if paths := self._dialogs.open_files(f"Recordings of {clean_name(name)}", AUDIO_FILTER):
                self.import_files(name, paths)

    def import_folder(self, folder: Path) -> None:
        self._import(lambda file, outcome, p: enrol(file, from_folder(folder, outcome), outcome, p))

    def ask_for_folder(self) -> None:
        if folder := self._dialogs.folder("A folder with a subfolder for each speaker"):
            self.import_folder(folder)

    def merge(self, paths: Sequence[Path]) -> None:
        self._editor.add("merge", lambda file, outcome, p: merge_files(file, paths, outcome, p), self._report)

    def ask_to_merge(self) -> None:
        if paths := self._dialogs.open_files("Merge into this class", CLASS_FILTER):
            self.merge(paths)

    def add_sample_voices(self) -> None:
        self._editor.add(
            "import", lambda file, outcome, p: merge(file, SampleClass(), outcome, p), self._report
        )

    def _import(self, addition: Addition) -> None:
        def add_and_check(file: ClassFile, outcome: EnrolmentOutcome, progress: Progress) -> None:
            addition(file, outcome, part(progress, 0, 0.7))
            outcome.notes += enrolment_warnings(file, outcome, part(progress, 0.7, 1))

        self._editor.add("import", add_and_check, self._report)

    def _leave(self) -> None:
        self._messages.clear()
        self.leaving.emit()

    def _on_opened(self) -> None:
        path = self._editor.path
        self._store.put(LAST_CLASS, str(path.absolute()) if path else "")
        if self._take.unsaved:
            self._offer_to_save("")

    def _on_refused(self, path: Path, error: HnbError) -> None:
        if self._editor.path is None and not self._editor.speakers:
            self._editor.open_sample()
        rescue: list[Remedy] = [("Rescue what is whole…", lambda: self._ask_to_rescue(path))]
        if self._take.unsaved:
            self._offer_to_save(str(error))
        else:
            self._messages.say(str(error), "error", *rescue * isinstance(error, DamagedClassError))

    def _ask_to_rescue(self, damaged: Path) -> None:
        if path := self._dialogs.save_file("Save what can be rescued as", f"{damaged.stem} rescued", SUFFIX):
            self._editor.rescue(damaged, path, lambda outcome: self._report(outcome, ""))

    def _offer_to_save(self, problem: str) -> None:
        names = ", ".join(dict.fromkeys(each.name for each in self._take.unsaved))
        here = "Try again" if problem else "Save it in this class"
        self._messages.say(
            f"{problem} The recording of {names} is not saved yet.".strip(),
            "error",
            (here, self._take.save_waiting),
            ("Save as…", self._save_elsewhere),
        )

    def _save_elsewhere(self) -> None:
        source = self._editor.path
        if (
            path := self._dialogs.save_file("Save the recording in", self._editor.roster.title, SUFFIX)
        ) is None:
            self._offer_to_save("")
        elif source and _holds_voices(source):
            self.save_as(path)
        else:
            # The class has gone, so there is nothing to copy. The path may be where it went, which is kept.
            (self._editor.open if _holds_voices(path) else self._editor.create)(path, self._save_waiting)

    def _save_waiting(self) -> None:
        self._messages.clear()
        self._take.save_waiting()

    def _report(self, outcome: EnrolmentOutcome, problem: str) -> None:
        lines = []
        kind: Kind = "info"
        if outcome.added:
            lines.append(outcome.summary())
        if problem:
            lines.append(problem)
            kind = "error"
        elif outcome.problems or outcome.notes:
            kind = "warning"
        lines += outcome.problems + outcome.notes
        if lines:
            self._messages.say("\n".join(lines), kind, *self._channel_remedies(outcome))

    def _channel_remedies(self, outcome: EnrolmentOutcome) -> list[Remedy]:
        """A button for each channel on which the speaker may be."""

        def import_channel(number: int) -> None:
            incoming = [
                from_source(name, each.name, each.on_channel(number)) for name, each in outcome.undecided
            ]
            self._import(lambda file, added, progress: enrol(file, incoming, added, progress))

        numbers = sorted({number for _, each in outcome.undecided for number in each.choice.candidates})
        return [(f"Use channel {number}", partial(import_channel, number)) for number in numbers]


def _holds_voices(path: Path) -> bool:
    with suppress(HnbError):
        return bool(ClassFile(path).speakers())
    return False
