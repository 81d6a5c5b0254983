from types import SimpleNamespace

import numpy as np
import pytest
import soxr
from scipy import signal

import hnbapp
from hnbapp.audio import RATE
from hnbapp.speech.classes.class_file import encode
from hnbapp.speech.classes.memory_class import MemoryClass
from hnbapp.speech.classes.recording_check import check_speaker
from hnbapp.speech.classes.roster import Recording, Speaker
from hnbapp.speech.classes.sample_class import ENROLLED
from tests.sound_files import VOICES, speech, write


def clipped(samples):
    """As a sound card clips, before the app resamples."""
    fast = soxr.resample(samples, RATE, 48_000)
    return soxr.resample(fast.clip(*np.percentile(fast, [1, 99])), 48_000, RATE)


def narrow(samples):
    return soxr.resample(soxr.resample(samples, RATE, 8000), 8000, RATE)


def echoing(samples):
    """Far from the microphone, in a room whose echo falls by 60 dB in a second."""
    response = np.random.default_rng(0).normal(size=RATE) * 10 ** (-3 * np.arange(RATE) / RATE)
    return signal.fftconvolve(samples, response).astype(np.float32)


def check_recording(samples):
    """The findings for a speaker who has only this recording."""
    roster = SimpleNamespace(samples=lambda recording: samples)
    return check_speaker(roster, Speaker(1, "Ada", 0, (Recording(1, "ada.wav", ""),)))


def keys(findings):
    return [finding.key for finding in findings]


@pytest.mark.parametrize("voice", [*ENROLLED, *VOICES])
def test_the_sample_voices_pass(voice):
    assert check_recording(speech(voice, 20)) == []


@pytest.mark.parametrize("gain", [1, 0.01])
@pytest.mark.parametrize(
    ("spoil", "key"),
    [(clipped, "clipped"), (narrow, "narrow"), (echoing, "echo"), (lambda x: x[: 5 * RATE], "short")],
)
def test_each_fault_is_found_alone_at_any_volume(spoil, key, gain):
    assert keys(check_recording(gain * spoil(speech("carlo", 20)))) == [key]


@pytest.mark.parametrize("length", [0, 100, 5 * RATE])
def test_silence_is_only_too_short(length):
    assert keys(check_recording(np.zeros(length, np.float32))) == ["short"]


def test_a_speaker_is_judged_on_all_their_recordings():
    roster, whole = MemoryClass(), speech("june", 20)
    for piece in np.split(narrow(whole), 20):
        roster.add("Words", "word", encode(piece))
    for take in (whole, clipped(whole[: 4 * RATE])):
        roster.add("Mostly good", "take", encode(take))
    assert [keys(check_speaker(roster, speaker)) for speaker in roster.speakers()] == [["narrow"], []]


def test_enrolling_warns_and_still_enrols(cli, tmp_path):
    path = write(tmp_path / "call.flac", narrow(speech("carlo", 20)))
    speakers = hnbapp.Speakers()
    (warning,) = speakers.enroll("Ada", path)
    assert warning.startswith("Ada: The recording has no high frequencies") and speakers.names == ["Ada"]
    done = cli("enroll", tmp_path / "class.hnb", "Ada", path)
    assert (done.status, done.err) == (0, f"hnbapp: {warning}\n")
