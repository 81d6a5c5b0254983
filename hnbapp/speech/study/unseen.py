"""Speech of an enrolled speaker that the models have not been trained on, for fair demonstrations."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.errors import InputError
from hnbapp.speech.classes.roster import Roster, Speaker
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND, HOP

_MOST_FRAMES, _LEAST_FRAMES = 600, 100
_LARGEST_SHARE = 0.3
_GAP_FRAMES = 20


@dataclass(frozen=True)
class Unseen:
    training: Voice
    """What is left of the speaker's voice to train on."""
    samples: Floats


def can_spare(voice: Voice) -> bool:
    return len(voice) * _LARGEST_SHARE >= _LEAST_FRAMES


def unseen_speech(roster: Roster, speaker: Speaker, voice: Voice) -> Unseen:
    """A sample voice has a clip of its own. Anyone else gives up the end of their enrolment."""
    if (key := speaker.recordings[0].digest) in ENROLLED:
        return Unseen(voice, read_audio(clip_path(key)))
    if not can_spare(voice):
        seconds = np.ceil(_LEAST_FRAMES / _LARGEST_SHARE / FRAMES_PER_SECOND)
        raise InputError(
            f"{speaker.name} has too little speech to keep some back. Enrol at least {seconds:.0f} s."
        )
    wanted, pieces = min(_MOST_FRAMES, int(len(voice) * _LARGEST_SHARE)), list[Floats]()
    training = voice.only(np.arange(len(voice)) < len(voice) - wanted - _GAP_FRAMES)
    for recording in reversed(speaker.recordings):
        samples = roster.samples(recording)
        positions = [place for frames in FrameStream().feed(samples) for place in frames.positions.tolist()]
        if len(positions) >= wanted:
            return Unseen(training, np.concatenate([samples[positions[-wanted] * HOP :], *pieces]))
        wanted -= len(positions)
        pieces.insert(0, samples)
    return Unseen(training, np.concatenate(pieces))
