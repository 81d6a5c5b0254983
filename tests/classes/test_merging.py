import pytest

from hnbapp.errors import Cancelled, DamagedClassError
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.merging import merge_files
from hnbapp.speech.classes.rescue import rescue
from tests.sound_files import speech


def handed_in(path, name, *takes):
    path.parent.mkdir(exist_ok=True)
    file = ClassFile.create(path)
    for voice, start in takes:
        file.add(name, "take", encode(speech(voice, 3, start)))
    return path


def counts(file):
    return {speaker.name: len(speaker.recordings) for speaker in file.speakers()}


@pytest.fixture
def lab(tmp_path):
    return ClassFile.create(tmp_path / "lab.hnb")


def test_namesakes_stay_apart_and_merging_twice_adds_nothing(tmp_path, lab):
    paths = [
        handed_in(tmp_path / "s1.hnb", "Alex", ("carlo", 0)),
        handed_in(tmp_path / "s2.hnb", "alex", ("june", 0)),
        handed_in(tmp_path / "s3" / "My class.hnb", "Alex", ("john", 0)),
    ]
    before = [path.read_bytes() for path in paths]
    merge_files(lab, paths * 2, outcome := EnrolmentOutcome())
    assert counts(lab) == {"Alex": 1, "alex (s2)": 1, "Alex (2)": 1}
    assert "alex from s2 is now called alex (s2), because the class already has that name." in outcome.notes
    assert [path.read_bytes() for path in paths] == before


def test_a_second_hand_in_with_more_speech_joins_the_first(tmp_path, lab):
    first = handed_in(tmp_path / "first.hnb", "Alex", ("carlo", 0))
    second = handed_in(tmp_path / "second.hnb", "Alex B.", ("carlo", 0), ("carlo", 3))
    merge_files(lab, [first, second], EnrolmentOutcome())
    assert counts(lab) == {"Alex": 2}


def test_a_bad_file_stops_no_other(tmp_path, lab):
    (tmp_path / "essay.hnb").write_text("My essay")
    paths = [tmp_path / "essay.hnb", tmp_path / "lost.hnb", handed_in(tmp_path / "empty.hnb", "")]
    merge_files(
        lab, [*paths, handed_in(tmp_path / "good.hnb", "Ada", ("june", 0))], outcome := EnrolmentOutcome()
    )
    assert counts(lab) == {"Ada": 1}
    assert all(path.stem in problem for path, problem in zip(paths, outcome.problems, strict=True))


def test_a_cancelled_merge_keeps_and_reports_what_it_finished(tmp_path, lab):
    def cancel_midway(share):
        if share > 0.5:
            raise Cancelled

    paths = [handed_in(tmp_path / f"{voice}.hnb", voice, (voice, 0)) for voice in ("june", "carlo")]
    with pytest.raises(Cancelled):
        merge_files(lab, paths, outcome := EnrolmentOutcome(), cancel_midway)
    assert (counts(lab), outcome.summary()) == ({"june": 1}, "Added 1 recording of june.")


def test_a_shared_clip_does_not_make_two_people_one(tmp_path, lab):
    ada = handed_in(tmp_path / "a.hnb", "Ada", ("june", 0), ("june", 3))
    ben = handed_in(tmp_path / "b.hnb", "Ben", ("carlo", 0), ("june", 0))
    merge_files(lab, [ada, ben], outcome := EnrolmentOutcome())
    assert counts(lab) == {"Ada": 2, "Ben": 2}
    assert "Ben and Ada both have the same recording" in outcome.notes[0]


def test_the_whole_recordings_of_a_damaged_class_are_rescued(tmp_path, lab):
    path = handed_in(tmp_path / "old.hnb", "Ada", ("june", 0), ("june", 3))
    ClassFile.open(path).add("Ada", "last.wav", pcm := encode(speech("june", 3, 6)))
    damaged = bytearray(path.read_bytes())
    damaged[damaged.index(pcm[40_000:40_016])] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(DamagedClassError):
        ClassFile.open(path)
    merge_files(lab, [path], merged := EnrolmentOutcome())
    new = rescue(path, tmp_path / "new.hnb", rescued := EnrolmentOutcome())
    assert counts(lab) == counts(new) == {"Ada": 2}
    assert merged.problems == rescued.problems and "“last.wav”" in merged.problems[0]
    assert path.read_bytes() == damaged
