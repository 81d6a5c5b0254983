"""What the window asks of each tab, and what it lends them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hnbapp.report.content import Report
from hnbapp.speech.classes import places
from hnbapp.ui.actions import Actions
from hnbapp.ui.qt_loop import QtLoop
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.shared import Heard, Store
from hnbapp.ui.state.undo import UndoStack

if TYPE_CHECKING:
    from hnbapp.tables.preparing.dataset import Dataset


@dataclass
class Context:
    settings: Store
    heard: Callable[[], Heard | None] = lambda: None
    send_table: Callable[["Dataset"], object] = lambda _: None
    """Opens a table in the Pairwise tab."""
    forgetting: Event[frozenset[str]] = field(default_factory=Event[frozenset[str]])
    """The speakers of these names are being erased, so any tab that borrowed some must let go of them."""
    loop: Loop = field(default_factory=QtLoop)


class Page(QWidget):
    """A tab. The window's menus act on the one in front."""

    file_used = Signal(Path)
    """A file was opened or saved, and belongs among the recent ones."""

    title = ""
    open_caption = ""
    open_filter = ""
    """For File > Open, as ``"Tables (*.csv *.tsv)"``."""
    shortcuts: tuple[tuple[str, str], ...] = ()
    """For the shortcut list: keys that a widget handles itself, and so are not among the commands."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.undo, self.commands = UndoStack(), Actions(self)

    def open_path(self, path: Path) -> None:
        """Open a file; a problem with it is shown in place."""
        raise NotImplementedError

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open files that were dropped together."""
        self.open_path(paths[0])

    def open_table(self, data: "Dataset") -> None:
        """Take a table that another tab has read."""
        raise NotImplementedError

    def files_in_use(self) -> list[Path]:
        """The files that the tab has open or is reading. Nothing is saved over them."""
        raise NotImplementedError

    def shows_speakers(self) -> bool:
        """Whether what the tab shows now may hold the names of the user's speakers."""
        return False

    def describe_data(self) -> str:
        """What the plots are made from, for an exported figure. It holds no name while names are hidden."""
        raise NotImplementedError

    def note_export(self, path: Path) -> None:
        """Call this for each file that is made of what the tab shows, so that Forget everyone can name it."""
        if self.shows_speakers():
            places.note_if_possible(path, places.EXPORT)

    def save_as(self) -> None:
        """File > Save as: ask for a name and write the tab's document or result."""
        raise NotImplementedError

    def report_builder(self) -> Callable[[], Report]:
        """A function, safe to call off the GUI thread, that reports what the tab shows now.

        Raises ``InputError``, saying what to do first, while there is nothing to report.
        """
        raise NotImplementedError

    def set_presenting(self, presenting: bool) -> None:
        """Show only the main picture. The window enlarges all text, and lists the keys."""
        raise NotImplementedError

    def set_anonymous(self, anonymous: bool) -> None:
        """Show letters in place of names."""
        raise NotImplementedError

    def copy(self) -> None:
        """Edit > Copy, where the focused widget did not take it."""

    def paste(self) -> None:
        """Edit > Paste, likewise."""

    def may_close(self) -> bool:
        """The user wants to quit: ask them first if that would lose something."""
        return True

    def shut_down(self) -> None:
        """The window is closing: store what is to be kept. The window then ends the tab's jobs."""
