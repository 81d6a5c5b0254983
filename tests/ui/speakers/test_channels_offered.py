"""The window's way to choose between the people on a recording's channels."""

import numpy as np
import pytest
from scipy.io import wavfile

from hnbapp.audio import RATE
from tests.sound_files import clip


@pytest.fixture
def interview(tmp_path):
    """Amy speaks on the left, and then Bob on the right."""
    samples = np.zeros((6 * RATE, 2), np.float32)
    samples[: 3 * RATE, 0] = clip("amy", 3)
    samples[3 * RATE :, 1] = clip("bob", 3)
    wavfile.write(path := tmp_path / "interview.wav", RATE, samples)
    return path


def test_playing_an_interview_offers_the_other_channel(tab, interview):
    tab.state.session.play_file(interview, interview.name, aloud=False)
    tab.loop.settle()
    assert "a different person on each" in tab.message
    first = tab.state.verdict_text.headline
    tab.state.messages.accept()
    tab.loop.settle()
    both = f"{first} {tab.state.verdict_text.headline}"
    assert "Amy" in both and "Bob" in both and tab.message == ""


def test_importing_an_interview_asks_for_the_speakers_channel(tab, interview):
    tab.state.files.import_files("Ben", [interview])
    tab.loop.settle()
    assert "Ben" not in [speaker.name for speaker in tab.state.editor.speakers]
    dict(tab.state.messages.current.remedies)["Use channel 2"]()
    tab.loop.settle()
    (ben,) = tab.state.editor.speakers
    stored = tab.state.editor.roster.samples(ben.recordings[0])
    assert not stored[: 3 * RATE].any() and stored[3 * RATE :].any()
