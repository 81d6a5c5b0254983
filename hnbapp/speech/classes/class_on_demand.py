"""A class file that is made only when it gets its first recording, so failed work leaves no empty file."""

from pathlib import Path

from hnbapp.arrays import Floats
from hnbapp.speech.classes import places
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.roster import Recording, Speaker


class ClassOnDemand:
    def __init__(self, path: Path, notes: list[str]) -> None:
        """``notes`` gets a warning if the file cannot be added to the record of places."""
        self.title = path.stem
        self._path = path
        self._notes = notes
        self._file: ClassFile | None = None
        # A file that is no class, or a folder that is not there, is refused before any work is done.
        if path.exists() or not path.parent.is_dir():
            self._opened()

    def speakers(self) -> list[Speaker]:
        return self._file.speakers() if self._file else []

    def samples(self, recording: Recording) -> Floats:
        return self._opened().samples(recording)

    def add(self, name: str, label: str, pcm: bytes) -> Recording | None:
        return self._opened().add(name, label, pcm)

    def _opened(self) -> ClassFile:
        if self._file is None:
            self._file = ClassFile.open_or_create(self._path)
            self._notes.extend(places.note_if_possible(self._file.path, places.CLASS))
        return self._file
