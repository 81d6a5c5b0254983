"""The menu bar, drawn from the window's commands and those of the tab in front."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from hnbapp.ui.actions import Actions
from hnbapp.ui.page import Page
from hnbapp.ui.recent import forget_files, recent_files
from hnbapp.ui.settings import Settings
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.wording import menu_text


class Menus:
    def __init__(
        self, bar: QMenuBar, commands: Actions, settings: Settings, reopen: Callable[[str, Path], object]
    ) -> None:
        """A command's key begins with its menu, as in "file.open". ``reopen`` takes a tab's title."""
        self._bar, self._settings, self._reopen = bar, settings, reopen
        self.page: Page | None = None
        self._of_tabs: dict[Page, QMenu] = {}
        in_menus = [key for key, command in commands.table.items() if command.group]
        file, _, _, self._lecture, _ = (
            commands.fill(bar.addMenu(f"&{name}"), [key for key in in_menus if key.startswith(name.lower())])
            for name in ("File", "Edit", "View", "Lecture", "Help")
        )
        self.recent, self.export = QMenu("Open recent", file), QMenu("Export a plot or table", file)
        file.insertMenu(commands["file.save"], self.recent)
        file.insertMenu(commands["file.report"], self.export)
        self.recent.aboutToShow.connect(self._list_recent)
        self.export.aboutToShow.connect(self._list_exports)
        commands["file.quit"].setMenuRole(QAction.MenuRole.QuitRole)
        commands["help.about"].setMenuRole(QAction.MenuRole.AboutRole)
        # Only with this role do Cmd+C and Cmd+V reach a Mac's file dialogs.
        for key in ("edit.copy", "edit.paste"):
            commands[key].setMenuRole(QAction.MenuRole.TextHeuristicRole)

    def show_for(self, page: Page) -> None:
        """A tab's menu is taken off the bar with it, as its keys would otherwise stay alive."""
        if self.page:
            self._bar.removeAction(self._of_tabs[self.page].menuAction())
        if page not in self._of_tabs:
            self._of_tabs[page] = page.commands.fill(QMenu(page.title, page))
        self.page = page
        self._bar.insertMenu(self._lecture.menuAction(), self._of_tabs[page])

    def _list_recent(self) -> None:
        self.recent.clear()
        entries = recent_files(self._settings)
        for title, path in entries:
            self.recent.addAction(
                menu_text(f"{path.name} — {path.parent}"), partial(self._reopen, title, path)
            )
        self.recent.addSeparator()
        self.recent.addAction("Clear the list", partial(forget_files, self._settings)).setEnabled(
            bool(entries)
        )

    def _list_exports(self) -> None:
        for old in self.export.findChildren(QMenu):
            old.deleteLater()
        self.export.clear()
        for exporter in self.page.findChildren(Exporter) if self.page else ():
            if exporter.visible:
                self.export.addMenu(menu_text(exporter.title)).addActions(exporter.actions)
        if self.export.isEmpty():
            self.export.addAction("No plot or table is showing").setEnabled(False)
