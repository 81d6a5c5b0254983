"""The file dialogs, in one place so that they behave alike."""

import re
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from hnbapp.ui.settings import Settings

_LAST_FOLDER = "folder"


def ask_open(parent: QWidget, caption: str, name_filter: str) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, caption, _start(), f"{name_filter};;All files (*)")[0])


def ask_open_many(parent: QWidget, caption: str, name_filter: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, caption, _start(), f"{name_filter};;All files (*)")
    return [path for name in names if (path := _chosen(name))]


def ask_folder(parent: QWidget, caption: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, caption, _start()))


def ask_save(parent: QWidget, caption: str, stem: str, suffix: str) -> Path | None:
    """Ask where to save. ``stem`` may be a user's text; ``suffix`` is as ".csv"."""
    suggestion = Path(_start(), (re.sub(r"[^\w -]+", " ", stem).strip()[:60] or "hnbapp") + suffix)
    name, _ = QFileDialog.getSaveFileName(
        parent, caption, str(suggestion), f"{suffix[1:].upper()} (*{suffix})"
    )
    if not (typed := _chosen(name)):
        return None
    # A file that exists was chosen on purpose. Any other name gets its suffix, even "Physics 2.1".
    if typed.suffix.lower() == suffix or typed.exists():
        return typed
    completed = Path(name + suffix)
    # The dialog confirmed replacing only the name as typed.
    if completed.exists() and not _may_replace(parent, completed):
        return None
    return completed


def _may_replace(parent: QWidget, path: Path) -> bool:
    buttons = QMessageBox.StandardButton
    question = f"{path.name} already exists. Do you want to replace it?"
    box = QMessageBox(QMessageBox.Icon.Warning, "Replace it?", question, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    answer = box.exec()
    box.deleteLater()
    return answer == buttons.Yes


class FileDialogs:
    """The same, for state, which has no widget to be their parent."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def open_files(self, caption: str, name_filter: str) -> list[Path]:
        return ask_open_many(self._parent, caption, name_filter)

    def folder(self, caption: str) -> Path | None:
        return ask_folder(self._parent, caption)

    def save_file(self, caption: str, stem: str, suffix: str) -> Path | None:
        return ask_save(self._parent, caption, stem, suffix)


def _start() -> str:
    """Where the user last was, or else Documents: a program started from Finder has / as its folder."""
    places = (Settings().get(_LAST_FOLDER, ""), user_documents_path(), Path.home())
    return next((str(place) for place in places if place and Path(place).is_dir()), "")


def _chosen(name: str) -> Path | None:
    if name:
        Settings().put(_LAST_FOLDER, str(Path(name).parent))
    return Path(name) if name else None
