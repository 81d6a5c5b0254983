import pytest

from hnbapp.audio.files import read_audio
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.models.trained import Models
from tests.sound_files import VOICES, clip_path, enrolled_voice


@pytest.fixture(scope="session")
def clips():
    return {key: read_audio(clip_path(key)) for key in (*VOICES, "synthetic")}


@pytest.fixture(scope="session")
def voices():
    return [enrolled_voice(key, TUNED.features) for key in VOICES]


@pytest.fixture(scope="session")
def tuned(voices):
    return Models.complete(voices, TUNED)


@pytest.fixture(scope="session")
def paper():
    return Models.complete([enrolled_voice(key, PAPER.features) for key in VOICES], PAPER)
