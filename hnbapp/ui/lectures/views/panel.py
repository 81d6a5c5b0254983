"""The list of scenes beside the window, where a lecture is put in order and given its words."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.lectures.state.editor import LectureEditor
from hnbapp.ui.lectures.state.lecture import BUILT_IN
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.widgets.basics import button, card, check_box, column, label, panel, row
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.observer import Observer

_WIDTH = 270
_ADVICE = (
    "A lecture is a list of scenes, and Page Down goes from one to the next. Give one of ours, or set the "
    "window up as you want it and add that scene to your own."
)


class LecturePanel(Observer):
    scene_picked = Signal(int)

    def __init__(self, editor: LectureEditor, commands: Actions, messages: Messages) -> None:
        super().__init__(editor.changed)
        self._editor = editor
        self._messages = messages
        self.lecture_title = _line("The lecture's title")
        theme.set_font(self.lecture_title, 1.05, bold=True)
        self.lecture_title.textEdited.connect(editor.set_title)
        close = button("✕", partial(commands.run, "lecture.list"), "quiet", tip="Close the list")
        close.setAccessibleName("Close the list")

        starters = [commands.button(f"lecture.{name}", "option") for name in BUILT_IN]
        self._welcome = panel(
            column(label(_ADVICE, wrap=True), *starters, commands.button("lecture.open"), None)
        )
        self.scenes = QListWidget()
        self.scenes.setAccessibleName("Scenes")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(self.scene_picked)
        self.scenes.itemClicked.connect(lambda item: self.scene_picked.emit(self.scenes.row(item)))
        self.title = _line("The scene's title")
        self.title.textEdited.connect(partial(self._type, "title"))
        self.text = _lines("The caption. {leader} quotes a measure.")
        self.text.textChanged.connect(lambda: self._type("text", self.text.toPlainText()))
        self.notes = _lines("Notes for yourself")
        self.notes.textChanged.connect(lambda: self._type("notes", self.notes.toPlainText()))
        # This window may be on the projector, so the notes are shown only on request.
        self.notes.hide()
        self.shows_notes = check_box("Show my notes here", self.notes.setVisible)
        self.undo = button("Undo", editor.undo.undo)
        order = row(
            button("↑", partial(editor.move, -1), tip="Move the scene up"),
            button("↓", partial(editor.move, 1), tip="Move the scene down"),
            button("Delete", editor.delete, tip="Delete the scene"),
            self.undo,
            gap=4,
        )
        self._editing = panel(
            column((self.scenes, 1), order, self.title, self.text, self.shows_notes, self.notes, gap=5)
        )
        self._saving = panel(
            row(
                commands.button("lecture.save", text="Save"),
                commands.button("lecture.give", "primary", text="Give it"),
            )
        )
        content = card(
            row((self.lecture_title, 1), close, gap=2),
            (self._welcome, 1),
            (self._editing, 1),
            Notice(messages),
            commands.button("lecture.add"),
            self._saving,
            gap=6,
            margin=theme.GAP,
        )
        layout = column(content)
        layout.setContentsMargins(0, 4, theme.GAP, theme.GAP)
        self.setLayout(layout)

    def hideEvent(self, event: object) -> None:
        self.shows_notes.setChecked(False)
        self.notes.hide()

    def refresh(self) -> None:
        editor = self._editor
        slides = editor.lecture.slides
        self.setFixedWidth(theme.pixels(_WIDTH))
        self._welcome.setVisible(not slides)
        self._editing.setVisible(bool(slides))
        self._saving.setVisible(bool(slides))
        self.undo.setEnabled(bool(editor.undo.undo_text))
        if self.lecture_title.text() != editor.lecture.title:
            self.lecture_title.setText(editor.lecture.title)
        titles = [f"{number}  {slide.words.title}" for number, slide in enumerate(slides, 1)]
        with QSignalBlocker(self.scenes):
            if titles != [self.scenes.item(place).text() for place in range(self.scenes.count())]:
                self.scenes.clear()
                self.scenes.addItems(titles)
            self.scenes.setCurrentRow(editor.selected)
        if not slides:
            return
        words = slides[editor.selected].words
        if self.title.text() != words.title:
            self.title.setText(words.title)
            self.title.setCursorPosition(0)
        for field, text in ((self.text, words.text), (self.notes, words.notes)):
            field.setFixedHeight(theme.pixels(84))
            if field.toPlainText() != text:
                with QSignalBlocker(field):
                    field.setPlainText(text)

    def _type(self, key: str, text: str) -> None:
        self._messages.clear()
        with self._messages.catching():
            self._editor.set_words(key, text)


def _line(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    return field


def _lines(name: str) -> QPlainTextEdit:
    field = QPlainTextEdit(placeholderText=name, tabChangesFocus=True)
    field.setAccessibleName(name)
    return field
