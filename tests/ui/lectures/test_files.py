"""Reading, editing and saving lecture files."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from hnbapp.errors import InputError
from hnbapp.resources import DOCS
from hnbapp.ui.datasets.state.scene import DatasetsScene
from hnbapp.ui.lectures.state.captions import filled, right_choice
from hnbapp.ui.lectures.state.editor import LectureEditor
from hnbapp.ui.lectures.state.lecture import WORD_KEYS, parse_lecture
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.speakers.state.scene import SpeakersScene

FORMAT_1 = Path(__file__).with_name("format-1.toml")
TEXT = FORMAT_1.read_text("utf-8")


def opened(path):
    editor = LectureEditor()
    editor.open(str(path))
    return editor


def test_a_lecture_of_format_1_is_given_as_it_was_written(stage):
    stage.open(str(FORMAT_1))
    first = stage.show(0)
    assert re.fullmatch(r"After one frame, \w+ leads with \d+ %\.", first.text)
    assert first.choices == ("Amy", "Bob")
    stage.conductor.predict(0)
    second = stage.settle()
    assert second.reveal == "The room said “Amy”. The answer is “Bob”." and second.text.startswith(
        "Bob, after"
    )
    assert stage.conductor.score == "The room has 0 of 1 right"
    assert (stage.show(2).text, stage.show(3).text) == ("Rock", "3 classes")


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("Week 3", "Café").encode("cp1252"),
        TEXT.replace('tab = "pairwise"', 'Tab = "Pairwise"').replace("view =", "VIEW =").encode(),
        TEXT.replace("format = 1", "").encode(),
        TEXT.replace("format = 1", 'format = "1"').encode(),
    ],
    ids=["windows", "utf-16", "cp1252", "letter case", "no format", "quoted format"],
)
def test_a_file_as_people_save_it_is_the_same_lecture(content, tmp_path):
    (tmp_path / "typed.toml").write_bytes(content)
    assert opened(tmp_path / "typed.toml").lecture == opened(FORMAT_1).lecture


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('[[scene]]\n[[scene]]\ntitel = "x"', "Scene 2: .*Did you mean “title”"),
        ('[[scene]]\ntext = "{leeder}"', "Did you mean “leader”"),
        ('[[scene]]\ntab = "pairwise"\ntext = "{leader}"', "no measure"),
        ("[[scene]]\ntitle = “Curly”", "straight quotation marks"),
        ('[[scene]]\nrecording = "C:\\Users\\me.wav"', "with / between"),
        ('[scene]\ntitle = "x"', "two brackets"),
        ('[[scene]]\nview = "bays"', "Did you mean “bayes”"),
        ("[[scene]]\nk = nan", "from 1 to 1000"),
        ('[[scene]]\nplay = "yes"', "true or false"),
        ('[[scene]]\nstep = 1\nfeature = "pitch"', "Step 1 has no “pitch”"),
        ('[[scene]]\nchoices = ["a", "b"]\nanswer = 3', "2 choices"),
        ('[[scene]]\nchoices = ["a", "b"]\nanswer = "c"', "not one of the choices"),
        ('[[scene]]\ntab = "pairwise"\npairs = [[0.5, 0.2], [0.8]]', "2 rows of 2"),
        ("format = 2", "newer hnbapp"),
        ("[[scene]]\n" * 201, "at most 200"),
    ],
)
def test_a_mistake_is_named_and_the_open_lecture_stays(lines, cause, tmp_path):
    editor = opened(FORMAT_1)
    (tmp_path / "bad.toml").write_text(lines, "utf-8")
    with pytest.raises(InputError, match=cause):
        editor.open(str(tmp_path / "bad.toml"))
    assert editor.path == FORMAT_1


def test_nothing_in_a_caption_is_run():
    text = "{leader.__class__} {0} {{leader}} {leader!r} {leader}"
    assert filled(text, {"leader": "{belief}"}.get) == "{leader.__class__} … {leader} {leader!r} {belief}"


@pytest.mark.parametrize(
    ("choices", "answer", "right"),
    [
        (["Yes, exactly", "No"], "Yes", 0),
        (["About 3 frames", "About 50", "About 300"], "20 frames", 1),
        (["0 %", "50 %", "100 %"], ">99 %", 2),
        (["Speaker 1", "Speaker 2"], "speaker 2", 1),
        (["Ada", "Adam"], "Chen", None),
    ],
)
def test_the_right_choice(choices, answer, right):
    assert right_choice(choices, answer) == right


def test_edits_keep_each_comment_with_its_scene_and_can_be_undone(tmp_path):
    editor = opened(FORMAT_1)
    assert editor.document.text == TEXT
    editor.move(1)
    editor.set_words("title", 'A "new" title\\')
    editor.set_words("text", "Two\nlines")
    editor.select(2)
    editor.delete()
    editor.add("speakers", SpeakersScene(step=2, priors=(0.25, 0.75)))
    with pytest.raises(InputError, match="no measure"):
        editor.set_words("text", "{nothing}")
    editor.save_to(tmp_path / "mine.toml")
    saved = (tmp_path / "mine.toml").read_text("utf-8")
    comments = ["Week 3.", "The payoff.", "k = 10 was too bold", "Start gently.", "the first point"]
    assert sorted(comments, key=saved.index) == comments
    again = opened(tmp_path / "mine.toml").lecture
    assert again == editor.lecture and not editor.has_unsaved_changes
    assert [slide.words.title for slide in again.slides] == [
        "Many are strong",
        'A "new" title\\',
        "",
        "Scene 4",
    ]
    while editor.undo.undo_text:
        editor.undo.undo()
    assert editor.document.text == TEXT


def test_paths_start_at_the_lectures_folder_wherever_it_is_saved(tmp_path):
    editor = LectureEditor()
    editor.add("datasets", DatasetsScene(table=str(tmp_path / "data" / "leaves.csv")))
    assert "leaves.csv, which is not there" in editor.lecture.missing_files()[0]
    (tmp_path / "week 2").mkdir()
    for folder, written in ((tmp_path, "data/leaves.csv"), (tmp_path / "week 2", "../data/leaves.csv")):
        editor.save_to(folder / "mine.toml")
        assert f'table = "{written}"' in (folder / "mine.toml").read_text("utf-8")


def test_a_change_made_in_a_text_editor_meanwhile_is_not_overwritten(tmp_path):
    editor = opened("lecture:pairs")
    editor.save_to(tmp_path / "mine.toml")
    (tmp_path / "mine.toml").write_text(TEXT, "utf-8")
    with pytest.raises(InputError, match="another program"):
        editor.save_to(editor.path)
    assert (tmp_path / "mine.toml").read_text("utf-8") == TEXT


def test_the_manual_lists_every_key_and_measure_and_its_example_is_a_lecture():
    reference = (DOCS / "lecture-files.md").read_text("utf-8")
    listed = set(re.findall(r"`\{?(\w+)\}?`", reference))
    for tab in TABS.values():
        assert {*WORD_KEYS, *(each.name for each in fields(tab.kind)), *tab.measures} - listed == set()
    assert set(re.findall(r"`\{(\w+)\}`", reference)) <= {
        name for tab in TABS.values() for name in tab.measures
    }
    (example,) = re.findall(r"```toml\n(.*?)```", (DOCS / "lecture.md").read_text("utf-8"), re.S)
    assert len(parse_lecture(example, Path()).slides) >= 2
