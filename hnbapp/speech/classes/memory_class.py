"""A class that is never written to disk, for ``hnbapp.Speakers()``."""

from collections.abc import Iterable
from dataclasses import replace

from hnbapp.arrays import Floats
from hnbapp.speech.classes.class_file import decode, digest, require_room
from hnbapp.speech.classes.roster import Recording, Speaker, clean_name, named


class MemoryClass:
    title = "The class"

    def __init__(self) -> None:
        self._speakers: dict[int, Speaker] = {}
        self._pcm: dict[Recording, bytes] = {}
        self._last_id = 0

    def speakers(self) -> list[Speaker]:
        return list(self._speakers.values())

    def samples(self, recording: Recording) -> Floats:
        return decode(self._pcm[recording])

    def add(self, name: str, label: str, pcm: bytes) -> Recording | None:
        self._last_id += 1
        recording = Recording(self._last_id, label, digest(pcm))
        speaker = named(self.speakers(), name) or Speaker(recording.id, clean_name(name), 0, ())
        if recording.digest in speaker.digests:
            return None
        stored_bytes = sum(len(each) for each in self._pcm.values())
        require_room(len({*self._speakers, speaker.id}), stored_bytes + len(pcm))
        self._speakers[speaker.id] = replace(speaker, recordings=(*speaker.recordings, recording))
        self._pcm[recording] = pcm
        return recording

    def remove(self, recordings: Iterable[Recording]) -> None:
        for recording in recordings:
            del self._pcm[recording]
        for speaker in self.speakers():
            kept = tuple(recording for recording in speaker.recordings if recording in self._pcm)
            if kept:
                self._speakers[speaker.id] = replace(speaker, recordings=kept)
            else:
                del self._speakers[speaker.id]
