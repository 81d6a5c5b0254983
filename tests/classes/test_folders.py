"""Folders of recordings as people really arrange them."""

import pytest

from hnbapp.audio import RATE
from hnbapp.audio.convert import to_pcm
from hnbapp.errors import InputError
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_folder, from_samples
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.speech.classes.memory_class import MemoryClass
from tests.sound_files import encoded, speech


def folder_of(root, names):
    for name in names.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


@pytest.mark.parametrize(
    ("names", "use"),
    [
        ("voices/Ada/a.wav voices/Ben/b.wav __MACOSX/voices/Ada/._a.wav", "voices"),
        ("zip/voices/Ada/a.wav zip/voices/Ben/b.wav", "voices"),
        ("dev-clean/19/1/a.flac dev-clean/26/1/a.flac test-clean/32/1/a.flac", "dev-clean"),
    ],
)
def test_a_folder_too_high_names_the_one_to_use(tmp_path, names, use):
    with pytest.raises(InputError, match=rf"Choose the folder .*{use}\. "):
        speaker_folders(folder_of(tmp_path, names))


def test_what_is_skipped_is_named_but_documents_are_not(tmp_path):
    names = "loose.wav Ada/a.wav Ada/film.mkv Ada/notes.txt Ada/odd.xyzzy Ben/b.WAV Ben/.DS_Store"
    found = speaker_folders(folder_of(tmp_path, names), notes := [])
    assert {name: len(paths) for name, paths in found.items()} == {"Ada": 2, "Ben": 1}
    assert len(notes) == 2 and "loose.wav" in notes[0] and "odd.xyzzy. " in notes[1]


def test_the_least_amount_of_speech_is_asked_of_the_speaker_not_of_each_clip():
    words = [from_samples("Ada", f"{n}.wav", speech("june", 0.6, 1 + n)) for n in range(8)]
    enrol(MemoryClass(), words[:1], one := EnrolmentOutcome())
    enrol(MemoryClass(), words, many := EnrolmentOutcome())
    assert not one.added and "holds only" in one.problems[0]
    assert len(many.added) >= 7


def test_nist_sphere_named_wav_and_matroska_are_read(tmp_path):
    pcm = to_pcm(speech("june", 3)).astype("<i2")
    header = (
        f"NIST_1A\n   1024\nchannel_count -i 1\nsample_count -i {len(pcm)}\nsample_rate -i {RATE}\n"
        "sample_n_bytes -i 2\nsample_byte_format -s2 01\nend_head\n"
    )
    (tmp_path / "Ada").mkdir()
    (tmp_path / "Ada/SA1.WAV").write_bytes(header.encode().ljust(1024) + pcm.tobytes())
    (tmp_path / "Ada/film.mkv").write_bytes(encoded(speech("june", 3), "webm"))
    enrol(MemoryClass(), from_folder(tmp_path, outcome := EnrolmentOutcome()), outcome)
    assert (len(outcome.added), outcome.problems) == (2, [])
