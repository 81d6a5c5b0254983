"""A tab's row of views."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabBar


class ViewTabs(QTabBar):
    """Shows ``{key: title}``. ``on_choice`` hears the user, not ``select``."""

    def __init__(self, views: Mapping[str, str], on_choice: Callable[[str], object]) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self._keys = list(views)
        self.setAccessibleName("Views")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in views.values():
            self.addTab(title)
        self.currentChanged.connect(lambda index: on_choice(self._keys[index]))
        # A click on the current tab matters when a view that has no tab is in front.
        self.tabBarClicked.connect(
            lambda index: index == self.currentIndex() and on_choice(self._keys[index])
        )

    def select(self, key: str) -> None:
        """A key that has no tab leaves none underlined."""
        if self.property("elsewhere") != (key not in self._keys):
            self.setProperty("elsewhere", key not in self._keys)
            self.style().unpolish(self)
            self.style().polish(self)
            self.update()
        if key in self._keys:
            with QSignalBlocker(self):
                self.setCurrentIndex(self._keys.index(key))
