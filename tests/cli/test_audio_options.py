"""Choosing a channel, and notes on damaged audio, in the commands and in Python."""

import numpy as np
import pytest
from scipy.io import wavfile

from hnbapp import Speakers
from hnbapp.audio import RATE
from hnbapp.errors import InputError
from tests.sound_files import clip, encoded, speech


@pytest.fixture
def interview(tmp_path, monkeypatch):
    """June speaks on the left, and then Carlo on the right."""
    monkeypatch.chdir(tmp_path)
    samples = np.zeros((6 * RATE, 2), np.float32)
    samples[: 3 * RATE, 0] = speech("june", 3)
    samples[3 * RATE :, 1] = speech("carlo", 3)
    wavfile.write("interview.wav", RATE, samples)
    (tmp_path / "cut.wav").write_bytes(encoded(clip("june", 3), "wav", rate=RATE)[: 4 * RATE])
    return samples


def test_the_commands_ask_before_enrolling_and_note_what_they_chose(cli, interview):
    asked = cli("enroll", "c.hnb", "June", "interview.wav")
    assert asked.status == 2 and "--channel 2" in asked.err and Speakers("c.hnb").names == []
    for name, channel in [("June", "left"), ("Carlo", 2)]:
        assert cli("enroll", "c.hnb", name, "interview.wav", "--channel", channel).status == 0
    identify = ("identify", "c.hnb", "--preset", "paper", "--json")
    for name, channel in [("June", 1), ("Carlo", "right")]:
        assert cli(*identify, "interview.wav", "--channel", channel).records[0]["speaker"] == name
    noted = cli(*identify, "interview.wav", "cut.wav")
    assert noted.status == 0 and "--channel" in noted.err and "cut.wav is cut off" in noted.err
    assert "cut.wav is cut off" in cli("enroll", "c.hnb", "June", "cut.wav").err
    assert cli(*identify, "interview.wav", "--channel", 0).status == 2


def test_python_does_the_same_with_files_and_arrays(interview):
    speakers = Speakers()
    with pytest.raises(InputError, match="channel=2"):
        speakers.enroll("June", interview, RATE)
    speakers.enroll("June", interview, RATE, channel=1)
    speakers.enroll("Carlo", "interview.wav", channel=2)
    chosen = speakers.identify(interview.T, RATE, preset="paper", channel=2)
    assert (chosen.speaker, chosen.notes) == ("Carlo", ())
    assert "channel=" in speakers.identify("interview.wav", preset="paper").notes[0]
    assert "cut off" in speakers.identify("cut.wav", preset="paper").notes[0]
