import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from hnbapp import Speakers, limits
from hnbapp.errors import HnbError, InputError, MachineError
from hnbapp.speech.classes import class_store
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.models.presets import TUNED

FORMAT_1 = Path(__file__).with_name("format-1.hnb")


def noise(seed):
    return np.random.default_rng(seed).bytes(40_000)


def contents(file):
    return {speaker.name: [each.label for each in speaker.recordings] for speaker in file.speakers()}


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def on_disk(folder, pcm):
    """Whether any part of this audio is in any file there."""
    everything = b"".join(path.read_bytes() for path in folder.iterdir())
    return any(pcm[start : start + 16] in everything for start in range(0, len(pcm), 500))


@pytest.fixture
def file(tmp_path):
    created = ClassFile.create(tmp_path / "class.hnb")
    for seed, name in enumerate(["Ada", "Ben", "ada"]):
        created.add(name, f"take {seed}", noise(seed))
    return created


def test_format_1_opens_whole_and_takes_more(tmp_path):
    file = ClassFile.open(shutil.copy(FORMAT_1, tmp_path / "old.hnb"))
    assert contents(file) == {"John": ["one.wav", "two.wav"], "<b>Zoë</b>": ["The recording"]}
    assert [speaker.colour for speaker in file.speakers()] == [0, 1]
    assert [len(file.samples(r)) for s in file.speakers() for r in s.recordings] == [16_000] * 3
    assert len(VoiceCache().voices(file, file.speakers(), TUNED.features)) == 2
    file.add("Chen", "new", noise(0))
    assert list(contents(ClassFile.open(file.path))) == ["John", "<b>Zoë</b>", "Chen"]


def test_any_sqlite_program_can_read_the_audio(tmp_path):
    file = ClassFile.create(tmp_path / "class.hnb")
    file.add("Ada", "take", encode(np.array([0, 0.25, -0.5], np.float32)))
    with closing(sqlite3.connect(file.path)) as database:
        (pcm,) = database.execute("SELECT pcm FROM recordings").fetchone()
    assert np.frombuffer(pcm, "<i2").tolist() == [0, 14746, -29491]


def test_names_match_in_any_case_and_audio_is_stored_once(file):
    assert file.add(" ADA ", "again", noise(0)) is None
    assert contents(file) == {"Ada": ["take 0", "take 2"], "Ben": ["take 1"]}
    with pytest.raises(InputError, match="already has a speaker called Ada"):
        file.rename(file.speakers()[1], "ADA")


@pytest.mark.parametrize("text", ["'); DROP TABLE speakers; --", "<b>Zoë</b>", "=1+1", "陈 سلمى", "../x"])
def test_a_name_stays_text(file, text):
    file.add(text, text, noise(9))
    assert contents(ClassFile.open(file.path))[text] == [text]


@pytest.mark.parametrize("name", ["a b.hnb", "50% #1&x=y.hnb", "třída 一.hnb"])
def test_any_file_name_will_do(file, name):
    file.save_as(file.path.with_name(name))
    assert contents(ClassFile.open(file.path.with_name(name))) == contents(file)
    assert {path.name for path in file.path.parent.iterdir()} == {"class.hnb", name}


def test_removing_overwrites_the_audio_and_restoring_brings_all_back(file):
    before = file.speakers()
    removed = file.remove(before[0].recordings)
    assert [on_disk(file.path.parent, noise(seed)) for seed in range(3)] == [False, True, False]
    assert b"Ada" not in file.path.read_bytes()
    file.restore(removed)
    assert ClassFile.open(file.path).speakers() == before


@pytest.mark.parametrize("forget", [ClassFile.forget_everyone, lambda file: ClassFile.create(file.path)])
def test_forgetting_or_replacing_a_class_leaves_no_voice(file, forget):
    forget(file)
    assert not any(on_disk(file.path.parent, noise(seed)) for seed in range(3))
    assert b"Ben" not in file.path.read_bytes()
    assert ClassFile.open(file.path).speakers() == []


def test_opening_removes_a_journal_that_a_kill_left_behind(file):
    Path(f"{file.path}-journal").write_bytes(bytes(512) + noise(7))
    assert contents(ClassFile.open(file.path)) == contents(file)
    assert not on_disk(file.path.parent, noise(7))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "not an hnbapp class"),
        (lambda path: path.write_bytes(b"name,mark\n"), "not an hnbapp class"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "not an hnbapp class"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "newer hnbapp"),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(noise(1)[:8], bytes(8))), "damaged"),
        (lambda path: execute(path, "DROP TABLE speakers"), "damaged"),
        (lambda path: execute(path, "DELETE FROM speakers WHERE id = 1"), "damaged"),
        (lambda path: execute(path, "UPDATE recordings SET pcm = 'text'"), "damaged"),
        (lambda path: execute(path, "CREATE VIEW extra AS SELECT 1"), "damaged"),
    ],
)
def test_a_foreign_newer_or_damaged_file_is_refused_and_left_untouched(file, spoil, cause):
    spoil(file.path)
    before = file.path.read_bytes()
    with pytest.raises(InputError, match=cause):
        ClassFile.open_or_create(file.path)
    assert file.path.read_bytes() == before


def test_fuzzed_files_open_or_give_the_apps_own_error(file):
    rng, whole, refused = np.random.default_rng(0), file.path.read_bytes(), 0
    # The ends of the first pages hold the schema and the rows; the rest is audio.
    places = np.flatnonzero(np.frombuffer(whole[: 8 * 4096], np.uint8))[:2500]
    for _ in range(400):
        damaged = bytearray(whole)
        for place in rng.choice(places, rng.integers(1, 5)):
            damaged[place] = rng.integers(256)
        file.path.write_bytes(damaged)
        try:
            ClassFile.open(file.path).add("Chen", "new", noise(5))
        except HnbError:
            refused += 1
    assert 100 < refused < 400


def test_a_locked_file_is_explained_and_loses_nothing(file, monkeypatch):
    monkeypatch.setattr(class_store, "_WAIT_SECONDS", 0.01)
    before = contents(file)
    with closing(sqlite3.connect(file.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        for change in (lambda: file.add("Chen", "new", noise(5)), file.require_writable):
            with pytest.raises(MachineError, match="in use by another window"):
                change()
    assert contents(file) == before


def test_writers_that_start_together_all_keep_their_work(tmp_path):
    def enrol(seed):
        ClassFile.open_or_create(tmp_path / "class.hnb").add(f"Speaker {seed}", "take", noise(seed))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(enrol, range(12)))
    assert sorted(s.colour for s in ClassFile.open(tmp_path / "class.hnb").speakers()) == list(range(12))


def test_saving_a_class_over_itself_keeps_it(file):
    assert contents(file.save_as(file.path)) == {"Ada": ["take 0", "take 2"], "Ben": ["take 1"]}


def test_a_full_class_takes_no_new_speaker_but_more_speech(file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SPEAKERS", 2)
    with pytest.raises(InputError, match="at most 2 speakers"):
        file.add("Chen", "new", noise(5))
    assert file.add("Ben", "more", noise(5))


def test_an_edit_cannot_land_on_another_class_with_the_same_ids(file, tmp_path):
    ada = file.speakers()[0]
    removed = file.remove(ada.recordings)
    other = ClassFile.create(tmp_path / "other.hnb")
    other.add("Chen", "take 0", noise(9))
    before = other.speakers()
    assert (before[0].id, before[0].recordings[0].id) == (ada.id, ada.recordings[0].id)
    assert not file.replaced
    other.path.replace(file.path)
    assert file.replaced and file.remove(ada.recordings) == []
    for edit in (lambda: file.restore(removed), lambda: file.rename(ada, "Eve")):
        with pytest.raises(InputError, match="changed by another window"):
            edit()
    assert file.speakers() == before


def test_a_class_stays_the_same_file_when_the_working_folder_changes(file, tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    other = file.save_as(tmp_path / "other" / "class.hnb")
    monkeypatch.chdir(tmp_path)
    speakers = Speakers("class.hnb")
    monkeypatch.chdir(tmp_path / "other")
    speakers.remove("Ben")
    assert (list(contents(file)), list(contents(other))) == (["Ada"], ["Ada", "Ben"])


def test_a_class_opens_without_the_name_sqlite_schema_which_sqlite_3_32_lacks(file, monkeypatch):
    class OldSqlite(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace("sqlite_schema", "no_such_table"), *values)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=OldSqlite))
    assert list(contents(ClassFile.open(file.path))) == ["Ada", "Ben"]


def test_a_class_is_not_replaced_while_another_program_writes_to_it(file, monkeypatch):
    monkeypatch.setattr(class_store, "_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(file.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(MachineError, match="in use by another window"):
            ClassFile.create(file.path)
    assert list(contents(file)) == ["Ada", "Ben"]
