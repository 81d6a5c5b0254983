"""Speech of an enrolled speaker that the models have not been trained on, for fair demonstrations.

A sample voice has a clip of its own. Anyone else gives up the end of their enrolment.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.classes.roster import Roster, Speaker
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream
from hnbapp.speech.signal.windowing import HOP

_MOST_FRAMES = 600
_LEAST_FRAMES = 100
_LARGEST_SHARE = 0.3
_GAP_FRAMES = 20

# The models keep their slow work on a voice for as long as it lives, so a shortened one is made only once.
_shortened: WeakKeyDictionary[Voice, Voice] = WeakKeyDictionary()


def can_spare(voice: Voice) -> bool:
    return len(voice) * _LARGEST_SHARE >= _LEAST_FRAMES


def training_voice(speaker: Speaker, voice: Voice) -> Voice:
    """What is left of a speaker's voice to train on."""
    if _is_sample(speaker) or not can_spare(voice):
        return voice
    if voice not in _shortened:
        kept = len(voice) - _held_out_frames(voice) - _GAP_FRAMES
        _shortened[voice] = voice.only(np.arange(len(voice)) < kept)
    return _shortened[voice]


def without_held_out(speakers: Sequence[Speaker], models: Models, progress: Progress = silent) -> Models:
    """The models trained again, without the held-out speech of any speaker, so that all are treated alike."""
    voices = [training_voice(*each) for each in zip(speakers, models.voices, strict=True)]
    return Models.complete(voices, models.preset, progress)


def held_out_sound(roster: Roster, speaker: Speaker, voice: Voice, progress: Progress = silent) -> Floats:
    """The samples that ``training_voice`` leaves out. The voice must be able to spare them."""
    if _is_sample(speaker):
        return read_audio(clip_path(speaker.recordings[0].digest), progress)
    wanted = _held_out_frames(voice)
    pieces: list[Floats] = []
    for recording, _ in steps(speaker.recordings[::-1], progress):
        samples = roster.samples(recording)
        positions = [place for frames in FrameStream().feed(samples) for place in frames.positions.tolist()]
        if len(positions) >= wanted:
            return np.concatenate([samples[positions[-wanted] * HOP :], *pieces])
        wanted -= len(positions)
        pieces.insert(0, samples)
    return np.concatenate(pieces)


def _is_sample(speaker: Speaker) -> bool:
    return speaker.recordings[0].digest in ENROLLED


def _held_out_frames(voice: Voice) -> int:
    return min(_MOST_FRAMES, int(len(voice) * _LARGEST_SHARE))
