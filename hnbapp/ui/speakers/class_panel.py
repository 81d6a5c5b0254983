"""The class: which one is open, who is in it, and the ways to add and remove speakers."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from hnbapp.speech.classes.class_file import SUFFIX
from hnbapp.speech.classes.roster import Speaker
from hnbapp.ui.speakers.speaker_list import SpeakerList
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, menu_button, row
from hnbapp.ui.widgets.files import ask_folder, ask_open, ask_open_many, ask_save
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.wording import tooltip

CLASS_FILTER = f"Class files (*{SUFFIX})"


class ClassPanel(QWidget):
    def __init__(self, state: SpeakersState, notice: Notice, enrol: Callable[[str], None]) -> None:
        super().__init__()
        self._state, self._notice, self._enrol = state, notice, enrol
        self.title, self.list = ElidedLabel(role="heading"), SpeakerList(state)
        self.list.renamed.connect(self._rename)
        self.swap = button("My class", self._swap, "quiet")
        self.enrol = button("Enrol", lambda: enrol(""), "primary", tip="Record a new speaker (E)")
        self.import_menu = QMenu(self)
        self.import_menu.addAction("Audio files of one speaker…", self._import_files)
        self.import_menu.addAction("A folder with a subfolder per speaker…", self._import_folder)
        self.import_menu.addAction("Class files, to merge…", self.ask_to_merge)
        self.import_menu.addAction("The sample voices", state.add_sample_voices)
        self.speaker_actions = [
            self._action("Add more speech", lambda speaker: enrol(speaker.name)),
            self._action("Rename", lambda _: self.list.editItem(self.list.currentItem())),
            self._action("Remove", self._remove),
        ]
        self.speaker_actions[-1].setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        edit_menu = QMenu(self)
        edit_menu.addActions(self.speaker_actions)
        edit_menu.addSeparator()
        self.forget = edit_menu.addAction("Forget everyone…", self.ask_to_forget)
        self.edit = menu_button("Edit", edit_menu)
        self.check = button("Check", lambda: state.show("check"), tip="Who is confused with whom?")
        self.study = button("Study", lambda: state.show("study"), tip="The paper's speaker experiment")
        self.setLayout(
            column(
                row((self.title, 1), self.swap, gap=2),
                (self.list, 1),
                row((self.enrol, 1), (menu_button("Import", self.import_menu), 1), gap=6),
                row(self.edit, self.check, self.study, gap=6),
                gap=6,
            )
        )
        state.editor.changed.connect(self._refresh)
        self.list.itemSelectionChanged.connect(self._refresh)
        self._refresh()

    def ask_to_create(self) -> None:
        if path := ask_save(self, "New class", "class", SUFFIX):
            self._state.stop_sound()
            self._state.editor.create(path)

    def ask_to_open(self) -> None:
        if path := ask_open(self, "Open a class", CLASS_FILTER):
            self._state.open([path])

    def ask_to_save(self) -> bool:
        if path := ask_save(self, "Save the class as", self._state.editor.roster.title, SUFFIX):
            self._state.editor.save_as(path)
        return path is not None

    def ask_to_merge(self) -> None:
        if paths := ask_open_many(self, "Merge into this class", CLASS_FILTER):
            self._state.merge(paths)

    def ask_to_forget(self) -> None:
        editor = self._state.editor
        if (path := editor.path) is None:
            self._notice.say(
                "The sample class holds no voices of yours. Open the class to be forgotten first."
            )
            return
        question = f"Overwrite every recording in {path.name}? This cannot be undone."

        def forget() -> None:
            # The question may outlast the class that it is about.
            if editor.path == path:
                editor.forget_everyone()

        self._notice.say(question, "warning", ("Forget everyone", forget))

    def _action(self, text: str, act: Callable[[Speaker], object]) -> QAction:
        action = QAction(text, self.list, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: (speaker := self.list.chosen) and act(speaker))
        self.list.addAction(action)
        return action

    def _swap(self) -> None:
        self._state.stop_sound()
        self._state.show("evidence")
        (self._state.editor.open_sample if self._state.editor.path else self._state.editor.open_own)()

    def _import_files(self) -> None:
        self._enrol(self.list.chosen.name if self.list.chosen and self._state.editor.path else "")
        self._notice.say("Type the speaker's name, then press “Use audio files”.")

    def _import_folder(self) -> None:
        if folder := ask_folder(self, "A folder with a subfolder per speaker"):
            self._state.import_folder(folder)

    def _rename(self, speaker: Speaker, name: str) -> None:
        with self._notice.catching():
            self._state.editor.rename(speaker, name)

    def _remove(self, speaker: Speaker) -> None:
        with self._notice.catching():
            self._state.editor.remove("remove speaker", speaker.recordings)

    def _refresh(self) -> None:
        editor = self._state.editor
        self.title.setText(editor.roster.title)
        self.title.setToolTip(tooltip(str(editor.path or "Voices that come with the app")))
        self.swap.setText("Samples ›" if editor.path else "My class ›")
        self.swap.setToolTip(tooltip("Open the sample class" if editor.path else "Open your own class"))
        self.edit.setEnabled(editor.path is not None)
        for action in self.speaker_actions:
            action.setEnabled(editor.path is not None and bool(self.list.selectedItems()))
