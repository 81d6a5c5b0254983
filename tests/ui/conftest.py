import gc

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFileDialog

from hnbapp.audio import microphone
from hnbapp.ui import theme
from hnbapp.ui.app import open_window
from hnbapp.ui.page import Context
from hnbapp.ui.settings import Settings
from tests.fake_sound import FakeSound
from tests.ui.driver import Driver

# Offscreen on Windows nothing answers to this name, and Qt would take the first font that it finds.
QFont.insertSubstitution("Sans Serif", "DejaVu Sans")


@pytest.fixture(autouse=True, scope="module")
def quick_collections():
    """The collection after each test passes over what was there before, such as every imported module."""
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(autouse=True)
def themed(qapp):
    theme.apply(theme.LIGHT)
    # As in the app, Qt objects are collected only on the GUI thread.
    gc.disable()
    yield
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()


@pytest.fixture
def show_page(qtbot):
    """``show_page(SomePage)`` shows a tab alone, and afterwards fails the test if it leaks a timer."""
    pages = []

    def show(page_class, context=None):
        page = page_class(context or Context(Settings()))
        page.resize(1280, 660)
        page.show()
        page.activateWindow()
        qtbot.waitExposed(page)
        pages.append(page)
        return page

    yield show
    for page in pages:
        page.shut_down()
        page.context.loop.shut_down()
        page.close()
        running = [t for t in page.findChildren(QTimer) if t.isActive() and not t.isSingleShot()]
        page.deleteLater()
        assert not running


@pytest.fixture
def answer_dialogs(monkeypatch):
    """``answer_dialogs(path, ...)`` makes every file dialog return those paths."""

    def answer(*paths):
        names = [str(path) for path in paths]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (names[0], ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (names[0], ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: names[0])

    return answer


@pytest.fixture
def sound(monkeypatch):
    # A test speaks in bursts, with waits between that a real microphone would never leave.
    monkeypatch.setattr(microphone, "_WATCHDOG_SECONDS", 60)
    return FakeSound(monkeypatch)


@pytest.fixture
def start_app(qtbot):
    """``start_app()`` opens the whole window; afterwards the test fails if it leaks a timer."""
    drivers = []

    def start(path=None):
        drivers.append(Driver(qtbot, open_window(path)))
        drivers[-1].settle()
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.window.close()
        running = [t for t in driver.window.findChildren(QTimer) if t.isActive() and not t.isSingleShot()]
        driver.window.deleteLater()
        assert not running


@pytest.fixture
def app(sound, start_app):
    return start_app()
