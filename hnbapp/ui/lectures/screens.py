"""With two screens, a lecture goes to the room's and its notes to the lecturer's."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QScreen

from hnbapp.ui.lectures.state.conductor import Conductor
from hnbapp.ui.lectures.views.notes_window import NotesWindow, lecturers_screen

if TYPE_CHECKING:
    from hnbapp.ui.window import Window


class Screens:
    def __init__(self, window: "Window", conductor: Conductor) -> None:
        self.notes = NotesWindow(conductor, self.swap)
        self._window = window
        self._is_swapped = False
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # The system would move the notes to whichever screen is left.
        app.screenRemoved.connect(self.notes.hide)

    def arrange(self, *, is_on_stage: bool) -> None:
        pair = self._lecturer_and_room()
        if not is_on_stage or pair is None:
            self.notes.hide()
        elif self.notes.isHidden():
            lecturer, room = pair
            self._window.fill_screen(room)
            self.notes.show_on(lecturer)

    def swap(self) -> None:
        self._is_swapped = not self._is_swapped
        self.notes.hide()
        self.arrange(is_on_stage=True)

    def shut_down(self) -> None:
        self.notes.hide()
        self.notes.deleteLater()

    def _lecturer_and_room(self) -> tuple[QScreen, QScreen] | None:
        """None with one screen, or with screens that show the same picture."""
        screens = QGuiApplication.screens()
        lecturer = lecturers_screen(screens, QGuiApplication.primaryScreen())
        others = [screen for screen in screens if not screen.geometry().intersects(lecturer.geometry())]
        if not others or len(others) < len(screens) - 1:
            return None
        return (others[0], lecturer) if self._is_swapped else (lecturer, others[0])
