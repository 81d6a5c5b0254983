"""Each way of saving in the window, against each kind of open file and against a full disk."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from hnbapp.errors import HnbError
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.ui.routing import page_for
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.files import ask_save
from hnbapp.ui.widgets.notice import Notice
from tests.full_disk import contents_of, file_size_limit
from tests.sound_files import clip, write

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests" / "classes" / "format-1.hnb"


def ways_of_saving(app):
    """By the suffix of what each writes."""
    pairwise, datasets = app.window.show_page("Pairwise"), app.window.pages.page_of("Datasets")
    exporter = next(
        each for each in pairwise.findChildren(Exporter) if each.visible and len(each.actions) > 2
    )
    exports = {action.text(): action.trigger for action in exporter.actions}
    return [
        (".hnb", app.state.files.ask_to_create),
        (".hnb", app.page.save_as),
        (".wav", app.page.commands["save_run"].trigger),
        (".html", app.window.commands["file.report"].trigger),
        (".csv", pairwise.save_as),
        (".csv", datasets.save_as),
        (".csv", exports["Save numbers as CSV…"]),
        (".png", exports["Save as PNG…"]),
        (".svg", exports["Save as SVG…"]),
    ]


def complaint(app, save):
    """What the window says against it. An error that escapes is shown by the app's last resort."""
    notices = app.window.findChildren(Notice)
    for notice in notices:
        notice.clear()
    with app.qtbot.capture_exceptions() as escaped:
        save()
        app.settle()
    errors = [str(error) for _, error, _ in escaped if isinstance(error, HnbError)]
    assert len(errors) == len(escaped)
    return " ".join(errors + [notice.text for notice in notices])


def test_no_way_of_saving_harms_an_open_file_or_an_earlier_one(app, answer_dialogs, tmp_path):
    folder = tmp_path / "work"
    played = write(folder / "played.wav", clip("june", 1))
    open_class = shutil.copy(FORMAT_1, folder / "class.hnb")
    matrix = shutil.copy(ROOT / "docs" / "examples" / "matrix.csv", folder / "matrix.csv")
    tables = [folder / name for name in ("table.csv", "query.csv", "pairs.csv", "several/one.csv")]
    for table in tables:
        table.parent.mkdir(exist_ok=True)
        table.write_text(
            "size,class\n" + "".join(f"{row % 2 + row / 99},{'ab'[row % 2]}\n" for row in range(40))
        )
    pairwise, datasets = (app.window.pages.page_of(title).state for title in ("Pairwise", "Datasets"))
    app.window.open_paths([open_class])
    app.settle()
    app.state.play(played)
    pairwise.open_table(tables[2])
    pairwise.open(matrix)
    pairwise.show("compare")
    datasets.open_several([str(folder / "several")])
    datasets.open(str(tables[0]))
    app.until(lambda: not datasets.source.opening)
    datasets.open_query(tables[1])
    # This view has something to save, and trains nothing.
    datasets.show("theory")
    app.settle()
    app.until(lambda: app.state.session.run is not None and app.page.commands["save_run"].isEnabled())

    before = contents_of(folder)
    for _, save in ways_of_saving(app):
        for path in (open_class, played, matrix, *tables):
            answer_dialogs(path)
            # Saving a class as itself has nothing to do.
            if (save, path) != (app.page.save_as, open_class):
                said = complaint(app, save)
                assert f"would overwrite {path.name}, which is in use" in said or "ends in .wav" in said
    assert contents_of(folder) == before

    for suffix, save in ways_of_saving(app):
        earlier = folder / f"earlier{suffix}"
        earlier.write_text("earlier")
        before = contents_of(folder)
        answer_dialogs(earlier)
        # A run is first entered in the app's record of voices, which must have room.
        with file_size_limit(2000 if suffix == ".wav" else 20):
            assert earlier.name in complaint(app, save)
        assert contents_of(folder) == before


def test_the_sample_class_on_a_full_disk_leaves_the_class_that_was_there(app, answer_dialogs, tmp_path):
    answer_dialogs(earlier := shutil.copy(FORMAT_1, tmp_path / "earlier.hnb"))
    with file_size_limit(300_000):
        assert "earlier.hnb" in complaint(app, app.page.save_as)
    assert earlier.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    ("typed", "expected"), [("Physics 2.1", "Physics 2.1.hnb"), ("lab", "lab.hnb"), ("lab.HNB", "lab.HNB")]
)
def test_a_typed_name_gets_its_suffix(qtbot, answer_dialogs, tmp_path, typed, expected):
    answer_dialogs(tmp_path / typed)
    assert ask_save(QWidget(), "Save", "class", ".hnb") == tmp_path / expected


def test_the_completed_name_is_replaced_only_after_a_question(qtbot, answer_dialogs, tmp_path, monkeypatch):
    (path := tmp_path / "lab.hnb").touch()
    answer_dialogs(tmp_path / "lab")
    for answer, expected in [(QMessageBox.StandardButton.No, None), (QMessageBox.StandardButton.Yes, path)]:
        monkeypatch.setattr(QMessageBox, "exec", lambda _, answer=answer: answer)
        assert ask_save(QWidget(), "Save", "class", ".hnb") == expected


def test_a_class_is_known_by_its_content(tmp_path):
    ClassFile.create(tmp_path / "Physics 2.1")
    (tmp_path / "Marks 2.1").write_text("name,mark\n")
    assert page_for(tmp_path / "Physics 2.1", "Datasets") == "Speakers"
    assert page_for(tmp_path / "Marks 2.1", "Speakers") == "Datasets"
