"""A table of commands as Qt's actions: their keys, menus and buttons."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QTabBar,
    QWidget,
)

from hnbapp.ui.state.commands import Command, Commands
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.widgets.basics import button
from hnbapp.ui.wording import menu_text

_STEERING = {"Left", "Right", "Up", "Down", "Home", "End"}
_SHORT_NAMES = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Return": "Enter"}


class Actions(QObject):
    """The keys work while ``owner`` is on the screen."""

    refreshed = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.table: dict[str, Command] = {}
        self._owner = owner
        self._actions: dict[str, QAction] = {}
        self._buttons: list[tuple[QPushButton, QAction]] = []
        self._reserved: set[str] = set()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._lend_keys)

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def declare(self, commands: Commands, *changes: Event[()]) -> None:
        """``changes`` are the events after which a command may have become enabled or checked."""
        self.table |= commands
        for key, command in commands.items():
            action = self._actions[key] = QAction(menu_text(command.title), self)
            action.setCheckable(command.checked is not None)
            action.setToolTip(command.tip)
            action.setMenuRole(QAction.MenuRole.NoRole)
            action.triggered.connect(lambda _=False, key=key: self.run(key))
            self._owner.addAction(action)
        on_any(self.refresh, *changes)
        self._lend_keys()
        self.refresh()

    def run(self, key: str) -> None:
        if self.table[key].enabled():
            self.table[key].run()
        self.refresh()

    def refresh(self) -> None:
        for key, command in self.table.items():
            self._actions[key].setEnabled(command.enabled())
            if command.checked:
                self._actions[key].setChecked(command.checked())
        for each, action in self._buttons:
            each.setEnabled(action.isEnabled())
            each.setChecked(action.isChecked())
        self.refreshed.emit()

    def button(self, key: str, role: str = "", *, text: str = "") -> QPushButton:
        """A button that follows its command. Its tooltip names the key."""
        command = self.table[key]
        keys = f" ({_native(command.keys[0])})" if command.keys else ""
        tip = (command.tip or command.title) + keys
        result = button(text or menu_text(command.title), lambda: self.run(key), role, tip=tip)
        result.setCheckable(command.checked is not None)
        self._buttons.append((result, self._actions[key]))
        self.refresh()
        return result

    def fill(self, menu: QMenu, keys: Iterable[str] | None = None, *, inside: str = "") -> QMenu:
        """Add these commands to a menu: by default, all that have a group.

        If the menu itself stands for a submenu, ``inside`` is its path, as in "Model/".
        """
        if keys is None:
            keys = [key for key, each in self.table.items() if each.group and each.group.startswith(inside)]
        sections: dict[str, list[str]] = {}
        for key in keys:
            name, slash, _ = self.table[key].group.removeprefix(inside).partition("/")
            sections.setdefault(name + slash, []).append(key)
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self.refresh)
        for name, members in sections.items():
            if name.endswith("/"):
                self.fill(menu.addMenu(name.removesuffix("/")), members, inside=inside + name)
            else:
                menu.addSeparator()
                menu.addActions([self._actions[key] for key in members])
        return menu

    def shortcuts(self) -> list[tuple[str, str]]:
        """Each command that has keys: the keys, and its title."""
        with_keys = (command for command in self.table.values() if command.keys and command.listed)
        return [(" or ".join(map(_native, each.keys)), each.title.rstrip("…")) for each in with_keys]

    def hints(self) -> list[str]:
        """The keys that a presenter can use now."""
        usable = (
            c for c in self.table.values() if c.hint and c.enabled() and c.keys[0] not in self._reserved
        )
        return [
            " ".join([*(_SHORT_NAMES.get(each.keys[0], _native(each.keys[0])) for each in alike), hint])
            for hint, alike in groupby(usable, lambda command: command.hint)
        ]

    def reserve(self, keys: Iterable[str]) -> None:
        """Give up these keys, which another table needs for now. Qt ignores a key that two actions claim."""
        if (reserved := set(keys)) != self._reserved:
            self._reserved = reserved
            self._lend_keys()

    def _lend_keys(self) -> None:
        """A control that was reached with Tab keeps the keys that work it."""
        focus = QApplication.focusWidget()
        lent = {"Space", "Return"} if isinstance(focus, QAbstractButton) else set()
        if isinstance(focus, QAbstractSlider | QTabBar | QComboBox):
            lent = _STEERING
        elif isinstance(focus, QAbstractItemView):
            lent = {"Up", "Down"}
        elif isinstance(focus, QLineEdit | QAbstractSpinBox):
            lent = {"Return"}
        lent = lent | self._reserved
        for key, command in self.table.items():
            kept = [each for each in command.keys if each not in lent]
            if "Return" in kept:
                # To Qt, the keypad's Enter is another key.
                kept.append("Enter")
            self._actions[key].setShortcuts([QKeySequence(each) for each in kept])


def _native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
