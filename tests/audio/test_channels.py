"""The channel that holds the speech is taken, and channels that cancel are never averaged."""

import av
import numpy as np
import pytest
from scipy.io import wavfile
from scipy.signal import fftconvolve

from hnbapp.audio import RATE
from hnbapp.audio.arrays import AudioArray
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.files import AudioFile
from hnbapp.errors import InputError
from tests.sound_files import speech

LATE = round(0.0007 * RATE)


@pytest.fixture(params=["file", "array"])
def recording(request, tmp_path):
    def of(*channels, channel=None):
        samples = np.column_stack(channels).astype(np.float32)
        if request.param == "array":
            return AudioArray(samples, RATE, channel)
        wavfile.write(tmp_path / "a.wav", RATE, samples)
        return AudioFile(tmp_path / "a.wav", channel)

    return of


def noise(like, decibels, seed=0):
    return np.random.default_rng(seed).normal(0, like.std() * 10 ** (decibels / 20), len(like))


def far_away(voice):
    echo = np.random.default_rng(0).normal(size=RATE // 2) * np.logspace(0, -2, RATE // 2)
    return 0.3 * fftconvolve(voice, echo / np.linalg.norm(echo))[: len(voice)]


@pytest.mark.parametrize("second", [np.copy, np.negative, lambda voice: np.roll(voice, LATE), far_away])
def test_one_voice_on_two_channels_is_heard_as_from_one(recording, second):
    voice = speech("carlo", 5)
    source = recording(voice, second(voice))
    assert np.array_equal(source.read(), voice) and source.notes() == []


@pytest.mark.parametrize(
    "other",
    [
        np.zeros_like,
        lambda voice: noise(voice, 20),
        lambda voice: 0.9 * np.sin(2 * np.pi * 50 * np.arange(len(voice)) / RATE) + noise(voice, -20),
        lambda voice: 0.02 * voice,
    ],
    ids=["silence", "louder hiss", "louder hum", "crosstalk"],
)
def test_speech_is_found_on_any_channel(recording, other):
    voice = 0.1 * speech("june", 4)
    source = recording(other(voice), other(voice), voice, other(voice))
    assert np.array_equal(source.read(), voice) and source.notes() == []


@pytest.mark.parametrize("leak", [0, 0.25])
def test_an_interview_gets_a_note_and_either_side_can_be_chosen(recording, leak):
    pause = np.zeros(3 * RATE, np.float32)
    host, guest = np.concatenate([speech("june", 3), pause]), np.concatenate([pause, speech("carlo", 3)])
    sides = [host + leak * guest, guest + leak * host]
    source = recording(*sides)
    assert np.array_equal(source.read(), sides[source.choice.number - 1])
    assert "a different person on each" in source.notes()[0] and source.choice.candidates == [1, 2]
    for channel, side in [(1, 0), (2, 1), ("Left", 0), ("right", 1)]:
        chosen = recording(*sides, channel=channel)
        assert np.array_equal(chosen.read(), sides[side]) and chosen.notes() == []


@pytest.mark.parametrize("channel", [0, 3, -1, 1.5, "middle", True])
def test_a_channel_that_is_not_there_is_refused(recording, channel):
    with pytest.raises(InputError, match="There is no channel"):
        recording(speech("june", 1), speech("june", 1), channel=channel).read()


def test_a_silent_first_track_gives_way_to_the_one_with_speech(tmp_path):
    voice = speech("carlo", 3)
    with av.open(tmp_path / "a.mov", "w") as out:
        streams = [out.add_stream("pcm_f32le", RATE, layout="mono") for _ in range(2)]
        for stream, samples in zip(streams, [0 * voice, voice], strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.rate, frame.pts = RATE, 0
            out.mux([*stream.encode(frame), *stream.encode(None)])
    file = AudioFile(tmp_path / "a.mov")
    assert np.array_equal(file.read(), voice) and file.notes() == []
    with pytest.raises(InputError, match=r"Channel 1 of a\.mov is silent"):
        file.on_channel(1).read()


@pytest.mark.parametrize("voice", ["carlo", "june"])
@pytest.mark.parametrize(
    "second", [np.negative, lambda voice: np.roll(voice, LATE)], ids=["inverted", "late"]
)
def test_a_microphones_channels_are_not_averaged_if_they_cancel(voice, second):
    first = speech(voice, 4)
    mono = ToMono16k(RATE).convert(np.column_stack([first, second(first)])) * np.sqrt(2)
    is_from_one_channel = np.isclose(mono, first, atol=1e-6) | np.isclose(mono, second(first), atol=1e-6)
    assert is_from_one_channel[RATE // 2 :].all()
