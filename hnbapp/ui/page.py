"""What the window asks of each tab, and what it lends them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from hnbapp.arrays import Floats
from hnbapp.report.content import Report
from hnbapp.ui.settings import Settings


@dataclass(frozen=True)
class Heard:
    """The enrolled speakers' frames and the speech just heard, each ``[frame, feature]``."""

    names: list[str]
    enrolment: list[Floats]
    frames: Floats


@dataclass
class Context:
    settings: Settings
    heard: Callable[[], Heard | None] = lambda: None


class Page(QWidget):
    """A tab. The window's menus act on the one in front."""

    file_used = Signal(Path)
    """A file was opened or saved, and belongs among the recent ones."""

    title = ""
    open_caption = ""
    open_filter = ""
    """For File > Open, as ``"Tables (*.csv *.tsv)"``."""
    shortcuts: tuple[tuple[str, str], ...] = ()
    """The tab's own keys and what they do, for the shortcut list."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.undo_stack = QUndoStack(self)

    def open_path(self, path: Path) -> None:
        """Open a file; a problem with it is shown in place."""
        raise NotImplementedError

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open files that were dropped together."""
        self.open_path(paths[0])

    def save_as(self) -> None:
        """File > Save as: ask for a name and write the tab's document or result."""
        raise NotImplementedError

    def report_builder(self) -> Callable[[], Report]:
        """A function, safe to call off the GUI thread, that reports what the tab shows now.

        Raises ``InputError``, saying what to do first, while there is nothing to report.
        """
        raise NotImplementedError

    def set_presenting(self, presenting: bool) -> None:
        """Show only the main picture, in large type."""
        raise NotImplementedError

    def set_anonymous(self, anonymous: bool) -> None:
        """Show letters in place of names."""
        raise NotImplementedError

    def copy(self) -> None:
        """Edit > Copy, where the focused widget did not take it."""

    def paste(self) -> None:
        """Edit > Paste, likewise."""

    def shut_down(self) -> None:
        """The window is closing: store what is to be kept. The window then ends the tab's workers."""
