"""The open lecture: reading it, changing it with undo, and saving it."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from hnbapp import saving
from hnbapp.errors import InputError
from hnbapp.ui.lectures.state.document import Document, new_block
from hnbapp.ui.lectures.state.fields import each_of, file_keys, to_table
from hnbapp.ui.lectures.state.lecture import FORMAT_VERSION, PREFIX, parse_lecture, path_of, read_text
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.scenes import SAMPLE
from hnbapp.ui.state.undo import UndoStack

_EMPTY = Document(f'format = {FORMAT_VERSION}\ntitle = "My lecture"\n')


class LectureEditor:
    def __init__(self) -> None:
        self.changed = Event[()]()
        self.opened = Event[()]()
        self.undo = UndoStack()
        self.path: Path | None = None
        """None for a new or a built-in lecture."""
        self.document = _EMPTY
        self.lecture = parse_lecture(_EMPTY.text, Path())
        self.selected = 0
        self._saved = _EMPTY
        self._on_disk = ""

    @property
    def has_unsaved_changes(self) -> bool:
        return self.document != self._saved

    def new(self) -> None:
        self._start(_EMPTY, None)

    def open(self, source: str) -> None:
        """A path, or ``lecture:NAME``. A file that is refused leaves the open lecture as it is."""
        path = path_of(source)
        text = read_text(path)
        try:
            parse_lecture(text, path.parent)
        except InputError as error:
            raise InputError(f"{path.name} was not opened. {error}") from None
        self._start(Document.of(text), None if source.startswith(PREFIX) else path)

    def save_to(self, path: Path) -> None:
        """In another folder, the paths in it are changed so that they lead to the same files."""
        path = path.absolute()
        if path == self.path and path.exists() and read_text(path) != self._on_disk:
            raise InputError(
                f"{path.name} was changed by another program. Save under another name to keep both."
            )
        document = self.document
        if path.parent != self._folder:
            for place, slide in enumerate(self.lecture.slides):
                if slide.files:
                    document = document.with_values(place, _table(slide.scene, path.parent))
        saving.write_file(path, document.text.encode(), saving.TOML)
        if document != self.document:
            # Earlier steps hold paths from the old folder.
            self.undo.clear()
        self.path = path
        self._saved = document
        self._on_disk = document.text
        self._show((document, self.selected))

    def select(self, place: int) -> None:
        self.selected = place
        self.changed.emit()

    def add(self, tab: str, scene: Any) -> None:
        """After the selected scene."""
        place = self.selected + 1 if self.document.blocks else 0
        title = f"Scene {len(self.document.blocks) + 1}"
        block = new_block({"title": title, "tab": tab, **_table(scene, self._folder)})
        self._edit("add a scene", self.document.with_block(place, block), place)

    def retake(self, tab: str, scene: Any) -> None:
        """Give the selected scene another picture, and keep its words."""
        slide = self.lecture.slides[self.selected]
        kept = TABS[tab].beyond_capture if slide.words.tab == tab else ()
        old = {each.name: None for each in fields(slide.scene) if each.name not in kept}
        values = {**old, "tab": tab, **_table(scene, self._folder)}
        self._edit(
            "change a scene's picture", self.document.with_values(self.selected, values), self.selected
        )

    def set_words(self, key: str, text: str) -> None:
        """``key`` is "title", "text" or "notes". Typing in one place is undone as one step."""
        document = self.document.with_values(self.selected, {key: text or None})
        self._edit("change a scene's words", document, self.selected, gesture=(self.selected, key))

    def set_title(self, title: str) -> None:
        self._edit("change the title", self.document.with_title(title), self.selected, gesture="title")

    def move(self, by: int) -> None:
        to = self.selected + by
        if 0 <= to < len(self.document.blocks):
            self._edit("move a scene", self.document.moved(self.selected, to), to)

    def delete(self) -> None:
        if self.document.blocks:
            self._edit("delete a scene", self.document.without_block(self.selected), self.selected)

    @property
    def _folder(self) -> Path | None:
        return self.path.parent if self.path else None

    def _start(self, document: Document, path: Path | None) -> None:
        self.path = path
        self._saved = document
        self._on_disk = read_text(path) if path else ""
        self.document = document
        self.lecture = parse_lecture(document.text, self._folder or Path())
        self.selected = 0
        self.undo.clear()
        self.opened.emit()
        self.changed.emit()

    def _edit(self, text: str, document: Document, selected: int, gesture: object = None) -> None:
        """A change that would spoil the lecture raises an error, and is not made."""
        if document != self.document:
            parse_lecture(document.text, self._folder or Path())
            self.undo.swap(text, self._show, (self.document, self.selected), (document, selected), gesture)

    def _show(self, version: tuple[Document, int]) -> None:
        document, selected = version
        self.document = document
        self.lecture = parse_lecture(document.text, self._folder or Path())
        self.selected = max(0, min(selected, len(document.blocks) - 1))
        self.changed.emit()


def _table(scene: Any, folder: Path | None) -> dict[str, Any]:
    """The scene's keys, with paths from the lecture's folder if it has one."""

    def from_folder(name: str) -> str:
        if name.startswith(SAMPLE):
            return name
        path = Path(name).absolute()
        # On Windows there is no way from one drive to another.
        if folder is None or path.drive != folder.drive:
            return path.as_posix()
        return Path(os.path.relpath(path, folder)).as_posix()

    keys = file_keys(type(scene))
    return {
        key: each_of(value, from_folder) if key in keys else value for key, value in to_table(scene).items()
    }
