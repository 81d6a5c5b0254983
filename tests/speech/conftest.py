import pytest

from hnbapp.audio.files import read_audio
from hnbapp.speech.classes.sample_class import CLIPS, ENROLLED, clip_path, sample_voice
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.models.trained import Models


@pytest.fixture(scope="session")
def clips():
    return {key: read_audio(clip_path(key)) for key in CLIPS}


@pytest.fixture(scope="session")
def voices():
    return [sample_voice(key, TUNED.features) for key in ENROLLED]


@pytest.fixture(scope="session")
def tuned(voices):
    return Models.complete(voices, TUNED)


@pytest.fixture(scope="session")
def paper():
    return Models.complete([sample_voice(key, PAPER.features) for key in ENROLLED], PAPER)
