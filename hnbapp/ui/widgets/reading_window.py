"""A window for reading, which stays open beside the main one."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog


class ReadingWindow(QDialog):
    """It keeps every key but Quit's. A Mac's menu bar stays live over it, and would take Space for Listen."""

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and not _is_quit(event)
        ):
            event.accept()
            return True
        return super().event(event)


def _is_quit(event: QKeyEvent) -> bool:
    return QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+Q")
