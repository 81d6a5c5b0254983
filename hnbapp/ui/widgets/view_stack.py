"""A stack of views that takes whatever height is left."""

from PySide6.QtWidgets import QStackedWidget


class ViewStack(QStackedWidget):
    def hasHeightForWidth(self) -> bool:
        """Otherwise each change of layout wraps the text of every hidden view, many times over."""
        return False
