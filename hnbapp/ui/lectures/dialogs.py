"""The few questions that the lecturer is asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QProgressDialog, QWidget

from hnbapp.errors import Cancelled
from hnbapp.progress import Progress

_Button = QMessageBox.StandardButton
_STEPS = 100


def ask_to_save(parent: QWidget) -> bool | None:
    """None if the user cancels."""
    question = "Your lecture has changes that are not saved. Do you want to save them?"
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    answer = QMessageBox.warning(parent, "Save the lecture?", question, buttons, _Button.Save)
    return None if answer == _Button.Cancel else answer == _Button.Save


def ask_about_names(parent: QWidget) -> bool | None:
    """None if the user cancels."""
    question = (
        "Should the handout show the volunteers' names? If not, it shows letters. It never holds sound."
    )
    buttons = _Button.Yes | _Button.No | _Button.Cancel
    answer = QMessageBox.question(parent, "Show the names?", question, buttons, _Button.No)
    return None if answer == _Button.Cancel else answer == _Button.Yes


@contextmanager
def progress_over(window: QWidget, label: str) -> Iterator[Progress]:
    """For work that has to draw, and so cannot leave the main thread. The window stands still meanwhile."""
    dialog = QProgressDialog(label, "Cancel", 0, _STEPS, window, minimumDuration=0)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()

    def progress(share: float) -> None:
        dialog.setValue(round(share * (_STEPS - 1)))
        if dialog.wasCanceled():
            raise Cancelled("The handout was cancelled, and nothing was written.")

    window.setUpdatesEnabled(False)
    dialog.setUpdatesEnabled(True)
    try:
        yield progress
    finally:
        window.setUpdatesEnabled(True)
        dialog.deleteLater()
        dialog.hide()
