"""Forget everyone erases what the app wrote, and names whatever it left."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMenu

from hnbapp import Speakers, saving
from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.resources import error_log, user_folder
from hnbapp.speech.classes import class_store, places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.ui.recent import recent_files, remember_file
from hnbapp.ui.settings import Settings
from hnbapp.ui.speakers.state.editor import own_class_path
from tests.sound_files import speech, write
from tests.ui.speakers.bare_tab import BareTab

FORMAT_1 = Path(__file__).parent / "format-1"
NAME = "Adalberta"


@pytest.fixture
def window():
    """Opens a window that trains no models."""
    tabs = []

    def open_window(store=None):
        tabs.append(BareTab(opens=False, store=store))
        tabs[-1].state.trainer.jobs.shut_down()
        return tabs[-1]

    yield open_window
    for tab in tabs:
        tab.close()


def enrolled(tab, path=None):
    if path:
        tab.state.editor.create(path)
        tab.loop.settle()
    tab.enrol(NAME, speech("june", 2))
    return tab.state.editor.path


def leave_for_the_samples(tab):
    tab.state.files.open_sample()
    tab.loop.settle()


def save_run(tab, path, voice="june"):
    tab.dialogs.save_file.return_value = path
    tab.state.saved_runs.ask_to_save(speech(voice, 1), "paper", follow=True)
    tab.loop.settle()
    return path


def question(tab):
    """Each listed file's name, and whether it is ticked."""
    forgetting = tab.state.forgetting
    forgetting.ask()
    tab.loop.settle()
    return {holder.path.name: holder in forgetting.ticked for holder in forgetting.question.holders}


def holding_the_name(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and NAME.encode() in path.read_bytes()]


def test_every_class_that_the_app_wrote_is_erased_wherever_it_is(window, tmp_path, cli):
    tab = window()
    enrolled(tab, tmp_path / "monday.hnb")
    tab.state.files.save_as(tmp_path / "copy.hnb")
    leave_for_the_samples(tab)
    cli("enroll", tmp_path / "typed.hnb", NAME, write(tmp_path / "a.flac", speech("june", 2)))
    cli("merge", tmp_path / "merged.hnb", tmp_path / "typed.hnb")
    Speakers(tmp_path / "python.hnb").enroll(NAME, speech("june", 2), RATE)
    error_log().write_text(f"KeyError: '{NAME}'")
    everything = holding_the_name(tmp_path)
    assert len(everything) == 6 and question(tab) == dict.fromkeys(everything, True)
    tab.forget()
    assert tab.message.startswith("Erased: ") and all(name in tab.message for name in everything)
    assert (holding_the_name(tmp_path), places.recorded()) == ([], [])
    tab.forget()
    assert tab.message.startswith("The app holds no voices of yours.")


def test_a_class_that_was_only_opened_is_offered_and_is_named_if_it_stays(window, tmp_path):
    tab, theirs = window(), shutil.copy(Path(__file__).parents[2] / "classes" / "format-1.hnb", tmp_path)
    tab.state.files.open(Path(theirs))
    leave_for_the_samples(tab)
    assert question(tab) == {"format-1.hnb": False}
    tab.forget()
    assert f"Left as it was: {theirs}" in tab.message and ClassFile.open(Path(theirs)).speakers()
    tab.forget(everything=True)
    assert not ClassFile.open(Path(theirs)).speakers()


@pytest.mark.parametrize("damage", ["cut", "header", "tree"])
def test_a_damaged_class_is_erased(window, tmp_path, damage):
    tab = window()
    content = bytearray(enrolled(tab).read_bytes())
    leave_for_the_samples(tab)
    if damage == "cut":
        del content[-4096:]
    else:
        start = 0 if damage == "header" else 8 * 4096
        content[start : start + 16] = bytes(16)
    own_class_path().write_bytes(content)
    tab.forget()
    assert tab.message.startswith("Erased: every voice in My class.hnb.")
    assert not holding_the_name(tmp_path) and own_class_path().stat().st_size < 40_000
    assert ClassFile.open(own_class_path()).speakers() == []


def test_a_locked_class_is_named_and_can_be_erased_later(window, tmp_path, monkeypatch):
    monkeypatch.setattr(class_store, "_WAIT_SECONDS", 0)
    tab = window()
    enrolled(tab)
    leave_for_the_samples(tab)
    with closing(sqlite3.connect(own_class_path())) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        tab.forget()
    assert tab.message.startswith("Not erased: My class.hnb is in use")
    assert tab.state.messages.current.kind == "error"
    tab.forget()
    assert not holding_the_name(tmp_path)


def test_a_run_is_followed_when_renamed_and_named_when_changed_or_gone(window, tmp_path):
    tab, stick = window(), tmp_path / "stick"
    stick.mkdir()
    (tmp_path / "elsewhere").mkdir()
    plain = save_run(tab, tmp_path / "plain.wav")
    assert read_audio(plain) == pytest.approx(speech("june", 1), abs=1e-6)
    save_run(tab, stick / "away.wav")
    stick.rename(tmp_path / "unplugged")
    for folder in ("renamed", "tagged", "moved"):
        (tmp_path / folder).mkdir()
    save_run(tab, tmp_path / "renamed" / "old.wav").rename(tmp_path / "renamed" / "new.wav")
    save_run(tab, tmp_path / "moved" / "moved.wav").rename(tmp_path / "elsewhere" / "moved.wav")
    with save_run(tab, tmp_path / "tagged" / "tagged.wav").open("ab") as tagged:
        tagged.write(b"id3 \0\0\0\0")
    assert question(tab) == {"plain.wav": True, "new.wav": True, "tagged.wav": False}
    tab.forget()
    unreachable, moved, left, erased = tab.message.splitlines()
    assert "away.wav" in unreachable and "moved.wav" in moved and "tagged.wav" in left
    assert erased.startswith("Erased: plain.wav, new.wav.") and "old.wav" not in tab.message
    (tmp_path / "unplugged").rename(stick)
    tab.forget(everything=True)
    assert [path.parent.name for path in tmp_path.rglob("*.wav")] == ["elsewhere"]


def test_a_renamed_run_is_still_known_after_its_old_name_is_used_again(window, tmp_path):
    tab = window()
    save_run(tab, tmp_path / "run.wav").rename(tmp_path / "first.wav")
    save_run(tab, tmp_path / "run.wav", "carlo")
    tab.forget()
    assert tab.message.startswith("Erased: run.wav, first.wav.") and not list(tmp_path.glob("*.wav"))


def test_a_folder_that_is_gone_for_good_is_named_until_the_user_says_so(window, tmp_path):
    tab = window()
    (tmp_path / "old").mkdir()
    save_run(tab, tmp_path / "old" / "run.wav")
    shutil.rmtree(tmp_path / "old")
    tab.forget()
    dict(tab.state.messages.current.remedies)["Stop looking there"]()
    tab.forget()
    assert tab.message.startswith("The app holds no voices of yours.")


def test_what_a_killed_program_left_is_erased(window, tmp_path):
    tab, path = window(), tmp_path / "monday.hnb"
    content = enrolled(tab, path).read_bytes()
    leave_for_the_samples(tab)
    with saving.draft_beside(path) as draft:
        pass
    draft.parent.mkdir()
    draft.write_bytes(content)
    path.rename(f"{path}-journal")
    tab.forget()
    assert not holding_the_name(tmp_path)


def test_a_run_that_is_saved_while_quitting_is_listed(window, tmp_path):
    tab = window()
    tab.state.files.import_files(NAME, [write(tmp_path / "a.flac", speech("june", 2))])
    tab.dialogs.save_file.return_value = tmp_path / "run.wav"
    tab.state.saved_runs.ask_to_save(speech("june", 1), "paper", follow=False)
    tab.close()
    assert question(window())["run.wav"]


def test_another_window_drops_its_sound_and_its_undo(window, tmp_path):
    first, second = window(), window()
    enrolled(second)
    second.state.editor.remove(second.state.editor.speakers[0])
    second.state.session.hear(speech("june", 1))
    second.state.session.kept = "a kept run"
    save_run(second, tmp_path / "run.wav")
    first.forget()
    second.loop.advance(1)
    second.loop.settle()
    session = second.state.session
    assert (session.kept, session.hearing.audio.end, second.undo.undo_text) == (None, 0, "")
    assert "another window" in second.message and not (tmp_path / "run.wav").exists()


def test_a_class_that_is_left_keeps_its_undo(window, tmp_path):
    tab = window()
    enrolled(tab)
    save_run(tab, tmp_path / "run.wav")
    question(tab)
    forgetting = tab.state.forgetting
    forgetting.tick([holder for holder in forgetting.ticked if holder.is_class], False)
    forgetting.erase_ticked()
    tab.loop.settle()
    assert (tab.undo.undo_text, holding_the_name(tmp_path)) == ("enrolment", ["My class.hnb"])


def test_a_run_is_not_saved_unlisted_but_an_enrolment_goes_on(window, tmp_path):
    tab = window()
    user_folder().mkdir(exist_ok=True)
    (user_folder() / "places").write_text("in the way")
    assert not save_run(tab, tmp_path / "run.wav").exists() and "Cannot write" in tab.message
    enrolled(tab, tmp_path / "monday.hnb")
    assert "Forget everyone will not know of monday.hnb" in tab.state.take.advice[0]


def test_the_run_and_the_classes_of_release_1_2_are_carried_over(window, tmp_path, monkeypatch):
    """That release wrote both files. Only the folder was then taken out of the paths in the settings."""
    monkeypatch.chdir(tmp_path)
    user_folder().mkdir()
    shutil.copy(FORMAT_1 / "settings.ini", user_folder())
    shutil.copy(FORMAT_1 / "run.wav", tmp_path)
    shutil.copy(Path(__file__).parents[2] / "classes" / "format-1.hnb", "monday.hnb")
    window(Settings())
    tab = window(Settings())
    (run,) = tab.state.saved_runs.present()
    assert (run.path, run.preset, run.follow) == (tmp_path / "run.wav", "paper", True)
    assert read_audio(run.path) == pytest.approx(speech("june", 0.5, start=1), abs=1e-4)
    assert question(tab) == {"monday.hnb": False, "run.wav": True}


def test_the_records_first_format_is_read(tmp_path):
    places.note(places.Place(tmp_path / "run.wav", places.RUN))
    (entry,) = (user_folder() / "places").iterdir()
    shutil.copy(FORMAT_1 / "place.json", entry)
    entry.with_name("torn.json").write_text('{"format": 1, "pa')
    details = {"preset": "paper", "follow": True}
    assert places.recorded() == [places.Place(Path("run.wav"), places.RUN, ("ab",), details, ("cd",))]


def test_names_leave_the_settings_though_the_pairwise_tab_is_not_open(window, tmp_path):
    tab = window(settings := Settings())
    enrolled(tab)
    settings.put("pairwise/problem", {"names": [NAME.upper(), "Speaker 1", "Oak"]})
    remember_file(settings, "Speakers", save_run(tab, tmp_path / f"{NAME}.wav"))
    tab.forget()
    settings.flush()
    assert settings.get("pairwise/problem", {}) == {"names": ["Speaker 2", "Speaker 1", "Oak"]}
    assert (recent_files(settings), holding_the_name(tmp_path)) == ([], [])
    assert "Pairwise" in tab.message


def test_the_window_asks_first_names_its_exports_and_gives_the_users_matrix_back(
    app, sound, answer_dialogs, tmp_path
):
    app.enrol(sound, NAME, "june")
    app.enrol(sound, "Benedikt", "carlo")
    app.hear("june")
    answer_dialogs(tmp_path / "numbers.csv")
    app.window.menus.export.aboutToShow.emit()
    exports = app.window.menus.export.findChild(QMenu).actions()
    next(action for action in exports if "CSV" in action.text()).trigger()
    pairwise = app.window.show_page("Pairwise")
    pairwise.state.open(",Oak,Elm\nOak,,0.7\nElm,0.3,")
    pairwise.state.open(f",{NAME},Benedikt\n{NAME},,0.9\nBenedikt,0.1,")
    assert pairwise.state.matrix.problem.names == (NAME, "Benedikt")
    app.menu("Forget everyone")
    app.click("Cancel")
    assert app.listed == [NAME, "Benedikt"]
    app.menu("Forget everyone")
    app.click("Erase 1 of 2")
    assert "numbers.csv" in app.notice.splitlines()[0]
    assert (pairwise.state.matrix.problem.names, len(pairwise.undo)) == (("Oak", "Elm"), 0)
    app.click("Show what is left…")
    app.click("Tick all")
    app.click("Forget everyone")
    app.window.close()
    assert not holding_the_name(tmp_path)
