"""The window starts where an earlier release left off."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from hnbapp.resources import user_folder
from hnbapp.tables.preparing.roles import Role
from hnbapp.ui import theme
from tests.fake_sound import Input

TESTS = Path(__file__).parents[1]


def stored(path):
    settings = QSettings(str(path), QSettings.Format.IniFormat)
    return {key: settings.value(key) for key in settings.allKeys() if key not in ("recent", "speakers/class")}


def test_the_settings_and_class_of_1_0_open_whole_and_survive_a_restart(
    sound, start_app, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    user_folder().mkdir()
    old = shutil.copy(TESTS / "releases" / "1.0.0" / "settings.ini", tmp_path / "old.ini")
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


def test_the_settings_class_and_saved_run_of_1_2_open_whole(sound, start_app, tmp_path):
    """That release's window wrote them. In its settings, FOLDER stands for the folder that held the files."""
    shutil.copytree(TESTS / "releases" / "1.2.0", tmp_path, dirs_exist_ok=True)
    shutil.copy(TESTS.parent / "docs" / "examples" / "leaves.csv", tmp_path)
    text = (tmp_path / "settings.ini").read_text("utf-8")
    for name in ("leaves.csv", "class.hnb", "run.wav"):
        # A backslash is doubled once by JSON and once more by the INI file.
        text = text.replace(f"FOLDER/{name}", str(tmp_path / name).replace("\\", 4 * "\\"))
    user_folder().mkdir()
    for path in (tmp_path / "old.ini", user_folder() / "settings.ini"):
        path.write_text(text, "utf-8")
    sound.inputs.append(Input("USB"))
    app = start_app()
    assert theme.current().dark
    speakers = app.state.editor.speakers
    assert [(each.name, len(each.recordings)) for each in speakers] == [("Carlo", 1), ("Zoë", 2)]

    (run,) = app.state.saved_runs.present()
    app.state.play(run.path)
    app.until(lambda: app.state.session.run and app.state.session.run.models.preset.key == "paper")
    app.state.session.play_file(run.path, "run", aloud=False)
    app.settle()
    assert app.state.session.options.follow and app.headline.startswith("Carlo")
    assert app.bars["Voting"] == pytest.approx([0.792683, 0.207317], abs=1e-5)

    pairwise = app.window.show_page("Pairwise").state
    problem = pairwise.matrix.problem
    assert (pairwise.view, pairwise.matrix.extra_methods) == ("working", ["price"])
    assert problem.counts.wins[0].tolist() == [0, 2, 1, 2] and problem.priors[0] == pytest.approx(0.5)

    datasets = app.window.show_page("Datasets")
    datasets.open_path(tmp_path / "leaves.csv")
    app.settle()
    setup = datasets.state.source.setup
    assert (setup.roles, setup.missing) == ({0: Role.GROUP, 2: Role.IGNORED}, ("-999",))
    options = setup.options
    assert (options.recipe.model, options.recipe.bins) == ("aode", 5)
    assert (options.repeats, options.seed, options.wrong_share) == (2, 7, 0.1)

    app.window.close()
    old, new = stored(tmp_path / "old.ini"), stored(user_folder() / "settings.ini")
    changed = {key for key in old if old[key] != new[key]}
    # The saved run has moved to the record of places, and the others have gained fields.
    assert changed <= {"speakers/saved runs", "pairwise/problem", "datasets/files"}
