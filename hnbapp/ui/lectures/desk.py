"""The lecturer's desk: joins the open lecture, its list and its stage to the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QApplication

from hnbapp.ui.lectures import dialogs
from hnbapp.ui.lectures.screens import Screens
from hnbapp.ui.lectures.slides import Order, write_notes, write_slides
from hnbapp.ui.lectures.state.editor import LectureEditor
from hnbapp.ui.lectures.state.lecture import BUILT_IN, PREFIX
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.lectures.views.panel import LecturePanel
from hnbapp.ui.lectures.views.stage import Stage
from hnbapp.ui.recent import remember_file
from hnbapp.ui.routing import LECTURE
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.state.scenes import Volunteers
from hnbapp.ui.state.undo import UndoStack
from hnbapp.ui.widgets.basics import button
from hnbapp.ui.widgets.files import ask_folder, ask_open, ask_save

if TYPE_CHECKING:
    from hnbapp.ui.window import Window


class Desk:
    def __init__(self, window: "Window") -> None:
        self.editor = LectureEditor()
        self.messages = Messages()
        self.shows_list = False
        self._window = window
        self.panel = LecturePanel(self.editor, window.commands, self.messages)
        self.panel.scene_picked.connect(self._pick)
        self.stage = Stage(window.settings)
        self.conductor = self.stage.conductor
        self.screens = Screens(window, self.conductor)
        self._add_controls()
        self.stage.pages.speakers.state.devices.scan()
        self.editor.changed.connect(self._follow_editor)
        self.editor.opened.connect(self.conductor.forget_day)
        self.conductor.changed.connect(self._follow_conductor)
        window.context.forgetting.connect(lambda _: self.conductor.forget_day())
        self.stage.context.forgetting.connect(window.context.forgetting.emit)

    @property
    def is_giving(self) -> bool:
        return self._window.pages is self.stage.pages

    @property
    def is_busy(self) -> bool:
        return self.stage.context.loop.busy or not self.conductor.is_ready

    @property
    def choices_by_key(self) -> int:
        """Outside presenter mode, digits belong to whatever the user is typing in."""
        slide = self.conductor.slide
        return len(slide.words.choices) if slide and self.is_giving and self._window.presenting else 0

    @property
    def undo(self) -> UndoStack | None:
        """The lecture's history, if Edit > Undo is about that."""
        return (
            self.editor.undo if self.panel.isAncestorOf(QApplication.focusWidget() or self._window) else None
        )

    def toggle_list(self) -> None:
        """While presenting there is no list, so this begins or leaves the lecture."""
        if not self._window.presenting:
            self._show_list(not self.shows_list)
        elif self.is_giving:
            self.leave()
        elif self.editor.lecture.slides:
            self.give(self.editor.selected)
        else:
            self.open(PREFIX + BUILT_IN[0])

    def new(self) -> None:
        if self.may_drop_lecture():
            self.editor.new()
            self.leave()
            self._show_list(True)

    def ask_to_open(self) -> None:
        if path := ask_open(self._window, "Open a lecture", "Lectures (*.toml)"):
            self.open(str(path))

    def open(self, source: str) -> None:
        if not self.may_drop_lecture():
            return
        self._show_list(True)
        self.messages.clear()
        with self.messages.catching():
            self.editor.open(source)
            if self.editor.path:
                remember_file(self._window.settings, LECTURE, self.editor.path)
            if missing := self.editor.lecture.missing_files():
                self.messages.say("\n".join(missing), "warning")
            if self.editor.lecture.slides:
                self.give(0)

    def add_scene(self) -> None:
        self._capture(self.editor.add)

    def retake_scene(self) -> None:
        self._capture(self.editor.retake)

    def save(self) -> None:
        if self.editor.path:
            self._save_to(self.editor.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := ask_save(self._window, "Save the lecture", self.editor.lecture.title, ".toml"):
            self._save_to(path)

    def may_drop_lecture(self) -> bool:
        """Asks first if that would lose changes."""
        if not self.editor.has_unsaved_changes or not self.editor.lecture.slides:
            return True
        wants_saving = dialogs.ask_to_save(self._window)
        if wants_saving:
            self.save()
        return wants_saving is False or not self.editor.has_unsaved_changes

    def give(self, place: int) -> None:
        if not self.is_giving:
            self.conductor.volunteers = self._volunteers()
            self._window.use_pages(self.stage.pages)
        self.conductor.show(place)

    def present(self) -> None:
        self._window.set_presenting(True)
        self.give(self.editor.selected)

    def leave(self) -> None:
        if self.is_giving and self.stage.pages.may_close():
            self.conductor.stop()
            self._window.use_pages(self._window.own_pages)
            # The volunteers were enrolled through the lecture's tabs, which is no news to the user.
            self._window.speakers.state.messages.resolve("changed outside")

    def go_on(self) -> None:
        if self.is_giving and self.conductor.place is not None:
            self.conductor.go_on()
        else:
            self.give(self.editor.selected)

    def go_back(self) -> None:
        if self.is_giving:
            self.conductor.go_back()

    def predict(self, choice: int) -> None:
        self.conductor.predict(choice)

    def ask_for_handout(self) -> None:
        if self.is_giving:
            volunteers = self.conductor.volunteers
            self.leave()
        else:
            volunteers = self._volunteers()
        with_names = dialogs.ask_about_names(self._window) if volunteers.count >= 2 else False
        if with_names is None or not (folder := ask_folder(self._window, "A folder for the handout")):
            return
        self._window.speakers.state.stop_sound()
        self._show_list(True)
        order = Order(self.editor.lecture, folder, volunteers, with_names, self.conductor.day)
        with self.messages.catching(), dialogs.progress_over(self._window, "Drawing the scenes") as progress:
            write_slides(order, progress)
            self.messages.say(f"The handout is index.html, in {folder}.")

    def ask_for_notes(self) -> None:
        if path := ask_save(self._window, "Save the notes", f"{self.editor.lecture.title} notes", ".html"):
            self._show_list(True)
            with self.messages.catching():
                write_notes(self.editor.lecture, path)
                self.messages.say(f"The notes are in {path.name}. Open it in a browser to print it.")

    def arrange(self) -> None:
        """Follow the window into presenter mode or out of it."""
        presenting = self._window.presenting
        self.panel.setVisible(self.shows_list and not presenting)
        self.stage.caption.controls.setVisible(not presenting)
        self.screens.arrange(is_on_stage=presenting and self.is_giving)

    def shut_down(self) -> None:
        self.screens.shut_down()
        self.stage.shut_down()

    def _volunteers(self) -> Volunteers:
        """The user's open class or, failing that, whoever enrolled in an earlier part of the lecture."""
        editor = self._window.own_pages.speakers.state.editor
        return Volunteers(editor.path, len(editor.speakers)) if editor.path else self.conductor.volunteers

    def _add_controls(self) -> None:
        layout = self.stage.caption.controls.layout()
        assert layout
        layout.addWidget(button("Back", self.go_back, tip="The previous scene (Page Up)"))
        layout.addWidget(button("Next", self.go_on, "primary", tip="The next scene (Page Down)"))
        layout.addWidget(button("Leave", self.leave, tip="Leave the lecture, and go back to your own work"))

    def _show_list(self, shows_list: bool) -> None:
        self.shows_list = shows_list
        self.arrange()
        self._window.refresh()

    def _pick(self, place: int) -> None:
        if place >= 0 and not (self.is_giving and place == self.conductor.place):
            self.give(place)

    def _capture(self, keep: Callable[[str, Any], None]) -> None:
        page = self._window.page
        tab = page.title.lower()
        self._show_list(True)
        with self.messages.catching():
            keep(tab, TABS[tab].give(cast(Any, page).state))
            self.panel.scenes.setFocus()

    def _save_to(self, path: Path) -> None:
        self._show_list(True)
        with self.messages.catching():
            self.editor.save_to(path)
            remember_file(self._window.settings, LECTURE, path)
            self.messages.say(f"The lecture is saved in {path.name}.")

    def _follow_editor(self) -> None:
        if self.editor.lecture is not self.conductor.lecture:
            selected = self.editor.selected
            self.stage.take_lecture(self.editor.lecture)
            if not self.editor.lecture.slides:
                self.leave()
            elif self.is_giving and self.conductor.place != selected:
                self.give(selected)
        self._window.refresh()

    def _follow_conductor(self) -> None:
        place = self.conductor.place
        if (
            place is not None
            and place != self.editor.selected
            and self.conductor.lecture is self.editor.lecture
        ):
            self.editor.select(place)
        self._window.refresh()
