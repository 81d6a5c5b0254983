"""After any damage, each recording is either back under its speaker's name, or named as lost."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from hnbapp.errors import Cancelled, DamagedClassError, InputError
from hnbapp.progress import silent
from hnbapp.speech.classes.class_file import ClassFile, digest, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.rescue import DamagedClass, open_or_salvage, rescue
from tests.sound_files import speech

PAGE = 4096
NAMES = ["Ada", "Ben", "Chen", "Dara", "Zoë"]


class Original:
    """A class of noise, and what it held before it was damaged."""

    def __init__(self, folder, names=NAMES, each=2, seed=0):
        rng = np.random.default_rng(seed)
        self.file = ClassFile.create(folder / "class.hnb")
        self.takes = []
        for name in names:
            for _ in range(each):
                take = (name, f"take {len(self.takes)}.wav", rng.bytes(2 * rng.integers(8000, 16_000)))
                self.file.add(*take)
                self.takes.append(take)

    @property
    def content(self):
        return self.file.path.read_bytes()

    def after(self, content):
        """The labels of the recordings that are lost, and all that the rescue says."""
        path = self.file.path.with_name("damaged.hnb")
        path.write_bytes(content)
        outcome = EnrolmentOutcome()
        source = open_or_salvage(path, outcome, silent)
        owners = {
            digest(np.rint(source.samples(recording) * 32768).astype("<i2").tobytes()): speaker.name
            for speaker in source.speakers()
            for recording in speaker.recordings
        }
        lost = [(name, label) for name, label, pcm in self.takes if digest(pcm) not in owners]
        said = " ".join(outcome.notes + outcome.problems)
        for name, _, pcm in self.takes:
            owner = owners.get(digest(pcm), name)
            assert name in owner.split(" or ") or f"also has it as {name}" in said
        assert path.read_bytes() == content
        return lost, outcome.problems

    def touched_by_cut(self, length):
        """Those that have any of their audio, or their checksum beside it, past the cut."""
        content = self.content
        return {
            (name, label)
            for name, label, pcm in self.takes
            for start in [*range(0, len(pcm) - 8, 200), len(pcm) - 8]
            if content.find(pcm[start : start + 8]) // PAGE >= length // PAGE
        }


def flipped(content, bit):
    changed = bytearray(content)
    changed[bit // 8] ^= 1 << (bit % 8)
    return bytes(changed)


def assert_each_is_named(lost, problems):
    assert len(problems) == len(lost)
    for (name, label), problem in zip(lost, problems, strict=True):
        assert problem.startswith(f"{name}'s recording")
        assert label in problem or "number" in problem


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Original(tmp_path_factory.mktemp("rescue"))


def structure_of(original):
    """The bytes that are not audio: the file's header, the pages' headers, and every row and index entry."""
    content = original.content
    places = [*range(100), *(page + byte for page in range(PAGE, len(content), PAGE) for byte in range(4))]
    for page in range(2 * PAGE, len(content), PAGE):
        if content[page]:
            places += [*range(page, page + 24), *range(page + PAGE - 50, page + PAGE)]
    for _, _, pcm in original.takes:
        for find in (content.find, content.rfind):
            checksum = find(digest(pcm).encode())
            places += range(checksum - 26, checksum + 4)
    return places


def test_one_flipped_bit_loses_at_most_one_recording_and_names_it(original):
    rng, content = np.random.default_rng(1), original.content
    places = [*rng.choice(structure_of(original), 200), *rng.integers(len(content), size=40)]
    losses = []
    for place in places:
        lost, problems = original.after(flipped(content, 8 * place + rng.integers(8)))
        assert_each_is_named(lost, problems)
        losses.append(len(lost))
    assert set(losses) == {0, 1}


@pytest.mark.parametrize("byte", [0, 16, 20, 31, 60, 63, 68])
def test_a_flipped_bit_in_the_files_header_loses_nothing(original, byte):
    for bit in range(8):
        assert original.after(flipped(original.content, 8 * byte + bit)) == ([], [])


def test_a_cut_loses_only_the_recordings_that_it_touches(original):
    rng, content = np.random.default_rng(2), original.content
    last_tenth = rng.integers(0.9 * len(content), len(content), 25)
    for length in [len(content) - PAGE, *last_tenth, *rng.integers(7 * PAGE, len(content), 15)]:
        lost, problems = original.after(content[:length])
        assert_each_is_named(lost, problems)
        assert set(lost) <= original.touched_by_cut(length)
    assert len(original.after(content[:-PAGE])[0]) == 1


def test_a_first_page_of_zeros_loses_nothing(original):
    assert original.after(bytes(PAGE) + original.content[PAGE:]) == ([], [])


def test_a_cut_through_both_lists_of_a_large_class_still_accounts_for_everyone(tmp_path):
    large = Original(tmp_path, [f"Student {letter}" for letter in "ABCDEFGHIJKLMN"], each=5)
    lost, problems = large.after(large.content[: len(large.content) // 2])
    named = sum("'s recording " in problem for problem in problems)
    assert f"up to {len(lost) - named} more" in problems[-1]
    assert "All of Student N's recordings in damaged.hnb are lost." in problems


def test_a_removed_speaker_is_neither_brought_back_nor_missed(tmp_path):
    edited = Original(tmp_path)
    edited.file.remove(edited.file.speakers()[1].recordings)
    found = DamagedClass(edited.file.path)
    assert [speaker.name for speaker in found.speakers()] == ["Ada", "Chen", "Dara", "Zoë"]
    assert found.losses == found.notes == []


def test_the_pages_are_read_as_sqlite_reads_them(tmp_path):
    path = tmp_path / "old.hnb"
    path.write_bytes(Path(__file__).with_name("format-1.hnb").read_bytes())
    for page_size in (4096, 1024, 16_384):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"PRAGMA page_size = {page_size}; VACUUM")
            query = "SELECT name, label, pcm FROM recordings JOIN speakers ON speakers.id = speaker"
            expected = database.execute(query).fetchall()
        found = DamagedClass(path)
        rows = [(s.name, r.label, found.pcm(r)) for s in found.speakers() for r in s.recordings]
        assert sorted(rows) == sorted(expected)


def test_a_recording_is_never_silently_moved_to_another_speaker(original, tmp_path):
    content = original.content
    # Ben is speaker 2, and Chen is speaker 3. The number stands just before the label.
    (tmp_path / "d.hnb").write_bytes(flipped(content, 8 * (content.index(b"take 2.wav") - 1)))
    with pytest.raises(DamagedClassError):
        ClassFile.open(tmp_path / "d.hnb")
    new = rescue(tmp_path / "d.hnb", tmp_path / "new.hnb", outcome := EnrolmentOutcome())
    assert {s.name: len(s.recordings) for s in new.speakers()}["Ben or Chen"] == 1
    assert "either Ben's or Chen's" in outcome.notes[1]


def test_a_rescue_that_fails_leaves_the_earlier_file(original, tmp_path):
    def cancel_at_the_end(share):
        if share > 0.9:
            raise Cancelled

    earlier = ClassFile.create(tmp_path / "earlier.hnb")
    earlier.add("Eve", "take", bytes(2000))
    before, damaged = earlier.path.read_bytes(), tmp_path / "damaged.hnb"
    for length, progress, error in [
        (1000, silent, "too damaged"),
        (7 * PAGE, silent, "Nothing in damaged.hnb could be rescued"),
        (-PAGE, cancel_at_the_end, None),
    ]:
        damaged.write_bytes(original.content[:length])
        with pytest.raises(InputError if error else Cancelled, match=error):
            rescue(damaged, earlier.path, EnrolmentOutcome(), progress)
    with pytest.raises(InputError, match="in use"):
        rescue(damaged, damaged, EnrolmentOutcome())
    assert earlier.path.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["damaged.hnb", "earlier.hnb"]


def test_the_exit_status_says_whether_anything_was_lost(cli, tmp_path):
    file = ClassFile.create(tmp_path / "class.hnb")
    for name, voice in [("Ada", "june"), ("Ben", "carlo")]:
        file.add(name, f"{voice}.wav", encode(speech(voice, 3)))
    content = file.path.read_bytes()

    file.path.write_bytes(flipped(content, 0))
    done = cli("merge", tmp_path / "all.hnb", file.path)
    assert done.status == 0 and "all its recordings are whole" in done.err and "Added 2" in done.out

    file.path.write_bytes(flipped(content, 8 * (len(content) * 3 // 4)))
    done = cli("merge", tmp_path / "some.hnb", file.path)
    assert done.status == 2 and "Ben's recording “carlo.wav”" in done.err and "Added 1" in done.out
