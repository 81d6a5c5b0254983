"""The lecturer's notes, on the screen that the room does not see."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QScreen

from hnbapp.ui import theme
from hnbapp.ui.lectures.state.conductor import Conductor
from hnbapp.ui.widgets.basics import button, column, label, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer

_LAPTOP_SCREEN = re.compile(r"edp|lvds|built-in|color lcd", re.IGNORECASE)


def lecturers_screen(screens: Sequence[QScreen], primary: QScreen) -> QScreen:
    """The laptop's own, where its name tells, and otherwise the primary one."""
    return next((screen for screen in screens if _LAPTOP_SCREEN.search(screen.name())), primary)


class NotesWindow(Observer):
    def __init__(self, conductor: Conductor, swap_screens: Callable[[], object]) -> None:
        super().__init__(conductor.changed)
        self._conductor = conductor
        self.setWindowTitle("Notes")
        # The clicker's keys must go on reaching the main window.
        self.setWindowFlags(Qt.WindowType.Window | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.title = label(role="title", wrap=True)
        self.notes = label(wrap=True)
        self.coming = label(role="muted", wrap=True)
        buttons = row(
            button("Swap the screens", swap_screens),
            None,
            button("Back", conductor.go_back),
            button("Next", conductor.go_on, "primary"),
        )
        body = scrolled(panel(column(self.notes, None)))
        self.setLayout(column(self.title, (body, 1), self.coming, buttons, margin=2 * theme.MARGIN))

    def show_on(self, screen: QScreen) -> None:
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry().adjusted(40, 60, -40, -40))
        self.show()

    def refresh(self) -> None:
        conductor = self._conductor
        if conductor.place is None or conductor.slide is None:
            return
        slides = conductor.lecture.slides
        self.title.setText(f"{conductor.place + 1} of {len(slides)}: {conductor.caption.title}")
        self.notes.setText(conductor.fill(conductor.slide.words.notes) or "This scene has no notes.")
        following = slides[conductor.place + 1 :]
        self.coming.setText(f"Next: {following[0].words.title}" if following else "This is the last scene.")
