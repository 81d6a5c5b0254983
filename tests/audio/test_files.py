import wave

import numpy as np
import pytest
from scipy.io import wavfile

from hnbapp import limits
from hnbapp.audio import RATE
from hnbapp.audio.convert import ToMono16k, from_pcm, to_pcm
from hnbapp.audio.files import AudioFile, read_audio
from hnbapp.errors import Cancelled, InputError
from tests.sound_files import FORMATS, encoded, speech, write


def likeness(heard, spoken):
    """The correlation at the best small delay, as lossy encoders pad the start."""
    heard, spoken = heard[: 2 * RATE], spoken[RATE // 4 : RATE]
    return np.correlate(heard, spoken).max() / np.sum(spoken**2)


def tone(rate, seconds=1):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_speech_back(tmp_path, kind):
    spoken = speech("carlo", 3)
    file = AudioFile(write(tmp_path / f"Zoë's 100%d take #1.{kind.upper()}", spoken, rate=48_000))
    heard = file.read()
    assert file.notes() == []
    assert len(heard) == pytest.approx(len(spoken), abs=0.15 * RATE)
    assert likeness(heard, spoken) > 0.65


@pytest.mark.parametrize("rate", [8000, 11_025, 44_100, 96_000])
@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_wav_of_any_width_and_rate_matches_the_tone_that_was_written(tmp_path, rate, width):
    whole = np.rint(tone(rate) * 2 ** (8 * width - 1)).astype("<i8") + 128 * (width == 1)
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, width, rate, 0, "NONE", ""))
        file.writeframes(np.repeat(whole, 2).view(np.uint8).reshape(-1, 8)[:, :width].tobytes())
    assert read_audio(tmp_path / "a.wav")[500:-500] == pytest.approx(tone(RATE)[500:-500], abs=0.01)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_float_wav_with_stray_values_gives_finite_sound(tmp_path, kind):
    samples = tone(RATE).astype(kind)
    samples[:3] = np.nan, np.inf, 1e30
    wavfile.write(tmp_path / "a.wav", RATE, samples)
    assert read_audio(tmp_path / "a.wav") == pytest.approx([0, 0, 0, *samples[3:]], abs=1e-6)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "opus"])
def test_a_file_written_to_a_pipe_is_read_whole(tmp_path, kind):
    path = write(tmp_path / f"a.{kind}", speech("carlo", 3), streamed=True)
    file = AudioFile(path)
    assert len(file.read()) == pytest.approx(3 * RATE, abs=0.15 * RATE)
    assert file.notes() == []


def test_a_tag_in_a_windows_encoding_does_no_harm(tmp_path):
    whole = encoded(speech("carlo", 2), "wav")
    assert b"Lavf" in whole
    (tmp_path / "a.wav").write_bytes(whole.replace(b"Lavf", "Zoë ".encode("cp1252"), 1))
    assert len(read_audio(tmp_path / "a.wav")) == pytest.approx(2 * RATE, abs=2)


def test_the_content_decides_the_format_not_the_name(tmp_path):
    (tmp_path / "a.wav").write_bytes(encoded(speech("carlo", 2), "m4a"))
    assert len(read_audio(tmp_path / "a.wav")) == pytest.approx(2 * RATE, abs=0.1 * RATE)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "ogg", "opus", "m4a", "aiff", "webm"])
@pytest.mark.parametrize("share", [0.001, 0.37, 0.8])
def test_a_cut_off_file_gives_what_it_holds_with_a_note_or_is_refused(tmp_path, kind, share):
    whole = encoded(speech("carlo", 4), kind)
    (path := tmp_path / f"a.{kind}").write_bytes(whole[: round(share * len(whole))])
    # An m4a file keeps its index at the end.
    if share < 0.01 or kind == "m4a":
        with pytest.raises(InputError, match=f"a.{kind} .*cut off"):
            read_audio(path)
    else:
        file = AudioFile(path)
        # An Ogg page, which is lost as a whole, holds a second.
        assert 4 * share - 1.1 < len(file.read()) / RATE < 4 * share + 0.4
        assert f"a.{kind} is cut off" in file.notes()[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.wav", b"", "is empty"),
        ("a.wav", b"Dear all,\nhere is my recording.\n" * 40, "is not audio"),
        ("a.flac", b"%PDF-1.7\n" * 400, "is not audio"),
        ("a.m3u", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nb.wav\n", "is not audio"),
        ("a.wav", encoded(np.zeros(RATE, np.float32), "wav"), "is silent"),
        ("a.wav", encoded(np.zeros(0, np.float32), "wav", rate=RATE), "holds no sound"),
        ("a.wav", encoded(np.full(RATE, 0.1, np.float32), "wav", rate=2000), "too few for speech"),
    ],
    ids=["empty", "text", "pdf", "playlist", "silent", "header alone", "low rate"],
)
def test_a_file_with_nothing_to_hear_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize("streamed", [False, True])
def test_audio_past_the_limit_is_refused(tmp_path, monkeypatch, streamed):
    monkeypatch.setattr(limits, "MAX_AUDIO_SECONDS", 60)
    path = write(tmp_path / "a.flac", np.tile(speech("carlo", 7), 9), rate=RATE, streamed=streamed)
    with pytest.raises(InputError, match="at most 1 minutes"):
        read_audio(path)


def test_reading_can_be_cancelled(tmp_path):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_audio(write(tmp_path / "a.flac", speech("carlo", 2)), cancel)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "opus", "m4a"])
def test_damage_gives_finite_sound_or_the_apps_own_error(tmp_path, kind):
    rng, whole, outcomes = np.random.default_rng(0), encoded(speech("carlo", 1), kind), []
    for _ in range(25):
        damaged = bytearray(whole)
        for place in rng.integers(0, rng.choice([64, len(whole)]), 4):
            damaged[place] = rng.integers(256)
        (path := tmp_path / f"a.{kind}").write_bytes(damaged)
        try:
            outcomes.append(np.isfinite(read_audio(path)).all())
        except InputError as error:
            outcomes.append(path.name in str(error))
    assert all(outcomes)


def test_conversion_does_not_depend_on_how_the_stream_is_cut():
    rng = np.random.default_rng(0)
    sound = rng.normal(0, 0.1, (44_100, 2)).astype(np.float32)
    stream, blocks = ToMono16k(44_100), np.split(sound, np.sort(rng.integers(0, len(sound), 30)))
    pieces = [stream.convert(block, last=block is blocks[-1]) for block in blocks]
    assert np.concatenate(pieces) == pytest.approx(ToMono16k(44_100).convert(sound, last=True), abs=1e-6)


@pytest.mark.parametrize("gain", [1e-4, 1, 40])
def test_stored_samples_keep_their_detail_at_any_level(gain):
    assert from_pcm(to_pcm(gain * tone(RATE))) == pytest.approx(1.8 * tone(RATE), abs=1e-4)
