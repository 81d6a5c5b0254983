"""The voices of a class, analysed once and kept until their recordings change."""

from collections.abc import Sequence
from dataclasses import dataclass

from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.classes.roster import Recording, Roster, Speaker
from hnbapp.speech.classes.sample_class import ENROLLED, sample_voice
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.voice import Voice
from hnbapp.workers import ForEach, in_turn

LEAST_FRAMES = 30
_Key = tuple[str, ...]


@dataclass(frozen=True)
class UsableVoices:
    speakers: list[Speaker]
    voices: list[Voice]
    notes: list[str]
    """A sentence about each speaker who was left out."""


class VoiceCache:
    def __init__(self, for_each: ForEach = in_turn) -> None:
        self._for_each = for_each
        self._voices: dict[FeatureSet, dict[_Key, Voice]] = {}

    def usable(
        self, roster: Roster, speakers: Sequence[Speaker], features: FeatureSet, progress: Progress = silent
    ) -> UsableVoices:
        """The speakers who have enough speech to train on, so that one who has not blocks nobody else."""
        usable = UsableVoices([], [], [])
        for speaker, voice in zip(speakers, self.voices(roster, speakers, features, progress), strict=True):
            if len(voice) >= LEAST_FRAMES:
                usable.speakers.append(speaker)
                usable.voices.append(voice)
            else:
                usable.notes.append(f"{speaker.name} has too little speech, and is left out. Record more.")
        if usable.notes and not usable.speakers:
            raise InputError("Nobody in this class has enough speech. Record a few seconds of each speaker.")
        return usable

    def voices(
        self, roster: Roster, speakers: Sequence[Speaker], features: FeatureSet, progress: Progress = silent
    ) -> list[Voice]:
        """One voice for each speaker. Any other voice is forgotten."""
        keys = [tuple(recording.digest for recording in speaker.recordings) for speaker in speakers]
        known = self._voices.setdefault(features, {})

        def voice_of(index: int, step: Progress) -> Voice:
            key = keys[index]
            recordings = speakers[index].recordings
            # If the speaker has only gained recordings, the earlier ones need no second analysis.
            done = len(key)
            while done > 0 and key[:done] not in known:
                done -= 1
            parts = [known[key[:done]]] if done else []
            parts += [
                recording_voice(roster, r, features, each) for r, each in steps(recordings[done:], step)
            ]
            return known.setdefault(key, Voice.joined(parts))

        voices = self._for_each(voice_of, range(len(speakers)), progress)
        self._voices = {
            each: {key: voice for key, voice in cached.items() if key in keys}
            for each, cached in self._voices.items()
        }
        return voices


def recording_voice(
    roster: Roster, recording: Recording, features: FeatureSet, progress: Progress = silent
) -> Voice:
    if recording.digest in ENROLLED:
        return sample_voice(recording.digest, features)
    return Voice.from_samples(roster.samples(recording), features, progress)
