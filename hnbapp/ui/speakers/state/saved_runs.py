"""Runs saved as sound files. The app remembers where it put them, so that it can erase them."""

import hashlib
import io
import os
import wave
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from hnbapp import saving
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.errors import HnbError, file_errors
from hnbapp.ui.state.shared import Store

SUFFIX = ".wav"
_SETTING = "speakers/saved runs"


@dataclass(frozen=True)
class SavedRun:
    path: str
    sha256: str
    """A file that no longer has this digest is not the app's to erase."""
    preset: str
    follow: bool

    def is_intact(self) -> bool:
        try:
            with Path(self.path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError:
            return False


def write_run(path: Path, samples: Floats, preset: str, follow: bool) -> SavedRun:
    """32 bits a sample, so that the run comes out the same when it is opened again."""
    content = io.BytesIO()
    with wave.open(content, "wb") as sound:
        sound.setparams((1, 4, RATE, 0, "NONE", ""))
        sound.writeframes(
            (samples / max(1.0, float(np.abs(samples).max())) * (2.0**31 - 256)).astype("<i4").tobytes()
        )
    saving.write_file(path, content.getvalue(), saving.WAV)
    return SavedRun(str(path.absolute()), hashlib.sha256(content.getvalue()).hexdigest(), preset, follow)


class SavedRuns:
    def __init__(self, store: Store) -> None:
        self._store = store

    def remembered(self) -> list[SavedRun]:
        """Newest first. Some may be on a drive that is not plugged in."""
        fields = SavedRun.__dataclass_fields__.keys()
        entries = self._store.get(_SETTING, [])
        return [SavedRun(**each) for each in entries if isinstance(each, dict) and each.keys() == fields]

    def present(self) -> list[SavedRun]:
        return [run for run in self.remembered() if Path(run.path).is_file()]

    def at(self, path: Path) -> SavedRun | None:
        return next((run for run in self.remembered() if Path(run.path) == path.absolute()), None)

    def remember(self, run: SavedRun) -> None:
        self._list([run, *(other for other in self.remembered() if other.path != run.path)])

    def erase(self) -> list[str]:
        """Overwrite and delete the saved runs. Returns a sentence on each that could not be."""
        problems, left = [], [run for run in self.remembered() if not Path(run.path).parent.is_dir()]
        problems += [f"The saved run {run.path} is out of reach, so it was not erased." for run in left]
        for run in filter(SavedRun.is_intact, self.present()):
            try:
                _overwrite(Path(run.path))
            except HnbError as error:
                problems.append(str(error))
                left.append(run)
        self._list(left)
        return problems

    def _list(self, runs: list[SavedRun]) -> None:
        self._store.put(_SETTING, [asdict(run) for run in runs])


def _overwrite(path: Path) -> None:
    with file_errors(path, "erase"):
        with path.open("r+b") as file:
            file.write(bytes(path.stat().st_size))
            file.flush()
            os.fsync(file.fileno())
        path.unlink()
