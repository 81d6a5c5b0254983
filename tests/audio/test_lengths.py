"""A file is as long as what decodes, whatever its header or its timestamps say."""

import io
import struct
from pathlib import Path

import av
import numpy as np
import pytest

from hnbapp import limits
from hnbapp.audio import RATE
from hnbapp.audio.files import AudioFile
from tests.sound_files import FORMATS, encoded, speech

RECORDINGS = Path(__file__).with_name("recordings")


@pytest.fixture
def read(tmp_path):
    def samples_and_notes(content):
        (path := tmp_path / "a, b").write_bytes(content)
        file = AudioFile(path)
        return file.read(), " ".join(file.notes())

    return samples_and_notes


def retimed(kind, shift):
    """Three seconds of speech, with ``shift(t)`` seconds added to each timestamp t."""
    container, codec = FORMATS[kind]
    sink = io.BytesIO()
    frame = av.AudioFrame.from_ndarray(speech("carlo", 3)[None], "flt", "mono")
    frame.rate, frame.pts = RATE, 0
    with av.open(sink, "w", container) as out:
        stream = out.add_stream(codec, RATE, layout="mono")
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            packet.pts += round(shift(packet.pts * packet.time_base) / packet.time_base)
            packet.dts = packet.pts
            out.mux(packet)
    return sink.getvalue()


@pytest.mark.parametrize(
    ("name", "seconds"),
    [("odd-length-gsm.wav", 1), ("pauses.amr", 2), ("wide-band.spx", 1), ("longer-video.wmv", 1)],
)
def test_a_whole_file_of_an_unusual_kind_is_read_whole_with_no_note(read, name, seconds):
    samples, notes = read((RECORDINGS / name).read_bytes())
    assert (len(samples) / RATE, notes) == (pytest.approx(seconds, abs=0.05), "")
    assert np.abs(np.fft.rfft(samples[: RATE // 2])).argmax() * 2 == 300


@pytest.mark.parametrize("kind", ["opus", "webm", "m4a"])
@pytest.mark.parametrize("shift", [lambda t: 2, lambda t: 0.5 if t > 1 else 0], ids=["late", "skipping"])
def test_timestamps_that_start_late_or_skip_are_no_damage(read, kind, shift):
    samples, notes = read(retimed(kind, shift))
    assert (len(samples) / RATE, notes) == (pytest.approx(3, abs=0.1), "")


@pytest.mark.parametrize("kind", ["mp3", "aac", "ogg"])
def test_two_files_of_different_rates_joined_are_both_read(read, kind):
    first = encoded(speech("carlo", 2), kind, rate=44_100)
    second = encoded(speech("june", 2), kind, rate=32_000, channels=2)
    samples, notes = read(first + second)
    assert (len(samples) / RATE, notes) == (pytest.approx(4, abs=0.2), "")
    ending = speech("june", 1, start=0.5)
    assert np.correlate(samples[-2 * RATE :], ending).max() > 0.7 * np.sum(ending**2)


@pytest.mark.parametrize("kind", ["flac", "wav", "aac"])
def test_a_tag_after_the_sound_costs_no_sample(read, kind):
    whole = encoded(speech("carlo", 2), kind, rate=RATE)
    samples, notes = read(whole + b"TAG" + bytes(125))
    assert np.array_equal(samples, read(whole)[0]) and notes == ""


def test_a_long_chunk_after_a_wavs_samples_is_not_taken_for_sound(read):
    whole = encoded(speech("carlo", 2), "wav", rate=RATE)
    samples, notes = read(whole + b"id3 " + struct.pack("<I", 5000) + b"\x7f" * 5000)
    assert (len(samples), notes) == (2 * RATE, "")


@pytest.mark.parametrize(
    ("kind", "stated", "note"),
    [
        ("wav", 0, "longer than its header says"),
        ("wav", 36, "longer than its header says"),
        ("wav", 20_001, "longer than its header says"),
        ("wav", 1_000_000, "seems to be missing"),
        ("aiff", 20_008, "longer than its header says"),
    ],
)
def test_a_header_that_states_the_wrong_size_costs_no_sample(read, kind, stated, note):
    whole = encoded(speech("carlo", 3), kind, rate=RATE, channels=2)
    chunk, order = (b"data", "<I") if kind == "wav" else (b"SSND", ">I")
    place = whole.index(chunk) + 4
    samples, notes = read(whole[:place] + struct.pack(order, stated) + whole[place + 4 :])
    assert np.array_equal(samples, read(whole)[0]) and note in notes


def test_a_header_that_states_more_than_the_limit_does_not_refuse_a_short_file(read):
    content = bytearray(encoded(speech("carlo", 2), "flac", rate=RATE))
    content[22:26] = struct.pack(">I", 2 * limits.MAX_AUDIO_SECONDS * RATE)
    assert len(read(content)[0]) == 2 * RATE


def test_damage_in_the_middle_loses_only_that_part_and_says_so(read):
    content = bytearray(encoded(speech("carlo", 4), "flac", rate=RATE))
    middle = len(content) // 2
    content[middle : middle + 8000] = bytes(8000)
    samples, notes = read(content)
    assert 3 < len(samples) / RATE < 4 and "seems to be missing" in notes
