"""The file dialogs, in one place so that they behave alike."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def ask_open(parent: QWidget, caption: str, name_filter: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, caption, "", f"{name_filter};;All files (*)")
    return Path(name) if name else None


def ask_open_many(parent: QWidget, caption: str, name_filter: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, caption, "", f"{name_filter};;All files (*)")
    return [Path(name) for name in names]


def ask_folder(parent: QWidget, caption: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, caption)
    return Path(name) if name else None


def ask_save(parent: QWidget, caption: str, stem: str, suffix: str) -> Path | None:
    """Ask where to save. ``stem`` may be a user's text; ``suffix`` is as ".csv"."""
    suggestion = (re.sub(r"[^\w -]+", " ", stem).strip()[:60] or "hnbapp") + suffix
    name, _ = QFileDialog.getSaveFileName(parent, caption, suggestion, f"{suffix[1:].upper()} (*{suffix})")
    if not name:
        return None
    # The dialog confirmed overwriting only the name as typed.
    completed = Path(name + suffix)
    return Path(name) if Path(name).suffix or completed.exists() else completed
