"""The open class: its speakers, and what can be done with them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy

from hnbapp.speech.classes.roster import Speaker
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.views.speaker_list import SpeakerList
from hnbapp.ui.widgets.basics import column, menu_button
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import menu_text, tooltip

_CLASS_COMMANDS = ("own", "samples", "new", "check", "import_folder", "merge", "add_samples")


class ClassPanel(Observer):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state.editor.changed)
        self._state = state
        self.list, self.enrol = SpeakerList(state), commands.button("enrol")
        self.list.renamed.connect(self._rename)
        self.speaker_actions = [
            self._action("Add more speech", lambda speaker: state.begin_enrolment(speaker.name)),
            self._action("Rename", lambda _: self.list.editItem(self.list.currentItem())),
            self._action("Remove", state.editor.remove),
        ]
        self.speaker_actions[-1].setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.itemSelectionChanged.connect(self.refresh)
        menu = commands.fill(QMenu(self), _CLASS_COMMANDS, inside="Class/")
        menu.addSeparator()
        menu.addMenu("The selected speaker").addActions(self.speaker_actions)
        menu.addAction(commands["forget"])
        self.title = menu_button("", menu)
        self.title.setAccessibleName("Class")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.title, (self.list, 1), self.enrol, gap=6))

    def refresh(self) -> None:
        editor = self._state.editor
        title = self.fontMetrics().elidedText(
            editor.roster.title, Qt.TextElideMode.ElideRight, self.width() - 50
        )
        self.title.setText(menu_text(title))
        self.title.setToolTip(tooltip(str(editor.path or "The voices that come with the app")))
        for action in self.speaker_actions:
            action.setEnabled(editor.path is not None and bool(self.list.selectedItems()))

    def resizeEvent(self, event: object) -> None:
        self.refresh()

    def _action(self, text: str, act: Callable[[Speaker], object]) -> QAction:
        action = QAction(text, self.list, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: (speaker := self.list.chosen) and act(speaker))
        self.list.addAction(action)
        return action

    def _rename(self, speaker: Speaker, name: str) -> None:
        with self._state.messages.catching():
            self._state.editor.rename(speaker, name)
