"""Works the window as a user would."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from hnbapp.audio.files import read_audio
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from tests.sound_files import clip_path, enrolment_path

PATIENCE_MS = 60_000


@cache
def clip(key):
    return read_audio(clip_path(key))


@cache
def enrolment(key):
    return read_audio(enrolment_path(key))


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.page, self.state = window.speakers, window.speakers.state
        self.state.cursor.set_slow_start(False)
        window.activateWindow()
        qtbot.waitExposed(window)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        def idle():
            desk = self.window.desk
            return not (self.window.context.loop.busy or (desk and desk.is_busy))

        self.qtbot.wait(10)
        self.until(idle)
        self.qtbot.wait(10)

    def click(self, button):
        """A button, or the text of a visible one."""
        if isinstance(button, str):
            buttons = self.window.findChildren(QAbstractButton)
            button = next(each for each in buttons if each.isVisible() and each.text() == button)
        assert button.isVisible() and button.isEnabled()
        left = button.rect().center()
        left.setX(min(left.x(), 8))
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=left)
        self.settle()

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.settle()

    def choose(self, box, text):
        index = box.findText(text)
        assert index >= 0
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def menu(self, name):
        commands = self.window.commands
        commands[
            next(key for key, each in commands.table.items() if each.title.rstrip("…") == name)
        ].trigger()
        self.settle()

    def run(self, key):
        """Choose one of the Speakers tab's commands from its menu."""
        assert self.page.commands[key].isEnabled()
        self.page.commands[key].trigger()
        self.settle()

    def hear(self, key):
        """Weigh a whole sample clip at once."""
        self.state.session.play_file(clip_path(key), key, aloud=False)
        self.settle()

    def say(self, sound, samples):
        sound.speak(samples)
        # One long wait could be used up by weighing the sound, with no time left to draw it.
        for _ in range(3):
            self.qtbot.wait(round(1000 * TICK_SECONDS) + 5)

    def enrol(self, sound, name, key):
        self.click(self.page.class_panel.enrol)
        self.page.enrol_view.name.setText(name)
        self.click("Record")
        self.say(sound, enrolment(key))
        self.click("Stop")
        self.click("Done")

    @property
    def headline(self):
        return self.page.evidence.headline.text.headline

    @property
    def sure_of(self):
        """The headline, once it is sure."""
        said = self.page.evidence.headline.text
        return None if said.colour is None else said.headline

    @property
    def notice(self):
        return self.page.notice.text

    @property
    def bars(self):
        return {trace.title: trace.shares for trace in self.page.evidence.evidence.traces}

    @property
    def listed(self):
        speakers = self.page.class_panel.list
        return [speakers.item(row).text() for row in range(speakers.count())]
