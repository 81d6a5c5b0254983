import pytest

from hnbapp.audio import RATE
from hnbapp.audio.convert import resample
from hnbapp.audio.files import read_audio
from hnbapp.cli.identify import _sheet
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.sample_class import clip_path, enrolment_path
from hnbapp.speech.identification import Identification
from hnbapp.speech.models.presets import TUNED
from tests.sound_files import write


def through(rate, path, seconds):
    return resample(resample(read_audio(path)[: seconds * RATE], RATE, rate), rate, RATE)


@pytest.mark.parametrize(
    ("enrolled", "heard", "is_noted"),
    [(16_000, 8000, True), (16_000, 16_000, False), (8000, 8000, False), (8000, 16_000, False)],
)
def test_a_narrow_band_is_noted_only_if_the_enrolment_is_wider(cli, tmp_path, enrolled, heard, is_noted):
    file = ClassFile.create(tmp_path / "class.hnb")
    for key in ("amy", "bob"):
        file.add(key, "take", encode(through(enrolled, enrolment_path(key), 8)))
    sound = write(tmp_path / "who.wav", through(heard, clip_path("bob"), 4))
    done = cli("identify", file.path, sound, "--preset", "paper", "--json")
    assert (done.status, len(done.records)) == (0, 1)
    assert ("who.wav is narrow-band" in done.err) == is_noted


@pytest.mark.parametrize(
    ("speaker", "someone_new", "words", "tallest"),
    [
        (None, 0.94, "probably someone new", "Someone new"),
        (None, 0.45, "perhaps someone new", "Someone new"),
        ("Ada", 0.3, "perhaps Ada", "Ada"),
        ("Ada", 0.1, "probably Ada", "Ada"),
    ],
)
def test_the_verdict_is_the_largest_number_in_its_column(speaker, someone_new, words, tallest):
    methods = {key: {"Ada": 0.6, "Ben": 0.4} for key in TUNED.methods()}
    result = Identification(
        start=0,
        end=3,
        speaker=speaker,
        sure=False,
        someone_new=someone_new,
        likeliest="Ada",
        frames=300,
        methods=methods,
    )
    sheet = _sheet("who.wav", result, TUNED, raw=False)
    column = {row[0]: row[-1] for row in sheet.rows}
    assert sheet.title == f"who.wav: {words}, after 300 frames"
    assert max(column, key=column.get) == tallest
    assert sum(column.values()) == pytest.approx(100)
