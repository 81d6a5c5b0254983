"""The window starts where release 1.0.0 left off."""

import shutil
from pathlib import Path

from PySide6.QtCore import QSettings

from hnbapp.resources import user_folder
from hnbapp.ui import theme
from tests.fake_sound import Input

TESTS = Path(__file__).parents[1]


def stored(path):
    settings = QSettings(str(path), QSettings.Format.IniFormat)
    return {key: settings.value(key) for key in settings.allKeys() if key not in ("recent", "speakers/class")}


def test_its_settings_and_class_open_whole_and_survive_a_restart(sound, start_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user_folder().mkdir()
    old = shutil.copy(TESTS / "release_1_0" / "settings.ini", tmp_path / "old.ini")
    new = shutil.copy(old, user_folder() / "settings.ini")
    shutil.copy(TESTS / "classes" / "format-1.hnb", "old.hnb")
    sound.inputs.append(Input("USB"))
    app = start_app()
    assert theme.current().dark
    assert [speaker.name for speaker in app.state.editor.speakers] == ["John", "<b>Zoë</b>"]
    app.click("Listen")
    assert sound.stream.device.name == "USB"
    pairwise = app.window.show_page("Pairwise").state
    assert (pairwise.view, pairwise.matrix.problem.names[0]) == ("simulation", "Zoë, the first")
    app.window.close()
    assert stored(old).items() <= stored(new).items()
