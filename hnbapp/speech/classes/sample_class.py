"""The voices that ship with the app. assets/voices/CREDITS.md says whose they are."""

from functools import cache
from pathlib import Path

from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.resources import ASSETS
from hnbapp.speech.classes.roster import Recording, Speaker
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.voice import Voice

ENROLLED = {"amy": "Amy", "bob": "Bob", "cleo": "Cleo", "dan": "Dan", "eve": "Eve"}
STRANGER = "stranger"
CLIPS = {**ENROLLED, STRANGER: "A stranger"}


def clip_path(key: str) -> Path:
    """Speech by a sample voice that is not in its enrolment."""
    return ASSETS / "voices" / f"{key}-clip.flac"


def enrolment_path(key: str) -> Path:
    return ASSETS / "voices" / f"{key}-enrol.flac"


@cache
def sample_voice(key: str, features: FeatureSet) -> Voice:
    return Voice.from_samples(read_audio(enrolment_path(key)), features)


class SampleClass:
    title = "Sample class"

    def speakers(self) -> list[Speaker]:
        return [
            Speaker(index, name, index, (Recording(index, enrolment_path(key).name, key),))
            for index, (key, name) in enumerate(ENROLLED.items())
        ]

    def samples(self, recording: Recording) -> Floats:
        return read_audio(enrolment_path(recording.digest))
