"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from hnbapp.ui.help import show_about, show_keys
from hnbapp.ui.recent import forget_files, recent_files
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.wording import menu_text

if TYPE_CHECKING:
    from hnbapp.ui.window import Window

_Standard = QKeySequence.StandardKey
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        """By their text, less "&" and "…"."""
        bar = window.menuBar()
        self._add_file(bar.addMenu("&File"))
        self._add_edit(bar.addMenu("&Edit"))
        self._add_view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self._add(menu, "&Lessons", window.toggle_lessons, "F1")
        self._add(menu, "&Keyboard shortcuts", self._show_keys, "Ctrl+/")
        self._add(menu, "&About hnbapp", partial(show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)

    def _add_file(self, menu: QMenu) -> None:
        window = self._window

        def on_speakers(act: Callable[[], object]) -> Callable[[], object]:
            return lambda: (window.show_page("Speakers"), act())

        panel = window.speakers.class_panel
        self._add(menu, "&New class…", on_speakers(panel.ask_to_create), _Standard.New)
        self._add(menu, "&Open…", window.ask_to_open, _Standard.Open)
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "&Save as…", lambda: window.page.save_as(), "Ctrl+S")
        menu.addSeparator()
        self._add(menu, "&Merge class files…", on_speakers(panel.ask_to_merge))
        self._add(menu, "&Forget everyone…", on_speakers(panel.ask_to_forget))
        menu.addSeparator()
        self.export = menu.addMenu("&Export")
        self.export.aboutToShow.connect(self._list_exports)
        self._add(menu, "&HTML report…", window.ask_to_report, "Ctrl+E")
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _add_edit(self, menu: QMenu) -> None:
        window = self._window
        for name, action, keys in (
            ("Undo", window.undo_group.createUndoAction(window, "Undo"), _Standard.Undo),
            ("Redo", window.undo_group.createRedoAction(window, "Redo"), _Standard.Redo),
        ):
            action.setShortcuts(keys)
            self._register(menu, name, action)
        menu.addSeparator()
        self._add(menu, "&Copy", lambda: window.page.copy(), _Standard.Copy)
        self._add(menu, "&Paste", lambda: window.page.paste(), _Standard.Paste)

    def _add_view(self, menu: QMenu) -> None:
        window = self._window
        for number, title in enumerate(window.titles, 1):
            self._add(menu, title, partial(window.show_page, title), f"Ctrl+{number}")
        menu.addSeparator()
        self._add(menu, "&Presenter mode", lambda: window.set_presenting(not window.presenting), "F5")
        self._add(menu, "&Letters for names", lambda: window.set_anonymous(not window.anonymous), "Ctrl+L")
        self.actions["Letters for names"].setCheckable(True)
        themes, group = menu.addMenu("&Theme"), QActionGroup(window)
        for key, title in THEMES.items():
            action = group.addAction(self._add(themes, title, partial(window.set_theme, key)))
            action.setCheckable(True)
            action.setChecked(key == window.theme_key)

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], keys: str | _Standard = "") -> QAction:
        action = QAction(text, self._window)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        self._register(menu, text.replace("&", "").rstrip("…"), action)
        return action

    def _register(self, menu: QMenu, name: str, action: QAction) -> None:
        menu.addAction(action)
        # On the window too, so that its keys work while the presenter hides the menu bar.
        self._window.addAction(action)
        self.actions[name] = action

    def _list_recent(self) -> None:
        self.recent.clear()
        settings = self._window.settings
        entries = [(title, path) for title, path in recent_files(settings) if title in self._window.titles]
        for title, path in entries:
            self.recent.addAction(
                menu_text(f"{path.name} — {path.parent}"), partial(self._window.open_in, title, [path])
            )
        self.recent.addSeparator()
        self.recent.addAction("Clear the list", partial(forget_files, settings)).setEnabled(bool(entries))

    def _list_exports(self) -> None:
        for old in self.export.findChildren(QMenu):
            old.deleteLater()
        self.export.clear()
        for exporter in self._window.page.findChildren(Exporter):
            if exporter.visible:
                self.export.addMenu(menu_text(exporter.title)).addActions(exporter.actions)
        if self.export.isEmpty():
            self.export.addAction("No plot or table is showing").setEnabled(False)

    def _show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        everywhere = [
            (a.shortcut().toString(native), name) for name, a in self.actions.items() if a.shortcuts()
        ]
        by_tab = {title: self._window.page_class(title).shortcuts for title in self._window.titles}
        show_keys(self._window, {"Everywhere": [*everywhere, ("Esc", "Leave presenter mode")], **by_tab})
