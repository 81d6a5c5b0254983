import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from hnbapp.errors import MachineError
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.ui.speakers.state.editor import own_class_path
from tests.sound_files import VOICES, enrolment_path
from tests.ui.driver import clip, enrolment


def stored(path=None):
    return {s.name: len(s.recordings) for s in ClassFile.open(path or own_class_path()).speakers()}


def hand_in(path, name, key):
    ClassFile.create(path).add(name, "home", encode(clip(key)))
    return path


def start_recording(app, name):
    app.press("E")
    QTest.keyClicks(QApplication.focusWidget(), name)
    app.press("Return")


def test_two_speakers_enrol_and_are_told_apart(app, sound):
    start_recording(app, "Ada Lovelace")
    app.say(sound, enrolment("june"))
    assert app.page.enrol_view.status.text() == "That is enough. Press Stop."
    app.press("Space")
    assert stored() == {"Ada Lovelace": 1}
    app.click("Listen back")
    app.until(lambda: sound.outputs)
    app.click("Done")
    app.enrol(sound, "Ben", "carlo")
    assert app.listed == ["Ada Lovelace", "Ben"]
    app.press("Space")
    app.say(sound, clip("carlo"))
    assert app.headline.endswith("Ben")
    assert all(shares[1] > 0.6 for shares in app.bars.values())


def test_redo_replaces_a_recording_and_more_can_be_added(app, sound):
    start_recording(app, "Ada")
    for button, samples in (
        ("Record again", clip("carlo")),
        ("Record more", clip("june")),
        ("Done", enrolment("june")),
    ):
        app.say(sound, samples)
        app.click(app.page.enrol_view.record)
        app.click(button)
    assert stored() == {"Ada": 2}
    app.run("preset.tuned")
    for voice in VOICES:
        app.hear(voice)
        assert app.headline.lower().endswith("ada" if voice == "june" else "someone new"), voice


@pytest.mark.parametrize(("gain", "warning"), [(0.002, "Too quiet"), (8, "clipping")])
def test_a_bad_level_is_warned_of(app, sound, gain, warning):
    start_recording(app, "Ada")
    app.say(sound, np.clip(gain * clip("june"), -1, 1))
    assert warning in app.page.enrol_view.status.text()


def test_no_name_and_no_speech_are_refused_in_place(app, sound):
    start_recording(app, " ")
    assert "needs a name" in app.notice
    QTest.keyClicks(QApplication.focusWidget(), "Ada")
    app.press("Return")
    app.say(sound, np.random.default_rng(0).normal(0, 0.01, 32_000).astype(np.float32))
    app.press("Space")
    assert "no speech" in app.notice
    assert stored() == {}


@pytest.mark.parametrize("ending", ["unplugged", "closed"])
def test_a_recording_cut_short_is_kept(app, sound, ending):
    start_recording(app, "Ada")
    app.say(sound, clip("june"))
    if ending == "unplugged":
        sound.unplug()
        app.until(lambda: "unplugged" in app.notice)
        app.settle()
    else:
        app.window.close()
    assert stored() == {"Ada": 1}


def test_a_recording_that_cannot_be_saved_waits_and_is_saved_elsewhere(
    app, sound, monkeypatch, answer_dialogs, tmp_path
):
    def full(*_):
        raise MachineError("The disk is full.")

    start_recording(app, "Ada")
    app.say(sound, clip("june"))
    with monkeypatch.context() as patch:
        patch.setattr(ClassFile, "add", full)
        app.press("Space")
    assert app.notice == "The disk is full. The recording of Ada is not saved yet."
    answer_dialogs(tmp_path / "stick.hnb")
    app.click("Save as…")
    assert stored(tmp_path / "stick.hnb") == {"Ada": 1}


def test_a_folder_imports_past_its_bad_files_and_undoes_as_one(app, answer_dialogs, tmp_path):
    for name, key in (("Ada", "june"), ("Ben", "carlo")):
        (tmp_path / "lab" / name).mkdir(parents=True)
        shutil.copy(enrolment_path(key), tmp_path / "lab" / name)
    (tmp_path / "lab" / "Ada" / "blank.wav").touch()
    answer_dialogs(tmp_path / "lab")
    app.run("import_folder")
    assert app.listed == ["Ada", "Ben"]
    assert "blank.wav is empty" in app.notice
    app.menu("Undo")
    assert (app.listed, stored()) == ([], {})
    app.menu("Redo")
    assert stored() == {"Ada": 1, "Ben": 1}


def test_rename_and_remove_with_undo(app, sound):
    app.enrol(sound, "Ada", "june")
    app.enrol(sound, "Ben", "carlo")
    speakers = app.page.class_panel.list

    def rename(name):
        speakers.setFocus()
        speakers.setCurrentRow(0)
        app.press("F2")
        QTest.keyClicks(QApplication.focusWidget(), name)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        app.settle()

    rename("ben")
    assert "already has a speaker called Ben" in app.notice
    rename("Grace Hopper")
    assert app.state.session.names == ["Grace Hopper", "Ben"]
    app.press("Del")
    assert (stored(), app.state.session.colours) == ({"Ben": 1}, [1])
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (app.listed, app.state.session.colours) == (["Ada", "Ben"], [0, 1])


def test_the_last_class_reopens_and_a_damaged_one_gives_way_to_the_samples(app, sound, start_app):
    app.enrol(sound, "Ada", "june")
    app.window.close()
    again = start_app()
    assert again.listed == ["Ada"]
    again.window.close()
    own_class_path().write_bytes(damaged := own_class_path().read_bytes()[:9000])
    third = start_app()
    assert "damaged" in third.notice
    assert third.listed[0] == "Amy"
    assert own_class_path().read_bytes() == damaged


def test_new_save_as_and_recent(app, sound, answer_dialogs, tmp_path):
    answer_dialogs(tmp_path / "monday")
    app.menu("New class")
    app.enrol(sound, "Ada", "june")
    answer_dialogs(tmp_path / "R&D.hnb")
    app.menu("Save as")
    assert stored(tmp_path / "monday.hnb") == stored(tmp_path / "R&D.hnb") == {"Ada": 1}
    recent = app.window.menus.recent
    recent.aboutToShow.emit()
    assert recent.actions()[0].text().startswith("R&&D.hnb")
    recent.actions()[1].trigger()
    app.settle()
    assert app.state.editor.path == tmp_path / "monday.hnb"


def test_hand_ins_merge_and_forget_everyone_leaves_nothing(app, answer_dialogs, tmp_path):
    answer_dialogs(hand_in(tmp_path / "s1.hnb", "Sam", "june"), hand_in(tmp_path / "s2.hnb", "Sam", "carlo"))
    app.menu("Merge class files")
    assert app.listed == ["Sam", "Sam (s2)"]
    app.hear("june")
    app.menu("Forget everyone")
    assert stored() == {"Sam": 1, "Sam (s2)": 1}
    app.click("Forget everyone")
    assert own_class_path().stat().st_size < 40_000
    assert b"Sam" not in own_class_path().read_bytes()
    assert (app.state.session.run, len(app.page.undo)) == (None, 0)


def test_two_windows_on_one_class_both_keep_their_work(app, sound, start_app):
    app.enrol(sound, "Ada", "june")
    app.window.settings.flush()
    other = start_app()
    other.enrol(sound, "Ben", "carlo")
    app.until(lambda: app.listed == ["Ada", "Ben"])
    assert "another window" in app.notice


def test_the_first_volunteer_does_not_inherit_what_the_sample_class_heard(app, sound):
    app.hear("cori")
    app.enrol(sound, "Ada", "june")
    assert app.headline == "Who is speaking?"


def test_the_checks_advice_stays_in_view_beside_a_long_name(app, sound):
    app.enrol(sound, "Wolfeschlegelsteinhausen-Bergerdorff " * 2, "june")
    app.run("check")
    table = app.page.check.table
    assert table.sheet.rows
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_the_check_says_who_needs_more(app, sound, answer_dialogs, tmp_path):
    app.enrol(sound, "Ada", "june")
    answer_dialogs(hand_in(tmp_path / "ben.hnb", "Ben", "carlo"))
    app.menu("Merge class files")
    app.run("check")
    (name, _, _, advice), ada = app.page.check.table.sheet.rows
    assert (name, ada[-1], app.page.check.summary.text()) == ("Ben", "Ready.", "1 of 2 could do better")
    assert "s of speech" in advice


def test_the_bins_fill_as_one_speaks_and_a_clipped_recording_is_named_at_once(app, sound):
    app.enrol(sound, "Ada", "june")
    start_recording(app, "Ben")
    view, counted = app.page.enrol_view, []
    for half in np.array_split(np.clip(12 * enrolment("carlo"), -1, 1), 2):
        app.say(sound, half)
        counted.append(view.histograms[0].histograms.heights[:, -1].sum())
        assert counted[-1] == pytest.approx(app.state.take.frames, abs=20)
    assert (counted[1] > 1.5 * counted[0], view.map.clouds.names) == (True, ["Ada", "Ben"])
    app.press("Space")
    assert "clip" in view.advice.text()
    app.click("Done")
    app.run("check")
    assert "clip" in app.page.check.table.sheet.rows[0][-1]


def test_quitting_asks_while_a_recording_is_unsaved(app, sound, monkeypatch):
    start_recording(app, "Ada")
    app.say(sound, clip("june"))
    own_class_path().rename(own_class_path().with_name("moved.hnb"))
    app.press("Space")
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Cancel)
    assert not app.window.close()
    own_class_path().with_name("moved.hnb").rename(own_class_path())
    app.click("Try again")
    assert stored() == {"Ada": 1} and app.window.close()
