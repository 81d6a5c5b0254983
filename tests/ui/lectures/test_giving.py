"""Lectures in the real window, and their handouts."""

import base64
import re
from dataclasses import replace
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLabel, QMessageBox, QPlainTextEdit

from hnbapp.speech.classes import places
from hnbapp.ui.lectures.views.notes_window import NotesWindow
from tests.ui.driver import clip, enrolment

LECTURE = """
format = 1
title = "<b>Today</b>"

[[scene]]
title = "Enrol"
view = "enrol"

[[scene]]
title = "Live & <i>loud</i>"
sound = "microphone"
text = "{leader} leads after {frames}."
notes = "A private remark"
question = "Will it flip?"
choices = ["Yes", "No"]
answer = "{bt_flips}"

[[scene]]
title = "Pairs"
tab = "pairwise"
example = "winner_flips"

[[scene]]
title = "Rows"
tab = "datasets"
view = "theory"
"""


@pytest.fixture
def lecture(tmp_path):
    (tmp_path / "today.toml").write_text(LECTURE, "utf-8")
    return tmp_path / "today.toml"


def words_on(widget):
    labels = [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]
    return " ".join(
        [*labels, *(each.toPlainText() for each in widget.findChildren(QPlainTextEdit) if each.isVisible())]
    )


def test_a_lecture_is_given_by_keys_gives_everything_back_and_becomes_a_handout(
    app, sound, lecture, answer_dialogs, monkeypatch, tmp_path
):
    window = app.window
    app.hear("cleo")
    app.state.cursor.go_to(33)
    run = app.state.session.run
    pairwise = window.show_page("Pairwise")
    pairwise.state.matrix.set_cell(0, 1, 0.77)
    document = pairwise.state.matrix.document
    window.open_paths([lecture])
    app.settle()
    desk = window.desk
    app.press("Shift+F5")
    speakers = window.speakers.state
    for name, voice in (("Ada", "june"), ("Ben", "carlo")):
        window.speakers.enrol_view.name.setText(name)
        app.press("Return")
        app.say(sound, enrolment(voice)[:200_000])
        app.press("Return", "E")
    speakers.cursor.set_slow_start(False)
    app.press("PgDown")
    app.say(sound, clip("carlo")[:48_000])
    frames = speakers.cursor.frame
    app.until(lambda: f"Ben leads after {frames} frames." in words_on(window))
    assert "private" not in words_on(window)
    app.press("1")
    assert window.page.title == "Pairwise" and not sound.listening
    assert "“Yes”, which is right" in words_on(window) and "1 of 1 right" in words_on(window)
    window.page.state.matrix.set_cell(0, 1, 0.11)
    app.press("PgDown", "PgDown")
    assert (desk.conductor.place, window.page.title) == (3, "Datasets")
    app.press("Esc")
    assert desk.panel.isVisible() and "private" not in words_on(window)
    app.press("Esc")
    assert window.page is pairwise and pairwise.state.matrix.document is document and pairwise.undo.undo_text
    assert (app.state.session.run, app.state.cursor.frame, app.state.editor.path) == (run, 33, None)

    answer_dialogs(tmp_path / "handout")
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    app.menu("Make a handout")
    page = (tmp_path / "handout" / "index.html").read_text("utf-8")
    text = re.sub(r'src="[^"]*"', "", page)
    assert (
        f"B leads after {frames} frames." in text
        and "Live &amp; &lt;i&gt;" in text
        and "Will it flip?" in text
    )
    assert not re.search("Ada|Ben|private|<audio|<b>|<script|http", text)
    assert not [place for place in places.recorded() if place.kind is places.EXPORT]
    desk.conductor.forget_day()
    assert not desk.conductor.day.runs


def test_scenes_are_captured_worded_reordered_and_undone(app, answer_dialogs, tmp_path):
    app.hear("amy")
    app.state.display = replace(app.state.display, log_odds=True)
    app.press("Ctrl+K")
    desk = app.window.desk
    app.window.show_page("Pairwise")
    app.click("Add this scene to my lecture")
    desk.panel.text.setPlainText("The gap is {bt_gap}.")
    app.click("↑")
    assert [slide.words.tab for slide in desk.editor.lecture.slides] == ["pairwise", "speakers"]
    app.click("Delete")
    app.press("Ctrl+Z")
    assert desk.editor.lecture.slides[0].words.text == "The gap is {bt_gap}." and not desk.is_giving
    answer_dialogs(tmp_path / "mine")
    app.click("Save")
    assert 'sound = "speaker 1"\nlog_odds = true' in (tmp_path / "mine.toml").read_text("utf-8")
    app.press("PgDown", "PgDown")
    assert desk.is_giving and app.window.speakers.state.cursor.end == app.state.cursor.end


@pytest.mark.parametrize(
    ("projector_left", "shows_notes"), [(1920, True), (0, False)], ids=["beside", "mirrored"]
)
def test_notes_go_to_the_laptop_and_never_to_a_mirrored_screen(
    app, lecture, monkeypatch, projector_left, shows_notes
):
    laptop = Mock(**{"name.return_value": "eDP-1", "geometry.return_value": QRect(0, 0, 1920, 1080)})
    projector = Mock(
        **{"name.return_value": "HDMI-1", "geometry.return_value": QRect(projector_left, 0, 1280, 720)}
    )
    projector.devicePixelRatio.return_value = 1.0
    monkeypatch.setattr(QGuiApplication, "screens", lambda: [projector, laptop])
    monkeypatch.setattr(QGuiApplication, "primaryScreen", lambda: projector)
    shown_on, filled = [], []
    monkeypatch.setattr(NotesWindow, "show_on", lambda self, screen: (shown_on.append(screen), self.show()))
    monkeypatch.setattr(app.window, "fill_screen", filled.append)
    app.window.open_paths([lecture])
    desk = app.window.desk
    desk.editor.select(1)
    desk.present()
    app.settle()
    assert (shown_on == [laptop] and filled[-1] is projector) if shows_notes else not shown_on
    assert ("private" in words_on(desk.screens.notes)) == shows_notes and "private" not in words_on(
        app.window
    )
    app.window.set_presenting(False)
    assert desk.screens.notes.isHidden()


def test_the_command_writes_slides_and_notes_and_spares_another_page(cli, qapp, lecture, tmp_path):
    folder = tmp_path / "out"
    done = cli("slides", lecture, folder, "--notes", tmp_path / "notes.html")
    assert done.status == 0, done.err
    pictures = [QImage(str(path)) for path in sorted(folder.glob("scene-*.png"))]
    assert [(each.width(), each.height()) for each in pictures] == [(1280, 720)] * 4
    page = (folder / "index.html").read_text("utf-8")
    assert len({base64.b64decode(each) for each in re.findall(r'base64,([^"]*)', page)}) == 4
    assert "Amy leads" in page and "private remark" not in page
    assert "A private remark" in (tmp_path / "notes.html").read_text("utf-8")
    assert not places.recorded(), "drawing the enrolment scene makes no class"
    (folder / "index.html").write_text("<html>My home page</html>")
    assert "another index.html" in cli("slides", lecture, folder).err
    assert "lecture:evidence" in cli("slides", "lecture:none", folder).err
