"""The window under the keyboards, menu bars and sound systems of Windows and macOS."""

import gc
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser

from hnbapp.audio import portaudio
from hnbapp.audio.microphone import Microphone
from hnbapp.report.heat_map import NAMES
from hnbapp.ui.collector import Collector
from hnbapp.ui.speakers.views.level_meter import LevelMeter
from tests.fake_sound import Input
from tests.ui.driver import clip


def test_a_change_of_microphone_is_said_once_and_the_one_in_use_is_named(app, sound, monkeypatch):
    def listen():
        app.state.messages.clear()
        app.click(app.page.toolbar.listen)
        app.say(sound, clip("carlo")[:8000])
        said = app.notice
        app.state.stop_sound()
        portaudio.settle()
        return said

    monkeypatch.setattr(portaudio, "_FRESH_SECONDS", -1)
    assert listen() == ""
    sound.plug_in(Input("USB"))
    assert "now listening to USB, and no longer to Built-in microphone" in listen()
    assert listen() == ""
    menu = app.page.toolbar.microphones
    menu.aboutToShow.emit()
    assert "USB (in use)" in [action.text() for action in menu.actions()]
    assert "USB" in app.page.toolbar.findChild(LevelMeter).toolTip()
    app.state.choose_microphone("Built-in microphone")
    assert listen() == ""
    used = [stream.device.name for stream in sound.streams]
    assert used == ["Built-in microphone", "USB", "USB", "Built-in microphone"]


@pytest.mark.parametrize("entry", ["Manual", "Keyboard shortcuts"])
def test_space_in_a_help_window_does_not_start_the_microphone(app, sound, entry):
    # As on a Mac, where the menu bar's keys work over every window that is not modal.
    for action in app.window.findChildren(QAction):
        action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
    app.menu(entry)
    text = next(each for each in app.window.findChildren(QTextBrowser) if each.window() is not app.window)
    text.activateWindow()
    text.setFocus()
    app.until(text.hasFocus)
    app.press("Space")
    assert not app.state.session.feed.listening
    assert text.verticalScrollBar().value() > 0
    app.press("Ctrl+Q")
    assert not app.window.isVisible()


def test_only_quit_about_copy_and_paste_have_a_role_in_a_macs_menus(app):
    commands, roles = app.window.commands, QAction.MenuRole
    with_roles = {commands[key].text(): commands[key].menuRole() for key in commands.table}
    assert {text: role for text, role in with_roles.items() if role != roles.NoRole} == {
        "Quit": roles.QuitRole,
        "About hnbapp": roles.AboutRole,
        "Copy": roles.TextHeuristicRole,
        "Paste": roles.TextHeuristicRole,
    }


def test_the_keypads_enter_accepts_and_records(app):
    def press_enter():
        app.page.setFocus()
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Enter, Qt.KeyboardModifier.KeypadModifier)
        app.settle()

    app.state.messages.say("Enrol Ada?", "info", ("Enrol", lambda: app.state.begin_enrolment("Ada")))
    press_enter()
    assert app.state.view == "enrol"
    press_enter()
    assert app.state.take.recording
    press_enter()
    assert not app.state.take.recording


def test_a_macs_delete_key_removes_a_class_from_the_matrix(app):
    editor = app.window.show_page("Pairwise").problem_card.editor
    editor.state.add_class()
    names = list(editor.state.problem.names)
    editor.select(0, NAMES)
    editor.setFocus()
    app.press("Backspace")
    assert list(editor.state.problem.names) == names[1:]


def test_old_objects_are_passed_over_while_sound_runs_and_collected_afterwards(sound):
    class Cycle:
        def __init__(self):
            self.itself = self

    collector = Collector()
    collector.timer.stop()
    old = weakref.ref(Cycle())
    microphone = Microphone()
    portaudio.settle()
    try:
        collector.check()
        new = weakref.ref(Cycle())
        collector.check()
        gc.collect()
        assert old() and not new()
    finally:
        microphone.close()
        portaudio.settle()
        collector.check()
    gc.collect()
    assert not old()
